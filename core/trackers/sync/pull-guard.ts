import { applyEdits, insert, replace, type TextEdit } from '../../base/edits';
import { listed } from '../../base/prose';
import { slice, type Span } from '../../base/text';
import { criteriaOf } from '../../specs/criteria/criteria';
import type { Criterion } from '../../specs/criteria/criterion';
import { findDrift, MAX_COMPARED } from '../../specs/freeze/drift';
import { SourceFile } from '../../workspace/source-file';

// A pull may reword a criterion. It never adds, renumbers or silently drops one.

export interface Objection {
  /** Where the criterion is in the spec. */
  readonly offset: number;
  readonly why: string;
  /** Not even a person's "keep the tracker's" lets it in. */
  readonly isFinal: boolean;
}

const criteriaIn = (text: string) => criteriaOf(SourceFile.of('spec.md', text));

export function findObjections(spec: string, merged: string): Objection[] {
  const [before, after] = [criteriaIn(spec), criteriaIn(merged)];
  const own = [...before.byId.values()];
  const baseline = own.map(({ id, text, retired }) => ({
    id,
    text,
    ...(retired && { endedIn: 'the spec', tombstone: text }),
  }));
  const drift = findDrift(own.length > MAX_COMPARED ? [] : baseline, after.all);
  const renumbered = [...drift.moved, ...drift.rewritten, ...drift.reused].map(
    ({ frozen }) => frozen.id,
  );
  const objection = (ids: string[], what: string, isFinal: boolean) =>
    ids.map((id) => ({
      offset: before.byId.get(id)?.span.start ?? 0,
      why: `${what} ${listed(ids)} in the tracker`,
      isFinal,
    }));
  const gone = own.map(({ id }) => id).filter((id) => !after.byId.has(id));
  return [
    ...objection(renumbered, 'gives another meaning or number to', true),
    ...objection(gone, 'lacks', false),
  ];
}

/** A new R-ID becomes a proposal in prose, and a new source tag loses its brackets. */
export function withoutInventions(spec: string, merged: string): string {
  if (merged === spec) return merged;
  const before = criteriaIn(spec);
  const malformed = new Set(before.malformed.map(({ idSpan }) => slice(spec, idSpan)));
  const texts = new Set(before.all.map(({ id, text }) => `${id} ${text}`));
  const sources = new Set(before.all.map(({ id, source = '' }) => `${id} ${source}`));
  const isOwn = ({ id, text }: Criterion) => texts.has(`${id} ${text}`);
  let text = merged;
  // A list hides what a table or a paragraph defines, so one pass may bring out more.
  for (let pass = 0; pass < 4; pass++) {
    const after = criteriaIn(text);
    const held = new Set(after.all.filter(isOwn).map(({ id }) => id));
    const edits = after.all.flatMap((criterion): TextEdit[] => {
      const { id, idSpan, source } = criterion;
      if (!before.byId.has(id) || (!isOwn(criterion) && held.has(id)))
        return [propose(text, idSpan)];
      held.add(id);
      if (source === undefined || sources.has(`${id} ${source}`)) return [];
      const start = text.lastIndexOf(`[${source}]`, criterion.span.end);
      return start < 0 ? [] : [replace({ start, end: start + source.length + 2 }, `(${source})`)];
    });
    for (const { idSpan } of after.malformed)
      if (!malformed.has(slice(text, idSpan))) edits.push(propose(text, idSpan));
    if (edits.length === 0) break;
    text = applyEdits(text, edits);
  }
  return text;
}

function propose(text: string, id: Span): TextEdit {
  const opening = /[*_~`]*$/.exec(text.slice(Math.max(0, id.start - 5), id.start))?.[0] ?? '';
  return insert(id.start - opening.length, 'Proposed: ');
}
