import { messageOf } from '../base/errors';
import { once } from '../base/memo';
import { recordedStatus } from '../dialects/flow/progress';
import { showSpec, showTask } from '../dialects/show';
import { loadBranchLog } from '../history/branch-log';
import { findStats } from '../host/files';
import { branchOf } from '../host/git-folders';
import { glossariesFor, renderTerm, termsOf } from '../knowledge/glossary/glossary';
import { recall, type Recalled } from '../knowledge/memory/recall';
import { loadMemory } from '../knowledge/memory/memory';
import { workOf } from '../knowledge/task-work';
import type { RunReport } from '../runs/report';
import { readTask, type Session } from '../session/session';
import { unnumberedOf } from '../specs/criteria/unnumbered';
import { writtenAt } from '../specs/listed-tasks';
import type { Spec, Task } from '../specs/project';
import { statusNameOf } from '../specs/status';
import { doneSummary } from '../specs/task-body';
import type { TaskEntry } from '../specs/task-entry';
import { MANIFEST_FILE, runsFolder } from '../workspace/layout';
import { renderGaps } from './anchor-gaps';
import { renderAtRisk } from './anchor-impact';
import { renderAnchor, type AnchorSection } from './anchor-markdown';
import { renderListedTestsWanted, renderTestsWanted } from './anchor-tests';

export type { AnchorSection };

/** What an agent reads before it starts a task. `sections` has each source whole, and `markdown` what the task needs of them. */
export async function loadAnchor(session: Session, typed: string, known?: RunReport) {
  const { git, layout } = session;
  const requireGit = () =>
    git ?? fail(layout.git ? 'the workspace is not trusted' : 'this is not a git repository');
  const branch = layout.git && branchOf(layout.git);
  // Started first, so that git works while the files are read.
  const ofGit = Promise.all([
    section('git_status', 'git status --short --branch', () =>
      requireGit().text(['status', '--short', '--branch', '--no-ahead-behind']),
    ),
    section('git_log', 'git log --oneline <branch base>..HEAD', () =>
      loadBranchLog(requireGit(), branch),
    ),
    section('git_branch', 'git branch --show-current', () => branch ?? 'HEAD'),
  ]);
  await new Promise((resolve) => setImmediate(resolve));

  const task = await readTask(session, typed);
  const { spec } = task;
  if (task.entry) return listedAnchor(task, task.entry, await ofGit);
  const { project } = spec;
  // Started first, for the same reason.
  const atRisk = section('criteria_at_risk', "specrill impact <the task's paths>", () =>
    renderAtRisk(session, task),
  );
  const remembers = project.config.memory.enabled;
  const memory = once(() => (remembers ? loadMemory(project.root) : []));
  const recalled = once(() => recall(memory(), workOf(task)));
  const [own, context] = await Promise.all([
    Promise.all([
      section('task_show', `specrill show ${task.id} --json`, () =>
        JSON.stringify(showTask(task), null, 2),
      ),
      section('task_md', `specrill cat ${task.id}`, () => textOf(task)),
      section('spec_show', `specrill show ${spec.id} --json`, () =>
        JSON.stringify(showSpec(spec), null, 2),
      ),
      section('spec_md', `specrill cat ${spec.id}`, () => textOf(spec)),
    ]),
    Promise.all([
      section('memory_enabled', 'specrill config get memory.enabled', () => String(remembers)),
      section('glossary', 'specrill glossary list', () =>
        glossariesFor(project.snapshot, task.body?.path ?? '')
          .flatMap(termsOf)
          .map(renderTerm)
          .join('\n\n'),
      ),
      section('memory_index', 'specrill memory list', () =>
        memory()
          .filter(({ status }) => status === 'active')
          .map(({ id, title }) => `${id}: ${title}`)
          .join('\n'),
      ),
    ]),
  ]);
  const hasRun = git && findStats(`${runsFolder(layout)}/${task.id}.json`);
  let report = known;
  const run = hasRun
    ? [
        await section('run', `specrill run status ${task.id}`, async () => {
          const { loadRunStatus } = await import('../runs/run-status');
          report ??= await loadRunStatus({ task: task.id }, session);
          return report.text;
        }),
      ]
    : [];
  const unnumbered = await section('unnumbered_criteria', `specrill coverage ${spec.id}`, () =>
    renderUnnumbered(spec),
  );
  const routed = await Promise.all(routedSections(task, recalled));
  const gaps = await section('not_established', 'specrill receipts', () => renderGaps(task, git));
  const leading = gaps.output === '' ? [] : [gaps];
  const rest = [
    ...own,
    ...(await ofGit),
    ...context,
    ...[unnumbered, await atRisk, ...routed].filter(({ output }) => output !== ''),
    ...run,
  ];
  const dependencies = dependenciesOf(task);
  const sections = [...leading, ...rest];
  const markdown = renderAnchor(task, {
    sections,
    recalled: recalled(),
    run: report && (await import('./anchor-run')).renderRun(task, report),
  });
  const tests = renderTestsWanted(task);
  return { task: task.id, spec: spec.id, sections, dependencies, tests_wanted: tests, markdown };
}

const dependenciesOf = (task: Task) =>
  [...new Set(task.edges.flatMap(({ target }) => target ?? []))].map((other) => ({
    id: other.id,
    title: other.title,
    status: recordedStatus(other).status,
    effective_status: statusNameOf(other),
    done_summary: doneSummary(other.body),
  }));

async function listedAnchor(task: Task, entry: TaskEntry, ofGit: readonly AnchorSection[]) {
  const { id, spec } = task;
  const { renderListedAnchor } = await import('./anchor-listed');
  const own = await Promise.all([
    section('task_show', `specrill show ${id} --json`, () =>
      JSON.stringify(showTask(task), null, 2),
    ),
    section('task_md', `specrill cat ${id}`, () => writtenAt(entry)),
    section('spec_show', `specrill show ${spec.id} --json`, () =>
      JSON.stringify(showSpec(spec), null, 2),
    ),
    section('spec_md', `specrill cat ${spec.id}`, () => textOf(spec)),
  ]);
  const status = ofGit.find(({ name }) => name === 'git_status')?.output ?? '';
  return {
    task: id,
    spec: spec.id,
    sections: [...own, ...ofGit],
    dependencies: dependenciesOf(task),
    tests_wanted: renderListedTestsWanted(task),
    markdown: renderListedAnchor(task, entry, status),
  };
}

/** No task can cite these, so an agent that goes by `satisfies` would miss them. */
function renderUnnumbered({ body }: Spec): string {
  const lines = unnumberedOf(body).map(({ text }) => `- ${text}`);
  return lines.length > 0
    ? [
        'These criteria of the spec have no R-ID. Any of them may bear on this task.',
        ...lines,
      ].join('\n')
    : '';
}

/** The topics, the memory entries and the feature slices that bear on this task. */
function routedSections(task: Task, recalled: () => Recalled[]): Promise<AnchorSection>[] {
  const { project } = task.spec;
  return [
    section('knowledge', 'specrill knowledge route <the task> --read', async () => {
      if (!project.snapshot.file(MANIFEST_FILE)) return '';
      return (await import('../knowledge/affected')).renderTaskRouting(task);
    }),
    section('memory_matches', 'specrill memory read <id>', () =>
      recalled()
        .map(
          ({ entry, reason }) => `--- ${entry.id}: ${reason} ---\n${entry.title}\n\n${entry.body}`,
        )
        .join('\n\n'),
    ),
    section('features_anchored', 'specrill repo-map list', async () => {
      if (!findStats(`${project.root}/.clawpatch`)) return '';
      return (await import('../knowledge/feature-map')).renderAnchoredFeatures(
        project.root,
        workOf(task).paths,
      );
    }),
  ];
}

async function section(
  name: string,
  command: string,
  produce: () => string | Promise<string>,
): Promise<AnchorSection> {
  try {
    return { name, command, output: await produce(), error: null };
  } catch (error) {
    return { name, command, output: null, error: messageOf(error) };
  }
}

const textOf = ({ body }: Spec | Task) =>
  body && !body.problem ? body.text : fail(`the file ${body?.problem?.reason ?? 'does not exist'}`);

function fail(reason: string): never {
  throw new Error(reason);
}
