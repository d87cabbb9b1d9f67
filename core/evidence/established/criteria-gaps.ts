import { sha256 } from '../../base/digest';
import type { Baselines } from '../../specs/changed/baselines';
import { changesOf, type Change } from '../../specs/changed/changed';
import { aroundDifference, haveSameWords } from '../../specs/changed/words';
import { coverageOf } from '../../specs/coverage';
import type { Spec, Task } from '../../specs/project';
import type { Gap } from './gap';

/** Of a finished task: whether its criteria are still those that it was done against. */
export function criteriaGaps(task: Task, baselines?: Baselines): Gap[] {
  const { doneRecord, spec, id, satisfies } = task;
  const changed = changesOf(task, baselines).map(gapOf);
  if (!doneRecord) return changed;
  const gap = { kind: 'criteria', task: id } as const;
  if (doneRecord === 'unreadable')
    return [
      {
        ...gap,
        evidence: 'missing',
        text: `The record of the criteria that ${id} was done against cannot be read.`,
        next: `Update Specrill or restore the task's Evidence section, or ${redo(task)}.`,
        key: `criteria ${id}`,
      },
    ];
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

const redo = ({ id }: Task) => `run "specrill task reset ${id}" and finish it again`;

function gapOf({ task, id, before, after }: Change): Gap {
  const [was, is] = aroundDifference(before, after ?? '');
  const text =
    after === undefined
      ? `${id} was removed after ${task.id} was done: it said "${was}"`
      : `${id} changed after ${task.id} was done: it said "${was}" and now says "${is}"`;
  const decide = (verb: string) => `"specrill criterion ${verb} ${task.spec.id} ${id}"`;
  return {
    kind: 'criteria',
    evidence: 'contrary',
    task: task.id,
    criterion: id,
    text: text.replace(/(?<![.!?。]")$/, '.'),
    next:
      after === undefined
        ? `Restore its words, or ${redo(task)}.`
        : `A person decides: ${decide('accept')} if only the wording changed, or else ${decide('reopen')}.`,
    key: `criteria ${task.id} ${id} ${sha256(after ?? '').slice(0, 12)}`,
  };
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
