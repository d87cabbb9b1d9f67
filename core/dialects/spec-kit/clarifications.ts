import { sha256 } from '../../base/digest';
import { findAll, findSpan, lineAround, slice, spanAt } from '../../base/text';
import type { Question } from '../../specs/questions/questions';
import type { SourceFile } from '../../workspace/source-file';
import { proseOf } from '../folders/prose';

/** The `[NEEDS CLARIFICATION: …]` markers that ask something. An answered one is gone from the text. */
export const clarificationsOf = (file: SourceFile | undefined): readonly Question[] =>
  file?.derive(parseClarifications) ?? [];

const MARKER =
  /\[NEEDS[ _]CLARIFICATION(?![a-z])[ \t:：–—-]{0,6}((?:[^[\]]|\[[^[\]]{0,100}\]){0,1000})\]/gi;
/** The questions that Spec Kit's template shows as examples. */
const TEMPLATE =
  /^(?:specific question|\.{3}|…|auth method not specified - email\/password, SSO, OAuth\?|retention period not specified)$/i;
/** A checklist, a record of an answer, or a sentence about markers. */
const MENTION = /^\s*[-*+]\s+(?:\[.\]|Q[:：].*A[:：])/;
const BARE_MENTION =
  /\b(?:no|none|any|all|mark(?:ers?|ed)?|resolved?|remain\w*)\b|マーカー|なし|解消/i;

function parseClarifications(file: SourceFile): Question[] {
  const prose = proseOf(file);
  return findAll(prose, MARKER).flatMap(({ 0: marker, 1: written = '', index }): Question[] => {
    const entry = lineAround(prose, index);
    const line = slice(prose, entry);
    const asked = written.replace(/\s+/g, ' ').trim();
    const isMention =
      findSpan(file.literals, index) !== undefined ||
      MENTION.test(line) ||
      (asked ? TEMPLATE.test(asked) : BARE_MENTION.test(line));
    if (isMention) return [];
    const text =
      asked ||
      line
        .replace(marker, '')
        .replace(/^\s*[-*+]\s|\*\*/g, '')
        .trim();
    const span = spanAt(index, marker.length);
    const id = sha256(text).slice(0, 16);
    return [
      {
        anchor: {
          ...span,
          kind: 'question',
          id,
          idSpan: span,
          intended: 'open',
          problem: undefined,
        },
        status: 'open',
        text,
        answer: '',
        entry,
        inSection: true,
      },
    ];
  });
}
