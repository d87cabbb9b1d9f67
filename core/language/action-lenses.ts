import { spanAt, type Span } from '../base/text';
import type { Gap } from '../evidence/established/gap';
import { coverageOf } from '../specs/coverage';
import { isNumberedByTable } from '../specs/criteria/numbering';
import { unnumberedOf } from '../specs/criteria/unnumbered';
import { isGoal } from '../specs/goals';
import type { Spec, Task } from '../specs/project';
import { ownedIn, waitingIn } from '../specs/questions/waiting';
import { isFinished } from '../specs/status';
import type { Subject } from '../views/row';
import type { Document } from './cursor';
import { homeOf, taskOf } from './targets';

/** A lens that runs one of our VS Code commands, so only our client asks for these. */
export interface ActionLens {
  readonly span: Span;
  readonly title: string;
  /** Without `specrill.`. */
  readonly command: string;
  readonly subject: Subject;
}

export function actionLensesOf(
  { project, file }: Document,
  gaps: readonly Gap[] = [],
): ActionLens[] {
  const spec = homeOf(project, file);
  if (!spec?.supports('records') || spec.done || !file.isMarkdown || !file.isReadable) return [];
  const task = taskOf(project, file);
  const subject = { root: project.root, spec: spec.id, task: task?.id };
  const span = file.outline.headings[0] ?? spanAt(0, 0);
  const atTitle = Object.entries(
    task ? taskActions(task) : isGoal(spec) ? GOAL_ACTIONS : specActions(spec),
  ).map(([command, title]) => ({ span, title, command, subject }));
  if (task) return atTitle;
  const stale = gaps.flatMap(({ kind, review, task: of }) =>
    kind === 'review' && review && !of ? (AGAIN[review] ?? []) : [],
  );
  return [
    ...atTitle.filter(({ command }) => !stale.some((each) => each.command === command)),
    ...stale.map((each) => ({ ...each, span, subject })),
    ...(isNumberedByTable(file) ? [] : unnumberedOf(file).slice(0, 1)).map((first) => ({
      span: first.span,
      title: 'Number these criteria',
      command: 'numberCriteria',
      subject,
    })),
    ...coverageOf(spec)
      .filter(({ state }) => state === 'unplanned' && !isGoal(spec))
      .map(({ criterion }) => ({
        span: criterion.idSpan,
        title: 'New task',
        command: 'newTask',
        subject: { ...subject, criterion: criterion.id },
      })),
    ...[...waitingIn(spec), ...ownedIn(spec)].map(({ id, ...item }) => ({
      span: 'question' in item ? item.question.anchor : item.entry,
      title: 'Answer',
      command: 'answerQuestion',
      subject: { ...subject, question: id },
    })),
  ];
}

const AGAIN: Record<string, Pick<ActionLens, 'command' | 'title'>> = {
  plan_review: { command: 'reviewPlan', title: 'Plan review is stale: review again' },
  completion_review: {
    command: 'reviewCompletion',
    title: 'Completion review is stale: review again',
  },
};

const GOAL_ACTIONS = {
  addCriterion: 'Add criterion',
  askQuestion: 'Ask a question',
  closeSpec: 'Close spec',
};

function specActions(spec: Spec): Record<string, string> {
  return {
    addCriterion: 'Add criterion',
    newTask: 'New task',
    ...(spec.tasks.length === 0 && { startWithoutPlan: 'Start without a plan' }),
    askQuestion: 'Ask a question',
    ...(isFinished(spec)
      ? { reviewCompletion: 'Review completion', closeSpec: 'Close spec' }
      : { reviewPlan: 'Review plan', ...(!spec.ready && { markReady: 'Mark ready' }) }),
  };
}

function taskActions(task: Task): Record<string, string> {
  const context = { handToAgent: 'Hand to agent', copyAnchor: 'Copy anchor' };
  switch (task.progress.status) {
    case 'todo':
      return { startTask: 'Start', ...context };
    case 'in_progress':
      return { finishTask: 'Done', blockTask: 'Block', reviewTask: 'Review', ...context };
    case 'blocked':
      return { unblockTask: 'Unblock', resetTask: 'Reset' };
    case 'done':
    case 'retired':
    case 'unknown':
      return { resetTask: 'Reset' };
  }
}
