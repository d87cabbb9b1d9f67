import { replace, type TextEdit } from '../../base/edits';
import { slice, wholeLines, type Span } from '../../base/text';
import type { Spec } from '../../specs/project';
import { renderMarker, type Marker, type QuestionStatus } from '../../specs/questions/markers';
import { questionId } from '../../specs/questions/questions';
import type { SourceFile } from '../../workspace/source-file';
import type { Fix } from '../engine/rule';

export function rewriteMarker(marker: Marker, id: string, status: QuestionStatus): TextEdit {
  return replace(marker, renderMarker(marker.kind, id, status));
}

/** An id for an anchor that lacks one of its own. */
export const freshId = (spec: Spec, marker: Marker): string =>
  questionId(spec.id, 'edit', 'repair', String(marker.start));

export const removeMarker = (body: SourceFile, marker: Marker): Fix => ({
  title: marker.kind === 'question' ? 'Remove this anchor' : 'Remove this marker',
  safe: false,
  changes: [body.edit([removal(body.text, marker)])],
});

/** Takes the whole line if nothing else is on it, else the space in front. */
export function removal(text: string, span: Span): TextEdit {
  const followed = /[^\S\r\n]*\S/y;
  followed.lastIndex = span.end;
  // Asked first, since many markers may share one very long line.
  const lines = followed.test(text) ? undefined : wholeLines(text, span);
  if (lines && slice(text, lines).trim() === slice(text, span).trim()) return replace(lines, '');
  return replace(
    {
      start:
        span.start - (text[span.start - 1] === ' ' && text.charAt(span.end).trim() === '' ? 1 : 0),
      end: span.end,
    },
    '',
  );
}
