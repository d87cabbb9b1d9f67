import { sha256 } from '../base/digest';
import { listed } from '../base/prose';
import { findStats, readContent } from '../host/files';
import { finishInterrupted, openSession } from '../session/session';
import type { Environment } from '../workspace/layout';
import { describeBlocker } from './blockers';
import { changeRun, type RunContext } from './change-run';
import type { Claim } from './claim';
import { endOvertakenRuns } from './end-run';
import { digestContent } from './git/contents';
import type { ToolCall } from './hosts/hook-payload';
import { predictWrite } from './hosts/write-result';
import { findLiveRun } from './record';
import { absoluteOf, isPlanned, isProcessFile, writeTargetsOf } from './scope';
import { describeRejection, planOf, unexplainedPaths } from './standing';

/** Why a write that the hook could not pass at a glance is denied, if it is. An unplanned one opens a request. */
export async function judgeWrite(
  { root, task }: Claim,
  call: ToolCall,
  cwd: string,
  env: Environment,
): Promise<string | undefined> {
  const session = openSession({ cwd: root, env, trusted: true });
  await finishInterrupted(session.layout);
  await endOvertakenRuns(session);
  const run = findLiveRun(session.layout, task);
  if (!run) return undefined;
  const landings = (call.targets ?? []).flatMap((target) => writeTargetsOf(run, cwd, target));
  const paths = landings.filter((file) => file !== undefined);
  if (paths.length < landings.length)
    return `That write would land outside the work trees of the run of ${task}.`;
  if (run.blocker)
    return `The run of ${task} waits for a person, so nothing may be written. ${describeBlocker(run.blocker)}`;

  const unplanned = [...new Set(paths)]
    .filter((file) => !isProcessFile(file) && !isPlanned(run, file))
    .sort();
  const write = sha256(call.input);
  // It is not used up here, since a host may ask twice about one write. Other content asks again.
  const allowed = run.decisions.some(
    (each) =>
      each.decision === 'allow-once' &&
      each.write === write &&
      each.plan === planOf(run) &&
      each.paths.join() === unplanned.join(),
  );
  if (unplanned.length === 0 || allowed) return undefined;
  const rejection = describeRejection(run, unplanned);
  if (rejection) return `${rejection} The run of ${task} stays within ${listed(run.scope.paths)}.`;

  await changeRun(session, task, { operation: 'scope request', payload: write }, (current) => {
    const contents = contentsAfter(current, call, cwd);
    const blocker = current.run.blocker ?? { kind: 'scope', paths: unplanned, write, contents };
    return { run: { ...current.run, blocker }, steps: [] };
  });
  return `${listed(unplanned)} is outside the scope of ${task} (${listed(run.scope.paths) || 'none yet'}). A person has been asked. Stop until they answer; if they allow it, repeat exactly this write.`;
}

/** What the write would leave. A file that this does not cover is asked about again, once it is written. */
function contentsAfter({ run, facts }: RunContext, call: ToolCall, cwd: string) {
  const pathOf = (target: string) => writeTargetsOf(run, cwd, target)[0] ?? '';
  const unexplained = unexplainedPaths(run, facts.observed);
  const read = (target: string) => {
    // Allowing an edit does not allow what the file has gained without leave.
    if (unexplained.includes(pathOf(target))) return undefined;
    const { text, bom, problem } = readContent(absoluteOf(run, pathOf(target)));
    if (problem) return problem.kind === 'missing' ? null : undefined;
    return bom ? `\uFEFF${text}` : text;
  };
  const results = predictWrite(call.tool, JSON.parse(call.input), call.targets ?? [], read);
  return Object.fromEntries(
    [...results].flatMap(([target, text]) => {
      const file = pathOf(target);
      return text === undefined || !call.targets?.includes(target)
        ? []
        : [[file, text === null ? null : digestContent(text, findStats(absoluteOf(run, file)))]];
    }),
  );
}
