import { appendBlock, insert, replace, type TextEdit } from '../../base/edits';
import { lineAround, trimSpan } from '../../base/text';
import type { SourceFile } from '../../workspace/source-file';
import { renderMarker } from './markers';
import { findQuestionsSection, type Question } from './questions';

/** Puts an entry at the end of Open Questions, and adds that section if there is none. */
export function addToQuestions(body: SourceFile, entry: string): TextEdit {
  const section = findQuestionsSection(body);
  if (!section) return appendBlock(body.text, `## Open Questions\n\n${entry}\n`);
  const content = trimSpan(body.text, section);
  const isEmpty = content.start === content.end;
  const afterBullet =
    !isEmpty && body.outline.items.some(({ end }) => end >= content.end && end <= section.end);
  return insert(
    isEmpty ? section.start : lineAround(body.text, content.end).end,
    `${afterBullet && entry.startsWith('- ') ? '\n' : '\n\n'}${entry}`,
  );
}

/** Flips the anchor, and writes the answer beneath the question unless it stands there already. */
export function answerQuestion(
  body: SourceFile,
  { anchor, entry }: Question,
  id: string,
  answer: string | undefined,
): TextEdit[] {
  const bullet = body.outline.items.find(
    (item) => item.start >= entry.start && item.end === entry.end,
  );
  const indent = ' '.repeat(
    bullet ? bullet.contentStart - lineAround(body.text, bullet.start).start : 0,
  );
  const flip = replace(anchor, renderMarker('question', id, 'answered'));
  if (answer === undefined) return [flip];
  return [
    flip,
    insert(entry.end, `\n\n${indent}**Answer:** ${answer.replace(/\n(?=.)/g, `\n${indent}`)}`),
  ];
}
