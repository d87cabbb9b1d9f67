import { groupBy } from '../../base/collections';
import { quote } from '../../base/prose';
import { deltasNaming, foldName, saysTheSame } from '../../specs/deltas/targets';
import type { Delta, Spec } from '../../specs/project';
import type { Place } from '../../workspace/source-file';
import type { Report } from '../engine/rule';

/** A name that a main spec has twice, that an open change uses twice, or that it would bring in again. */
export function* duplicateNames(spec: Spec): Iterable<Report> {
  if (spec.isCurrent) yield* definedTwice(spec);
  if (!spec.isOpen) return;
  for (const delta of spec.deltas) {
    const report = usedTwice(delta) ?? takenAlready(delta);
    if (report) yield report;
  }
}

function* definedTwice(spec: Spec): Iterable<Report> {
  for (const [name, definitions] of groupBy(spec.criteria.all, ({ id }) => id)) {
    const [first, ...others] = definitions.flatMap((each) => spec.placeOf(each) ?? []);
    if (!first) continue;
    for (const place of others)
      yield {
        ...place,
        message: `The requirement ${quote(name)} is also on line ${lineOf(first)}. Merge the two, or rename one.`,
        related: [{ ...first, message: 'The other requirement' }],
      };
  }
}

/** Two entries of one change that cannot both be applied. It is reported at the later. */
function usedTwice(delta: Delta): Report | undefined {
  const { file, spec } = delta;
  for (const use of usesOf(delta)) {
    const earlier = deltasNaming(delta, use.name)
      .filter((each) => each.spec === spec && each.span.start < delta.span.start)
      .flatMap(usesOf)
      .find(({ name, role }) => name === use.name && !goTogether(role, use.role));
    if (!earlier) continue;
    const other = { file, span: earlier.span };
    const roles = [earlier.role, use.role];
    const advice =
      roles.includes('renamed') && roles.includes('modified')
        ? 'Use the new name under "MODIFIED Requirements".'
        : 'Keep one entry for it.';
    return {
      file,
      span: use.span,
      message: `${quote(use.name)} is also ${earlier.role} on line ${lineOf(other)}, so this change cannot be archived. ${advice}`,
      related: [{ ...other, message: 'The other entry' }],
    };
  }
  return undefined;
}

const NEW_NAME = 'a new name';

const usesOf = ({ kind, name, nameSpan, renamedTo }: Delta) => [
  { role: kind, name, span: nameSpan },
  ...(renamedTo ? [{ role: NEW_NAME, ...renamedTo }] : []),
];

/** Renames are applied first: the old name is then free, and the new one can be used. */
const ALLOWED = [
  ['renamed', 'added'],
  ['renamed', NEW_NAME],
  [NEW_NAME, 'modified'],
  [NEW_NAME, 'removed'],
];

const goTogether = (a: string, b: string) =>
  a !== b && ALLOWED.some((pair) => pair.includes(a) && pair.includes(b));

/** An addition that is there word for word, or a rename whose old name is gone, was applied early. */
function takenAlready(delta: Delta): Report | undefined {
  const { file, kind, base, criterion, renamedTo, capability } = delta;
  const brought = kind === 'added' ? { name: delta.name, span: delta.nameSpan } : renamedTo;
  if (!base || !brought || (renamedTo && !base.criteria.byId.has(delta.name))) return undefined;
  const holder =
    base.criteria.byId.get(brought.name) ?? base.derive(byFoldedName).get(foldName(brought.name));
  const place = holder && base.placeOf(holder);
  if (!holder || !place) return undefined;
  const isFreed = deltasNaming(delta, holder.id).some(
    (each) => each.name === holder.id && (each.kind === 'removed' || each.kind === 'renamed'),
  );
  const isApplied =
    holder.id === brought.name &&
    criterion &&
    saysTheSame(delta, { file: place.file, span: holder.span });
  if (isFreed || isApplied) return undefined;
  return {
    file,
    span: brought.span,
    message: `${capability} already has the requirement ${quote(holder.id)}, so this change cannot be archived. Choose another name${criterion ? ', or move this block under "MODIFIED Requirements"' : ''}.`,
    related: [{ ...place, message: 'The requirement in the main spec' }],
  };
}

const byFoldedName = ({ criteria }: Spec) =>
  new Map(criteria.all.map((each) => [foldName(each.id), each]));

const lineOf = ({ file, span }: Place) => file.lines.positionAt(span.start).line + 1;
