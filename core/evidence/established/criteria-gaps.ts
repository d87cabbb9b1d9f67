import { sha256 } from '../../base/digest';
import { excerpt } from '../../base/prose';
import { coverageOf } from '../../specs/coverage';
import type { Spec, Task } from '../../specs/project';
import { changedCriteria, haveSameWords } from './changed-criteria';
import type { Gap } from './gap';

/** Of a finished task: whether its criteria are still those that it was done against. */
export function criteriaGaps(task: Task): Gap[] {
  const { doneRecord, spec, id, satisfies } = task;
  if (!doneRecord) return [];
  const gap = { kind: 'criteria', task: id } as const;
  const redo = `run "specrill task reset ${id}" and finish it again`;
  if (doneRecord === 'unreadable')
    return [
      {
        ...gap,
        evidence: 'missing',
        text: `The record of the criteria that ${id} was done against cannot be read.`,
        next: `Update Specrill or restore the task's Evidence section, or ${redo}.`,
        key: `criteria ${id}`,
      },
    ];
  const changed = changedCriteria(spec, doneRecord.criteria)
    .filter(({ id: criterion }) => satisfies.includes(criterion))
    .map(({ id: criterion, before, after }): Gap => {
      const was = `it said "${excerpt(before, 160)}"`;
      return {
        ...gap,
        evidence: 'contrary',
        criterion,
        text:
          after === undefined
            ? `${criterion} was removed after ${id} was done: ${was}`
            : `${criterion} changed after ${id} was done: ${was} and now says "${excerpt(after, 160)}"`,
        next: `Restore its words, or ${redo}.`,
        key: `criteria ${id} ${criterion} ${sha256(after ?? '').slice(0, 12)}`,
      };
    })
    .map((each) => ({ ...each, text: each.text.replace(/(?<![.!?。]")$/, '.') }));
  const recorded = Object.values(doneRecord.criteria);
  const added = satisfies
    .filter((criterion) => {
      const now = spec.criteria.byId.get(criterion);
      if (!now || now.retired || Object.hasOwn(doneRecord.criteria, criterion)) return false;
      return !recorded.some((text) => haveSameWords(text, now.text));
    })
    .map((criterion): Gap => ({
      ...gap,
      evidence: 'missing',
      criterion,
      text: `${id} was done before it was given ${criterion}.`,
      next: `Run "specrill review completion ${spec.id}", or add a task for ${criterion}.`,
      key: `criteria ${id} ${criterion}`,
    }));
  return [...changed, ...added];
}

/** The criteria that no task satisfies. A spec whose tasks cite none is not planned by criteria. */
export function uncoveredGaps(spec: Spec): Gap[] {
  if (spec.tasks.every(({ satisfies }) => satisfies.length === 0)) return [];
  return coverageOf(spec)
    .filter(({ state }) => state === 'unplanned')
    .map(({ criterion: { id } }) => ({
      kind: 'criteria',
      evidence: 'missing',
      criterion: id,
      text: `No task satisfies ${id}.`,
      next: `Add a task for ${id}, or retire it.`,
      key: `criteria ${id}`,
    }));
}
