import { isRecord, unique } from '../../../base/collections';
import { excerpt, listed } from '../../../base/prose';
import { codeSpan, markdownText } from '../../../formats/markdown-text';
import type { Change } from '../../../specs/changed/changed';
import { tasksSatisfying } from '../../../specs/coverage';
import type { Criterion } from '../../../specs/criteria/criterion';
import type { Spec } from '../../../specs/project';
import { isDone } from '../../../specs/status';
import { listedPathsOf } from '../../../specs/task-paths';
import { fieldsOf, type Fields } from '../../../store/record-write';
import type { Write } from '../../../store/write';
import { fieldsForNewWork } from '../lifecycle/reopen';
import { updateSpec } from '../record-plans';
import { readSpecSidecar } from '../sidecars';
import { planNewTask } from '../task-plans';

/** A fix in the editor does not know who applies it. The commit will say. */
interface Decider {
  readonly now: string;
  readonly actor?: string;
}

/** The wording only changed, so the finished tasks count for the new words. */
export const planAccept = (spec: Spec, criterion: Criterion, by: Decider): Write[] => [
  updateSpec(spec, by.now, withDecision(spec, criterion, by)),
];

/** Adds task `number` for the new words. The finished tasks stay as they are. */
export function planReopenCriterion(
  spec: Spec,
  criterion: Criterion,
  changes: readonly Change[],
  number: number,
  by: Decider,
): { id: string; writes: Write[] } {
  const draft = {
    title: `Meet the changed ${criterion.id}: ${excerpt(criterion.text, 60)}`,
    satisfies: [criterion.id],
    description: [
      `${criterion.id} changed after the work in ${listed(changes.map(({ task }) => task.shortId))} was done.`,
      [
        ...unique(changes.map(({ before }) => `- Before: ${markdownText(before)}`)),
        `- Now: ${markdownText(criterion.text)}`,
      ].join('\n'),
      ...touchesOf(changes),
    ].join('\n\n'),
    acceptance: `- [ ] ${criterion.id} holds as it is now worded, and its tests say so.`,
  };
  const { id, writes } = planNewTask(spec, number, draft, by.now);
  const fields = { ...fieldsForNewWork(spec), ...withDecision(spec, criterion, by, number) };
  const sidecar = updateSpec(spec, by.now, fields);
  return { id, writes: [...writes.filter(({ path }) => path !== sidecar.path), sidecar] };
}

/** The new task starts with the paths of the finished ones, without which no run could begin. */
function touchesOf(changes: readonly Change[]): string[] {
  const paths = changes.flatMap(({ task: { body } }) => {
    const all = body ? listedPathsOf(body) : [];
    const touches = all.filter(({ list }) => list === 'touches');
    return (touches.length > 0 ? touches : all).map(({ path }) => path);
  });
  // A bare name in the brackets is read as a path even without a dot or a slash.
  const written = unique(paths).map((path) => (/^[\w-]+$/.test(path) ? path : codeSpan(path)));
  return written.length > 0 ? [`**Touches:** [${written.join(', ')}]`] : [];
}

function withDecision(spec: Spec, { id, text }: Criterion, by: Decider, added?: number): Fields {
  const { criterion_decisions: others } = fieldsOf(spec.sidecar, readSpecSidecar);
  const decision = {
    text,
    tasks: tasksSatisfying(spec, id)
      .filter(isDone)
      .map(({ number }) => number),
    ...(added !== undefined && { reopened_as: added }),
    ...(by.actor !== undefined && { by: by.actor }),
    at: by.now,
  };
  return { criterion_decisions: { ...(isRecord(others) && others), [id]: decision } };
}
