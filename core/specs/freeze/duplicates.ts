import { criteriaOf } from '../criteria/criteria';
import type { Criterion } from '../criteria/criterion';
import type { Spec } from '../project';
import { similarity, wordingOf, wordsOf } from '../similarity';
import { findFreeze } from './freeze';
import type { History } from './history';

/** A criterion must be this like the earlier text to be taken for it. */
const RECOGNISED = 0.4;

/** Of several criteria with one number, the one that had it first. Nothing if that cannot be told. */
export function findOwner(
  spec: Spec,
  history: History,
  definitions: readonly Criterion[],
): Criterion | undefined {
  const id = definitions[0]?.id;
  if (id === undefined) return undefined;
  const frozen = findFreeze(spec, history)?.baseline.find((each) => each.id === id);
  const saved = criteriaOf(spec.body && spec.project.snapshot.saved.get(spec.body.path)).all.filter(
    (each) => each.id === id,
  );
  const text =
    frozen?.tombstone ??
    frozen?.latest ??
    frozen?.text ??
    (saved.length === 1 ? saved[0]?.text : history.specs.get(spec.id)?.texts?.[id]);
  if (text === undefined) return undefined;
  const equal =
    definitions.find((each) => each.text === text) ??
    definitions.find((each) => wordingOf(each.text) === wordingOf(text));
  if (equal) return equal;
  const words = wordsOf(text);
  const [best, second] = definitions
    .map((criterion) => ({ criterion, score: similarity(words, wordsOf(criterion.text)) }))
    .sort((a, b) => b.score - a.score);
  return best && best.score >= RECOGNISED && best.score > (second?.score ?? 0)
    ? best.criterion
    : undefined;
}
