import { wordsIn } from '../../specs/changed/words';
import { coverageOf } from '../../specs/coverage';
import type { Criterion } from '../../specs/criteria/criterion';
import type { Project, Spec } from '../../specs/project';

/** The criteria that count as built now, and did not in these words before. A branch answers for them. */
export function finishedSince(before: Project, spec: Spec): Criterion[] {
  const old = before.spec(spec.id);
  const known = new Set((old ? finishedIn(old) : []).map(({ text }) => wordsIn(text)));
  return finishedIn(spec).filter(({ text }) => !known.has(wordsIn(text)));
}

function finishedIn(spec: Spec): Criterion[] {
  // An archived change was built before it was moved, and a retired spec never will be.
  if (spec.retired || (spec.done && spec.supports('deltas'))) return [];
  return coverageOf(spec)
    .filter(({ state }) => state !== 'retired')
    .filter(({ state, changes }) => spec.done || state === 'done' || changes.length > 0)
    .map(({ criterion }) => criterion);
}
