import { compareText } from '../base/collections';
import { excerpt, listed } from '../base/prose';
import { inboxOf } from '../inbox/inbox';
import { loadMemory } from '../knowledge/memory/memory';
import { childrenOf, isGoal } from '../specs/goals';
import { goalOf } from '../specs/handovers';
import type { Project, Task } from '../specs/project';
import { holdsIn, holdsOf, inWorkOrder, isRunnable } from '../specs/readiness';
import { doneSummary, writtenEvidence } from '../specs/task-body';

const BUDGET = 8000;
const [TITLE, LINE] = [80, 120];

/** The state of the project in a few paragraphs, for the start of an agent's session. */
export function briefOf(project: Project, full: boolean) {
  const open = project.specs.filter(({ done }) => !done);
  const tasks = project.specs.flatMap((spec) => spec.tasks);
  const having = (status: string) => tasks.filter((task) => task.progress.status === status);
  const actionable = [
    ...open.flatMap((spec) => inWorkOrder(spec).filter(isRunnable)),
    ...having('in_progress').filter((task) => holdsOf(task).length === 0),
  ];
  const unreadable = [
    ...project.specs.flatMap(({ broken, sidecar }) => (broken && sidecar ? [sidecar] : [])),
    ...having('unknown').flatMap(({ progress, state, sidecar }) =>
      progress.written ? [] : (state ?? sidecar ?? []),
    ),
    ...open.flatMap(({ files }) => files).filter(({ isReadable }) => !isReadable),
  ];
  const data = {
    counts: {
      open_specs: open.length,
      done_specs: project.specs.length - open.length,
      tasks: tasks.length,
      done_tasks: having('done').length,
      open_questions: inboxOf(project).length,
    },
    specs: open.map((spec) => ({
      id: spec.id,
      title: excerpt(spec.title, TITLE),
      ready: spec.ready,
      goal: excerpt(goalOf(spec), LINE),
      children: isGoal(spec) ? childrenOf(spec).map(({ id }) => id) : undefined,
    })),
    tasks: actionable.map((task) => ({
      id: task.id,
      title: excerpt(task.title, TITLE),
      status: task.progress.status,
      assignee: task.assignee ?? null,
    })),
    waiting: holdsIn(open).filter(({ kind }) => kind !== 'unreadable' && kind !== 'goal'),
    completions: having('done')
      .reverse()
      .sort((a, b) => compareText(b.updatedAt ?? '', a.updatedAt ?? ''))
      .slice(0, 5)
      .map(describeCompletion),
    memory: loadMemory(project.root)
      .filter(({ status }) => status === 'active')
      .map(({ title }) => excerpt(title, TITLE)),
    unreadable: [...new Set(unreadable.map(({ path }) => path))],
    truncated: false,
  };
  // What matters least goes first.
  const dropGoal = () =>
    Object.assign(data.specs.findLast(({ goal }) => goal !== '') ?? {}, { goal: '' }).goal === '' &&
    data.specs.some(({ goal }) => goal !== '');
  for (const drop of full
    ? []
    : [
        () => data.completions.pop(),
        () => data.memory.pop(),
        dropGoal,
        () => data.tasks.pop(),
        () => data.waiting.pop(),
        () => data.specs.pop(),
        () => data.unreadable.pop(),
      ]) {
    while (render().length > BUDGET) {
      data.truncated = true;
      if (!drop()) break;
    }
  }

  function render(): string {
    const { counts } = data;
    const part = (title: string, lines: readonly string[]) =>
      lines.length > 0 ? [`## ${title}\n${lines.map((line) => `- ${line}`).join('\n')}`] : [];
    return [
      `Specs: ${counts.open_specs} open, ${counts.done_specs} closed. Tasks: ${counts.done_tasks} of ${counts.tasks} done. Open questions: ${counts.open_questions}.`,
      ...part(
        'Open specs',
        data.specs.map(
          ({ id, title, ready, goal, children }) =>
            `${id}: ${title}${ready ? ' (ready)' : ''}${children ? ` (goal; children: ${listed(children, 10) || 'none yet'})` : ''}${goal && `\n  ${goal}`}`,
        ),
      ),
      ...part(
        'Tasks to work on',
        data.tasks.map(
          ({ id, title, status, assignee }) =>
            `${id}: ${title}${status === 'in_progress' ? ` (in progress, ${assignee ?? 'unclaimed'})` : ''}`,
        ),
      ),
      ...part(
        'Waiting',
        data.waiting.map(({ text }) => text),
      ),
      ...part(
        'Recently done',
        data.completions.map(
          ({ id, summary, evidence }) => `${id}: ${summary}${evidence ? '' : ' (no evidence)'}`,
        ),
      ),
      ...part('Memory', data.memory),
      ...part('Unreadable', data.unreadable),
      `More: specrill next, anchor <task>, memory search <words>${data.truncated ? ', and brief --full for what was left out' : ''}.`,
    ].join('\n\n');
  }
  return { ...data, markdown: render() };
}

function describeCompletion({ id, body }: Task) {
  const { commits, tests, prs } = writtenEvidence(body);
  return {
    id,
    summary: excerpt(doneSummary(body).split('\n')[0]?.replace(/^- /, '') ?? '', LINE),
    evidence: commits.length + tests.length + prs.length > 0,
  };
}
