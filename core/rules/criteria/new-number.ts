import { groupBy } from '../../base/collections';
import { replace, type FileEdit } from '../../base/edits';
import { findSpan, lineAround, slice } from '../../base/text';
import { editsByFile, planRenumbering } from '../../specs/citations/citations';
import { covers } from '../../specs/citations/mentions';
import { criteriaOf } from '../../specs/criteria/criteria';
import type { Criterion } from '../../specs/criteria/criterion';
import { numberingsIn, type Renumbering } from '../../specs/freeze/citation-age';
import { findDrift, hasDrift } from '../../specs/freeze/drift';
import { findFreeze, hasDuplicates } from '../../specs/freeze/freeze';
import {
  followNewIds,
  sourceCitationsIn,
  writtenIds,
} from '../../trace/citations/source-citations';
import { isInFlowFolder } from '../../workspace/layout';
import type { SourceFile } from '../../workspace/source-file';
import { fixOf, type Fix, type SpecContext } from '../engine/rule';
import { allCitations, danglingIds } from './cited-ids';

/** Gives one criterion the next unused number. `doubt` says why it may be the wrong one to change. */
export function giveNewNumber(
  context: SpecContext,
  body: SourceFile,
  criterion: Criterion,
  doubt?: string,
): Fix {
  const id = unusedIds(context, context.nextNumber()).next().value;
  return renumberingFix(
    `Give it the next unused number, ${id}`,
    planNewIds(context, body, new Map([[criterion, id]]), doubt),
  );
}

/** `--fix` changes no source, so a fix that has to is left to the editor. */
export function renumberingFix(title: string, changes: readonly FileEdit[]): Fix {
  const fix = fixOf(title, changes);
  return { ...fix, safe: fix.safe && changes.every(({ path }) => isInFlowFolder(path)) };
}

/** From `first` on, without the numbers that something cites and no criterion has. */
export function* unusedIds(
  { spec, history }: SpecContext,
  first: number,
): Generator<string, never> {
  const dangling = danglingIds(spec, history);
  for (let number = first; ; number++) if (!dangling.has(`R${number}`)) yield `R${number}`;
}

/**
 * Undoes a confusion of numbers, so that each citation points at the text that it meant. One that was
 * written for the old list stays, one written for the new list follows its criterion, and any other
 * is for a person to decide. `doubt` puts the whole change in doubt.
 */
export function planNewIds(
  context: SpecContext,
  body: SourceFile,
  newIds: ReadonlyMap<Criterion, string>,
  doubt?: string,
): FileEdit[] {
  const { spec } = context;
  const byId = new Map([...newIds].map(([{ id }, to]) => [id, to]));
  const doubled = new Set(
    [...groupBy(spec.criteria.all, ({ id }) => id)].flatMap(([id, all]) =>
      all.length > 1 ? id : [],
    ),
  );
  const citations = groupBy(allCitations(spec), ({ file }) => file.path);
  const inCitations = planRenumbering(spec, byId).flatMap((change) => {
    const own = citations.get(change.path) ?? [];
    const file = own[0]?.file;
    if (!file || 'create' in change) return [];
    const mentions = own.map(({ mention }) => mention);
    const numberings = numberingsIn(
      file,
      mentions,
      earlierVersions(context, file),
      renumberingOf(context),
    );
    return change.edits.flatMap((edit) => {
      const mention = findSpan(mentions, edit.start);
      const numbering = mention && numberings.get(mention);
      if (!mention || numbering === 'old') return [];
      const isSure = numbering === 'new' && ![...doubled].some((id) => covers(mention, id));
      return [{ file, edit: { ...edit, doubt: isSure ? (doubt ?? edit.doubt) : UNKNOWN } }];
    });
  });
  const inList = [...newIds].map(([{ idSpan }, id]) => ({
    file: body,
    edit: { ...replace(idSpan, id), doubt },
  }));
  return editsByFile([...inList, ...inCitations, ...planSource(context, byId, doubled, doubt)]);
}

/** A file whose citing lines are all as they were before the confusion was written for the old list. */
function planSource(
  context: SpecContext,
  byId: ReadonlyMap<string, string>,
  doubled: ReadonlySet<string>,
  doubt: string | undefined,
) {
  const { spec, history } = context;
  const { isFresh } = renumberingOf(context);
  const citingLines = (file: SourceFile) =>
    sourceCitationsIn(file, spec)
      .map(({ mention }) => slice(file.text, lineAround(file.text, mention.start)).trim())
      .join('\n');
  const touched = (history.citingFiles?.(spec) ?? []).filter((file) => {
    const earlier = history.earlier?.get(spec.id)?.get(file.path);
    return !earlier || citingLines(earlier) !== citingLines(file);
  });
  const citations = touched.flatMap((file) => sourceCitationsIn(file, spec));
  return followNewIds(spec, citations, byId).map(({ file, mention, edit }) => {
    const isSure =
      writtenIds(mention).every(({ id }) => isFresh(id)) &&
      ![...doubled].some((id) => covers(mention, id));
    return { file, edit: { ...edit, doubt: isSure ? (doubt ?? edit.doubt) : UNKNOWN } };
  });
}

const UNKNOWN = 'Change this citation if it was written after the numbers changed';

/** The last commit before the confusion, and the saved file while only a buffer is confused. */
function earlierVersions({ spec, history }: SpecContext, { path }: SourceFile): SourceFile[] {
  const { saved, buffers } = spec.project.snapshot;
  const savedBody =
    spec.body && buffers.has(spec.body.path) ? saved.get(spec.body.path) : undefined;
  const list = savedBody && criteriaOf(savedBody);
  const isSavedClear =
    list &&
    !hasDuplicates(list) &&
    !hasDrift(findDrift(findFreeze(spec, history)?.baseline ?? [], list.all));
  return [
    history.earlier?.get(spec.id)?.get(path),
    isSavedClear ? saved.get(path) : undefined,
  ].filter((file) => file !== undefined);
}

function renumberingOf({ spec, freeze, drift }: SpecContext): Renumbering {
  const { moved } = drift();
  const nowIds = new Map(moved.map(({ frozen, now }) => [frozen.id, now.id]));
  const arrived = new Set(moved.map(({ now }) => now));
  const frozenIds = new Set(freeze()?.baseline.map(({ id }) => id));
  const stays = new Set(
    spec.criteria.all.flatMap((criterion) => (arrived.has(criterion) ? [] : criterion.id)),
  );
  return {
    nowOf: (id) => nowIds.get(id) ?? (stays.has(id) ? id : undefined),
    isFresh: (id) => !frozenIds.has(id),
  };
}
