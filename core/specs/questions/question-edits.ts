import { appendBlock, insert, replace, type TextEdit } from '../../base/edits';
import { lineAround, trimSpan, wholeLines } from '../../base/text';
import type { Section } from '../../formats/sections';
import type { SourceFile } from '../../workspace/source-file';
import { renderMarker } from './markers';
import type { OwnedQuestion } from './owners';
import { findQuestionsSection, type Question } from './questions';

/** Puts an entry at the end of Open Questions, and adds that section if there is none. */
export function addToQuestions(body: SourceFile, entry: string): TextEdit {
  const section = findQuestionsSection(body);
  return section
    ? addToSection(body, section, entry)
    : appendBlock(body.text, `## Open Questions\n\n${entry}\n`);
}

function addToSection(body: SourceFile, section: Section, entry: string): TextEdit {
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

/** As flow-next has it, the bullet leaves Open Questions. It goes to Decision Context, with its answer. */
export function settleQuestion(
  body: SourceFile,
  { entry }: OwnedQuestion,
  answer: string,
): TextEdit[] {
  const { text } = body;
  const ownColumn = entry.contentStart - lineAround(text, entry.start).start;
  const asked = text
    .slice(entry.contentStart, entry.end)
    .replace(new RegExp(`\\n {1,${ownColumn}}`, 'g'), '\n')
    .replace(/^\[ \] /, '');
  const decision = `- ${`${asked.trim()}\n**Answer:** ${answer}`.replace(/\r?\n/g, '\n').replace(/\n(?=.)/g, '\n  ')}`;
  const section = body.sections.find(
    ({ name, start, end }) =>
      name === 'decision context' && (end <= entry.start || start > entry.end),
  );
  // Not at the end, which in a goal belongs to its log.
  const above = body.sections.findLast(
    ({ heading }) => heading.level <= 2 && heading.start < entry.start,
  );
  return [
    section
      ? addToSection(body, section, decision)
      : above?.heading.level === 2
        ? insert(above.heading.start, `## Decision Context\n\n${decision}\n\n`)
        : appendBlock(text, `## Decision Context\n\n${decision}\n`),
    replace(wholeLines(text, entry), ''),
  ];
}
