import path from 'node:path';
import * as z from 'zod';
import { isRefusal, Refusal, UsageError } from './base/errors';
import { CONTRACTS, type Input, type OperationName } from './operations/contracts';
import type { Caller } from './session/session';
import { findRoot, layoutOf, predatesGit } from './workspace/layout';

type Handler<Name extends OperationName, Result = unknown> = (
  input: Input<Name>,
  caller: Caller,
) => Promise<Result> | Result;

// Loaded on demand, so that a command pays only for its own code.
const HANDLERS = {
  check: async () => (await import('./operations/specs/check')).check,
  coverage: async () => (await import('./operations/specs/coverage')).coverage,
  why: async () => (await import('./operations/trace/why')).why,
  'why.commit': async () => (await import('./operations/trace/why')).showCommit,
  impact: async () => (await import('./operations/trace/impact')).impact,
  diff: async () => (await import('./operations/specs/diff')).diff,
  validate: async () => (await import('./operations/specs/validate')).validate,
  init: async () => (await import('./operations/setup/setup')).init,
  detect: async () => (await import('./operations/specs/validate')).detect,
  doctor: async () => (await import('./operations/setup/doctor')).doctor,
  'config.get': async () => (await import('./operations/setup/setup')).getConfig,
  'config.set': async () => (await import('./operations/setup/setup')).setConfig,
  'prime.classify': async () => (await import('./operations/setup/prime')).classify,
  'prime.plan': async () => (await import('./operations/setup/prime')).plan,
  prime: async () => (await import('./operations/setup/prime')).prime,
  status: async () => (await import('./operations/specs/queries')).status,
  specs: async () => (await import('./operations/specs/queries')).specs,
  list: async () => (await import('./operations/specs/queries')).list,
  tasks: async () => (await import('./operations/specs/queries')).tasks,
  show: async () => (await import('./operations/specs/queries')).show,
  cat: async () => (await import('./operations/specs/queries')).cat,
  next: async () => (await import('./operations/specs/next')).next,
  'ready.tasks': async () => (await import('./operations/specs/queries')).readyTasks,
  'ready.specs': async () => (await import('./operations/specs/queries')).readySpecs,
  anchor: async () => (await import('./operations/specs/anchor')).anchor,
  brief: async () => (await import('./operations/specs/brief')).brief,
  search: async () => (await import('./operations/specs/search')).search,
  'spec.create': async () => (await import('./operations/specs/specs')).create,
  'spec.set-plan': async () => (await import('./operations/specs/specs')).setPlan,
  'spec.renumber': async () => (await import('./operations/specs/specs')).renumber,
  'spec.set-title': async () => (await import('./operations/specs/specs')).setTitle,
  'spec.set-branch': async () => (await import('./operations/specs/specs')).setBranch,
  'spec.ready': async () => (await import('./operations/specs/specs')).setReady,
  'spec.close': async () => (await import('./operations/specs/specs')).close,
  'spec.add-dep': async () => (await import('./operations/specs/dependencies')).addDependency,
  'spec.rm-dep': async () => (await import('./operations/specs/dependencies')).removeDependency,
  'spec.review-status': async () => (await import('./operations/specs/lifecycle')).setReviewStatus,
  'spec.losses': async () => (await import('./operations/specs/previews')).closeLosses,
  'spec.reopen': async () => (await import('./operations/specs/lifecycle')).reopen,
  'spec.no-plan': async () => (await import('./operations/specs/lifecycle')).setSkipsPlan,
  'spec.number': async () => (await import('./operations/specs/criteria')).numberCriteria,
  'spec.add-criterion': async () => (await import('./operations/specs/criteria')).addCriterion,
  'criterion.accept': async () => (await import('./operations/specs/changed')).accept,
  'criterion.reopen': async () => (await import('./operations/specs/changed')).reopen,
  'task.create': async () => (await import('./operations/specs/tasks')).create,
  'task.set-section': async () => (await import('./operations/specs/tasks')).setSection,
  'task.add-dep': async () => (await import('./operations/specs/tasks')).addDependency,
  'task.start': async () => (await import('./operations/specs/tasks')).start,
  'task.done': async () => (await import('./operations/specs/tasks')).done,
  'task.block': async () => (await import('./operations/specs/tasks')).block,
  'task.unblock': async () => (await import('./operations/specs/tasks')).unblock,
  'task.tick': async () => (await import('./operations/specs/tick')).tick,
  'task.release': async () => (await import('./operations/specs/tasks')).release,
  'task.commits': async () => (await import('./operations/specs/previews')).commits,
  'task.losses': async () => (await import('./operations/specs/previews')).resetLosses,
  'task.reset': async () => (await import('./operations/specs/tasks')).reset,
  review: async () => (await import('./operations/evidence/review')).review,
  'review.defer': async () => (await import('./operations/evidence/receipts')).defer,
  receipts: async () => (await import('./operations/evidence/receipts')).list,
  'triage-skip': async () => (await import('./operations/evidence/gates')).triageSkip,
  prove: async () => (await import('./operations/evidence/prove')).prove,
  'gate.check': async () => (await import('./operations/evidence/gates')).check,
  'gate.receipt': async () => (await import('./operations/evidence/gates')).receipt,
  'gate.run': async () => (await import('./operations/evidence/gates')).run,
  'gate.classify': async () => (await import('./operations/evidence/gates')).classify,
  'pr.body': async () => (await import('./operations/evidence/pr')).body,
  'pr.create': async () => (await import('./operations/evidence/pr')).create,
  'pr.update': async () => (await import('./operations/evidence/pr')).update,
  'run.open': async () => (await import('./operations/runs/runs')).openWithAnchor,
  'run.check': async () => (await import('./operations/runs/runs')).check,
  setup: async () => (await import('./operations/setup/hosts')).setup,
  'launcher.refresh': async () => (await import('./operations/setup/hosts')).refresh,
  'run.status': async () => (await import('./operations/runs/runs')).status,
  'run.advance': async () => (await import('./operations/runs/runs')).advance,
  'run.finish': async () => (await import('./operations/runs/runs')).finish,
  'step.git': async () => (await import('./operations/runs/git-step')).runGitStep,
  'run.resolve': async () => (await import('./operations/runs/runs')).resolve,
  'run.cancel': async () => (await import('./operations/runs/runs')).cancel,
  lens: async () => (await import('./operations/specs/lenses')).lens,
  'tracker.discover': async () => (await import('./operations/setup/tracker')).discover,
  'tracker.setup': async () => (await import('./operations/setup/tracker')).setup,
  'tracker.link': async () => (await import('./operations/specs/tracker')).link,
  'tracker.push': async () => (await import('./operations/specs/tracker')).push,
  'tracker.pull': async () => (await import('./operations/specs/tracker')).pull,
  'tracker.sync': async () => (await import('./operations/specs/tracker')).sync,
  'tracker.status': async () => (await import('./operations/specs/tracker')).status,
  inbox: async () => (await import('./operations/specs/questions')).inbox,
  'question.ask': async () => (await import('./operations/specs/questions')).ask,
  'question.answer': async () => (await import('./operations/specs/questions')).answer,
  'verdict.record': async () => (await import('./operations/runs/verdicts')).record,
  'verdict.list': async () => (await import('./operations/runs/verdicts')).list,
  work: async () => (await import('./loops/work/work')).work,
  pilot: async () => (await import('./loops/pilot/pilot')).pilot,
  'pilot-log.append': async () => (await import('./operations/runs/loops')).append,
  'pilot-log.summary': async () => (await import('./operations/runs/loops')).summary,
  'strikes.list': async () => (await import('./operations/runs/loops')).listStrikes,
  'strikes.clear': async () => (await import('./operations/runs/loops')).clearStrikes,
  land: async () => (await import('./loops/land/land')).land,
  ralph: async () => (await import('./loops/ralph/ralph')).ralph,
  'loop.control': async () => (await import('./operations/runs/loops')).control,
  'memory.init': async () => (await import('./operations/knowledge/memory')).init,
  'memory.add': async () => (await import('./operations/knowledge/memory')).add,
  'memory.list': async () => (await import('./operations/knowledge/memory')).list,
  'memory.search': async () => (await import('./operations/knowledge/memory')).search,
  'memory.read': async () => (await import('./operations/knowledge/memory')).read,
  'glossary.list': async () => (await import('./operations/knowledge/glossary')).list,
  'glossary.read': async () => (await import('./operations/knowledge/glossary')).read,
  'glossary.add': async () => (await import('./operations/knowledge/glossary')).add,
  'knowledge.route': async () => (await import('./operations/knowledge/knowledge')).route,
  'knowledge.list': async () => (await import('./operations/knowledge/knowledge')).list,
  'knowledge.switches': async () => (await import('./operations/knowledge/knowledge')).switches,
  'knowledge.init': async () => (await import('./operations/knowledge/knowledge')).init,
  'knowledge.build': async () => (await import('./operations/knowledge/knowledge')).build,
  'knowledge.add': async () => (await import('./operations/knowledge/knowledge')).add,
  'knowledge.rm': async () => (await import('./operations/knowledge/knowledge')).remove,
  'knowledge.merge': async () => (await import('./operations/knowledge/knowledge')).merge,
  'knowledge.plan': async () => (await import('./operations/knowledge/delta')).plan,
  'knowledge.apply': async () => (await import('./operations/knowledge/delta')).apply,
  'knowledge.remind': async () => (await import('./operations/knowledge/remind')).remind,
  resume: async () => (await import('./operations/specs/resume')).resume,
  'checklist.import': async () => (await import('./operations/knowledge/checklists')).importAsTask,
  'checklist.archive': async () => (await import('./operations/knowledge/checklists')).archive,
  'repo-map.list': async () => (await import('./operations/knowledge/knowledge')).features,
} satisfies { [Name in OperationName]: () => Promise<Handler<Name>> };

export type Output<Name extends OperationName> = Awaited<
  ReturnType<Awaited<ReturnType<(typeof HANDLERS)[Name]>>>
>;

/** The others see `.flow/` alone. */
const FOR_EVERY_FORMAT: ReadonlySet<OperationName> = new Set([
  'status',
  'specs',
  'list',
  'tasks',
  'show',
  'cat',
  'next',
  'anchor',
  'search',
  'lens',
  'inbox',
  'task.tick',
  'diff',
  'why',
  'why.commit',
  'impact',
  'prove',
  'check',
  'coverage',
] as const);

/** The one way in for the CLI and the editor. Throws a `Refusal` or a `UsageError`. */
export async function dispatch<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
  caller: Caller,
): Promise<Output<Name>> {
  const checked = CONTRACTS[name]().safeParse(input);
  if (!checked.success) throw new UsageError(z.prettifyError(checked.error));
  const root = caller.trusted ? findRoot(path.resolve(caller.cwd)) : undefined;
  if (root && predatesGit(root))
    await (await import('./session/into-git')).moveIntoGit(layoutOf(root, caller.env));
  const handler = (await HANDLERS[name]()) as unknown as Handler<Name, Output<Name>>;
  const run = (everyFormat: boolean) =>
    handler(checked.data as Input<Name>, { ...caller, everyFormat });
  const others = () => import('./session/other-formats');
  // Of the lenses, that of a pull request needs records.
  const isPrLens = name === 'lens' && 'kind' in checked.data && checked.data.kind === 'pr';
  const everyFormat = FOR_EVERY_FORMAT.has(name) && !isPrLens;
  // A loop would give a verdict on an id that it does not know, and a tracker speaks first of its settings.
  if (/^(?:work|pilot|land|ralph|tracker\..*)$/.test(name))
    await (await others()).requireFlowIds(checked.data, caller);
  try {
    return await run(everyFormat);
  } catch (error) {
    // Knowledge needs no specs at all.
    if (!(error instanceof Refusal) || name.startsWith('knowledge.')) throw error;
    if (!everyFormat) throw await (await others()).explainFlowOnly(error, checked.data, caller);
    // A project of another format may lie within one that has `.flow/`, whose ids still count there.
    const isUnknown = isRefusal(error, 'spec-unknown', 'task-unknown');
    if (isUnknown && (await others()).isWithinFlow(caller)) return run(false);
    throw error;
  }
}
