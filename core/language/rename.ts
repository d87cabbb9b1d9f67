import type { FileEdit } from '../base/edits';
import { Refusal } from '../base/errors';
import { listed, quote } from '../base/prose';
import { findSpan, slice, touches } from '../base/text';
import { linksTo } from '../rules/tasks/satisfies-links';
import { citationsIn } from '../specs/citations/citations';
import { mentionsOf } from '../specs/citations/mentions';
import type { Criterion } from '../specs/criteria/criterion';
import { describeFreeze, findFreeze, nextUnusedNumber } from '../specs/freeze/freeze';
import type { History } from '../specs/freeze/history';
import type { Spec } from '../specs/project';
import { linksOf } from '../specs/task-body';
import { planRenumberingEverywhere, sourceCitations } from '../trace/citations/source-citations';
import type { SourceFile } from '../workspace/source-file';
import type { Cursor } from './cursor';
import { linkedHomeOf } from './linked/names';

/** Renames an R-ID in its spec, its tasks, and wherever another spec or a source file cites it. */
export function planRename(
  spec: Spec,
  criterion: Criterion,
  history: History,
  typed: string,
): FileEdit[] {
  requireRenamable(spec, criterion, history);
  const id = typed.trim().toLowerCase().replace(/^r?/, 'R');
  if (id === criterion.id) return [];
  const next = `${findFreeId(spec, history)} is free.`;
  if (!/^R[1-9]\d{0,5}[a-z]?$/.test(id))
    throw new Refusal('rid-malformed', `${quote(typed)} is not an R-ID such as R7 or R7a.`, next);
  const taken =
    spec.criteria.byId.has(id) ||
    linksTo(spec, [id]).length > 0 ||
    citedIds(spec, history).has(id) ||
    findFreeze(spec, history)?.baseline.some((frozen) => frozen.id === id);
  if (taken) throw new Refusal('rid-taken', `${id} is in use in ${spec.id}.`, next);
  return planRenumberingEverywhere(spec, history, new Map([[criterion.id, id]]));
}

/** Refuses unless the criterion's number may still change. */
export function requireRenamable(spec: Spec, criterion: Criterion, history: History): void {
  if (!spec.supports('records')) throw fixedName(spec);
  const { id } = criterion;
  const freeze = findFreeze(spec, history);
  if (freeze?.baseline.some((frozen) => frozen.id === id))
    throw new Refusal(
      'rid-frozen',
      `${id} cannot be renamed: ${spec.id} is frozen, since ${describeFreeze(freeze)}.`,
      `Use the action "Retire ${id}" on its line to replace it with a new criterion.`,
    );
  const obstacle = findObstacle(spec, criterion);
  if (obstacle) throw obstacle;
}

const fixedName = (spec: Spec) =>
  new Refusal(
    'rid-not-renamable',
    `Rename does not work on ${spec.dialect.name}'s requirements.`,
    spec.supports('deltas')
      ? 'Rename it in a change, under "## RENAMED Requirements".'
      : spec.supports('positions')
        ? 'Use Insert Criterion or Delete Criterion, which renumber the list and its citations.'
        : 'Keep the id, or change it and each place that Find All References shows.',
  );

/** Why the criterion's citations cannot all be found. */
export function findObstacle(spec: Spec, { id }: Criterion): Refusal | undefined {
  const unreadable = [spec, ...spec.tasks].find(({ body }) => body && !body.isReadable);
  if (unreadable)
    return new Refusal(
      'file-unreadable',
      `${unreadable.id} cannot be read, so its citations would be missed.`,
      'Fix that file first.',
    );
  if (spec.criteria.all.filter((other) => other.id === id).length > 1)
    return new Refusal(
      'rid-duplicate',
      `${id} is defined twice, so a citation could mean either.`,
      'Use the quick fix on the duplicate first.',
    );
  return undefined;
}

/** A number that is still cited is not free: those citations would gain another meaning. */
export function findFreeId(spec: Spec, history: History): string {
  let number = nextUnusedNumber(spec, history);
  const cited = citedIds(spec, history);
  while (cited.has(`R${number}`)) number++;
  return `R${number}`;
}

const citedIds = (spec: Spec, history: History) =>
  new Set([
    ...spec.derive(citedIdsOf),
    ...sourceCitations(spec, history).flatMap(({ mention: { first, last } }) => [first, last]),
  ]);

const citedIdsOf = (spec: Spec) =>
  new Set(
    citationsIn(spec, spec).flatMap(({ mention: { first, last }, doubt }) =>
      doubt ? [] : [first, last],
    ),
  );

/**
 * For a caret that is on no single criterion. In a list of ids, saying nothing would leave the
 * rename to the editor's Markdown support, which takes the list for a link and replaces all of it.
 */
export function refuseOtherIds({ project, file, offset }: Cursor): void {
  if (linkedHomeOf(project, file)) return;
  const mention = findSpan(mentionsOf(file), offset) ?? findSpan(mentionsOf(file), offset - 1);
  const next = 'Put the caret on the R-ID of one criterion.';
  if (mention?.kind === 'rid')
    throw new Refusal(
      'rid-not-renamable',
      `${quote(slice(file.text, mention))} does not name one criterion here.`,
      next,
    );
  const { satisfies, requires } = linksOf(file);
  if ([satisfies, requires].some((field) => field?.value && touches(field.value, offset)))
    throw new Refusal('rid-not-renamable', 'Only an R-ID can be renamed here.', next);
}

/** For an editor that cannot ask before it applies an edit. */
export function requireNoDoubt(
  fileAt: (path: string) => SourceFile | undefined,
  changes: readonly FileEdit[],
): void {
  const places = changes.flatMap((change) =>
    ('edits' in change ? change.edits : []).flatMap(({ start, end, doubt }) => {
      const range = doubt && fileAt(change.path)?.lines.rangeOf({ start, end });
      return range ? `${change.path}:${range.start.line + 1} (${doubt})` : [];
    }),
  );
  if (places.length > 0)
    throw new Refusal(
      'citation-doubtful',
      `Nothing was renamed, since this editor cannot ask about doubtful citations: ${listed(places, 20)}.`,
      'Change or reword those places first, or rename in an editor with a refactor preview.',
    );
}
