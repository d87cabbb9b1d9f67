import { groupBy } from '../../base/collections';
import { freshId, removeMarker, rewriteMarker } from './question-fixes';
import type { Rule } from '../engine/rule';

export const questionDuplicate: Rule = {
  id: 'question-duplicate',
  severity: 'error',
  summary: 'Two question anchors share one id.',
  *check({ spec, body }) {
    if (!body) return;
    for (const [id, [first, ...others]] of groupBy(spec.questions, ({ anchor }) => anchor.id)) {
      if (!id || !first) continue;
      for (const { anchor, text } of others) {
        yield {
          file: body,
          span: anchor.idSpan,
          message: `The question on line ${body.lines.positionAt(first.anchor.start).line + 1} has the same id, so one answer would settle both. Remove this anchor, or give it its own id.`,
          related: [
            { file: body, span: first.anchor.idSpan, message: 'The first anchor with this id' },
          ],
          fixes() {
            const different = text !== '' && text !== first.text;
            const remove = {
              ...removeMarker(body, anchor),
              safe: !different && anchor.intended === first.anchor.intended,
            };
            const rename = {
              title: 'Give it its own id',
              safe: different,
              changes: [body.edit([rewriteMarker(anchor, freshId(spec, anchor), anchor.intended)])],
            };
            return different ? [rename, remove] : [remove, rename];
          },
        };
      }
    }
  },
};
