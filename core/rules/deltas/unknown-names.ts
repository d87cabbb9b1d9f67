import { groupBy, maxBy } from '../../base/collections';
import { replace } from '../../base/edits';
import { quote } from '../../base/prose';
import { isNear } from '../../base/spelling';
import type { Criterion } from '../../specs/criteria/criterion';
import { findTarget, foldName } from '../../specs/deltas/targets';
import type { History } from '../../specs/freeze/history';
import { findNewName } from '../../specs/moves/versions';
import type { Delta, Spec } from '../../specs/project';
import { similarity, wordsOf } from '../../specs/similarity';
import type { Report } from '../engine/rule';

/** The deltas of an open change that name no requirement. */
export function* unknownNames(spec: Spec, history: History): Iterable<Report> {
  if (!spec.isOpen) return;
  for (const delta of spec.deltas) {
    const { file, nameSpan: span, kind, name, base, capability } = delta;
    if (kind === 'added' || base?.criteria.all.length === 0 || findTarget(delta)) continue;
    const misspelt = base?.criteria.all.find(({ id }) => foldName(id) === foldName(name));
    const renamed = base?.criteria.byId.get(findNewName(base, history, name) ?? '');
    // A removal may have been applied already.
    if (kind === 'removed' && !misspelt && !renamed) continue;
    const nearest = misspelt ?? renamed ?? findNearest(delta);
    const place = nearest && base?.placeOf(nearest);
    const fault = base
      ? `${capability} has no requirement ${quote(name)}`
      : `There is no main spec ${capability} with the requirement ${quote(name)}`;
    const advice = misspelt
      ? `Write ${quote(misspelt.id)}: letter case and spaces count.`
      : renamed
        ? `It was renamed to ${quote(renamed.id)}. Use that name, and keep what the main spec has gained since.`
        : `${base ? 'Use a name that it has' : "Check the folder's name"}${kind === 'modified' ? ', or move this block under "ADDED Requirements"' : ''}.`;
    yield {
      file,
      span,
      message: `${fault}, so this change cannot be archived. ${advice}`,
      related: place && [{ ...place, message: 'The nearest name' }],
      fixes: () =>
        nearest
          ? [
              {
                title: `Change to ${quote(nearest.id)}`,
                safe: false,
                changes: [file.edit([replace(span, nearest.id)])],
              },
            ]
          : [],
    };
  }
}

/** One note for each file of deltas whose main spec has no requirement that can be read. */
export function* uncheckedNames(spec: Spec): Iterable<Report> {
  if (!spec.isOpen) return;
  const unchecked = spec.deltas.filter(
    (delta) =>
      delta.kind !== 'added' && delta.base?.criteria.all.length === 0 && !findTarget(delta),
  );
  for (const [file, [first]] of groupBy(unchecked, (delta) => delta.file))
    if (first?.base?.body?.isReadable)
      yield {
        file,
        span: first.nameSpan,
        message: `No requirement of ${first.capability} can be read, so the names here are not checked. Give each a "### Requirement:" heading in ${first.base.body.path}.`,
      };
}

/** The wrong name would have the delta overwrite another requirement, so a faint likeness is not offered. */
const MIN_LIKENESS = 0.5;

/** By its name or its statement, among those that the change does not touch already. */
function findNearest({ spec, base, name, criterion }: Delta): Criterion | undefined {
  const taken = spec.derive(touchedBy);
  const [words, statement] = [wordsOf(name), wordsOf(criterion?.text ?? '')];
  const scored = (base?.criteria.all ?? [])
    .filter((each) => !taken.has(each))
    .map((each) => ({
      each,
      score: isNear(name, each.id.toLowerCase())
        ? 2
        : Math.max(
            similarity(words, wordsOf(each.id)),
            criterion ? similarity(statement, wordsOf(each.text)) - 0.2 : 0,
          ),
    }));
  const best = maxBy(scored, ({ score }) => score);
  return best && best.score >= MIN_LIKENESS ? best.each : undefined;
}

const touchedBy = ({ deltas }: Spec) =>
  new Set(deltas.map((delta) => findTarget(delta)?.criterion));
