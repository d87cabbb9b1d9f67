import { applyEdits, insert, matchLineEndings } from '../../base/edits';
import { lineAround, slice } from '../../base/text';
import { criteriaOf } from '../../specs/criteria/criteria';
import { SourceFile } from '../../workspace/source-file';

const criteriaIn = (text: string) => criteriaOf(SourceFile.of('spec.md', text));

/**
 * Puts back the criteria that choosing the tracker's side took out of `merged`. One that the issue
 * had, and lost, is retired. One that it never had stays as it is.
 */
export function withAllIds(spec: string, baseTracker: string, merged: string): string {
  const [before, shared, after] = [criteriaIn(spec), criteriaIn(baseTracker), criteriaIn(merged)];
  const [first] = after.all;
  // With no list to put them in, the caller finds them missing.
  if (!after.section || (first && !first.label)) return merged;
  let at = lineAround(merged, first ? first.span.start - 1 : after.section.heading.start).end;
  const lines = new Map<number, string>();
  for (const { id, span, label, text, retired } of before.all) {
    const kept = after.byId.get(id);
    if (kept) at = kept.span.end;
    if (kept || !label) continue;
    const isLost = shared.byId.has(id) && !retired;
    const line = isLost
      ? `- **${id}:** ~~${text.replaceAll('~~', '')}~~ Removed in the tracker.`
      : slice(spec, span);
    lines.set(at, `${lines.get(at) ?? ''}\n${line}`);
  }
  return applyEdits(
    merged,
    [...lines].map(([offset, text]) => insert(offset, matchLineEndings(merged, text))),
  );
}
