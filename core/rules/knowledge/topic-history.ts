import { replace } from '../../base/edits';
import { findSpan, lineAround, slice, spanAt, wholeLines } from '../../base/text';
import type { Rule } from '../engine/rule';
import { readableTopics, withManifest } from './knowledge-fixes';

const STRUCK = /(?<![\\~])~~(?![\s~])[^~\n]{1,2000}(?<!\s)~~(?!~)|<(del|s)>[^\n]{1,2000}?<\/\1>/g;

export const topicHistory: Rule = {
  id: 'topic-history',
  severity: 'warning',
  summary: 'A topic contains struck-out text.',
  ...withManifest(function* (knowledge) {
    for (const { file } of readableTopics(knowledge)) {
      const { text } = file;
      for (const { index, 0: struck } of text.matchAll(STRUCK)) {
        if (findSpan(file.literals, index)) continue;
        const span = spanAt(index, struck.length);
        yield {
          file,
          span,
          message:
            'An agent may read struck-out text as a current rule. Delete it: git keeps the history.',
          fixes() {
            const rest = slice(text, lineAround(text, index)).replace(struck, '');
            const gone = /^[\s>*+-]*$/.test(rest)
              ? wholeLines(text, span)
              : spanAt(index, struck.length + Number(text[span.end] === ' '));
            return [
              {
                title: 'Delete the struck-out text',
                safe: false,
                changes: [file.edit([replace(gone, '')])],
              },
            ];
          },
        };
      }
    }
  }),
};
