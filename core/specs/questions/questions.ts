import { sha256 } from '../../base/digest';
import { countWhile, findSpan, slice, type Span } from '../../base/text';
import type { Block } from '../../formats/blocks';
import type { Section } from '../../formats/sections';
import type { SourceFile } from '../../workspace/source-file';
import { MAX_MARKERS, parseMarkers, type Marker, type QuestionStatus } from './markers';
import { ANSWER_LEAD, splitAnswer } from './question-text';

export interface Question {
  readonly anchor: Marker;
  /** An anchor that cannot be read counts as open: a slip must not release the spec. */
  readonly status: QuestionStatus;
  readonly text: string;
  readonly answer: string;
  /** The anchor with the bullet or paragraph that it belongs to. */
  readonly entry: Span;
  readonly inSection: boolean;
  /** It stands for all the markers past the limit, any of which may be open. */
  readonly isUnread?: true;
}

export interface Questions {
  readonly markers: readonly Marker[];
  readonly questions: readonly Question[];
}

export const questionsOf = (file: SourceFile | undefined): Questions =>
  file?.derive(parseQuestions) ?? NONE;

const NONE: Questions = { markers: [], questions: [] };

export const findQuestionsSection = (file: SourceFile): Section | undefined =>
  file.sections.find(isQuestionsSection);

export const isQuestionsSection = (section: Section): boolean =>
  section.name.startsWith('open question');

/** flow-next's stable id: rewording a question does not change it. */
export function questionId(subject: string, stage: string, reason: string, slug: string): string {
  const key = [subject, stage, reason, slug].map((part) => part.trim()).join('\0');
  return sha256(key).slice(0, 16);
}

/** Each anchor of a paragraph reads its text, so with thousands each reads only this far. */
const MAX_SHARING = 4;

function parseQuestions(file: SourceFile): Questions {
  const { markers, unread } = parseMarkers(file);
  if (markers.length === 0) return NONE;
  const anchors = markers.filter(({ kind }) => kind === 'question');
  const entries = anchors.map((anchor, index) => findEntry(file, anchor, anchors[index + 1]));
  const sections = outermost(file.sections.filter(isQuestionsSection));
  const questions = anchors.map((anchor, index): Question => {
    const entry = entries[index] ?? anchor;
    const end = answerEnd(file, entry, entries[index + 1]);
    const [from, to] = [
      Math.max(entry.start, anchors[index - MAX_SHARING]?.end ?? 0),
      Math.min(entry.end, anchors[index + MAX_SHARING]?.start ?? Infinity),
    ];
    const beside = file.text.slice(from, anchor.start) + file.text.slice(anchor.end, to);
    return {
      anchor,
      entry,
      status: anchor.problem ? 'open' : anchor.intended,
      ...splitAnswer(beside, file.text.slice(entry.end, end), anchor.intended),
      inSection: findSpan(sections, anchor.start) !== undefined,
    };
  });
  return { markers, questions: unread ? [standIn(unread), ...questions] : questions };
}

/** It comes first, since a list of so many is cut short wherever it is shown. */
const standIn = (marker: Marker): Question => ({
  anchor: { ...marker, id: undefined },
  entry: marker,
  status: 'open',
  text: `Markers past the limit of ${MAX_MARKERS} are not read. Remove some.`,
  answer: '',
  inSection: true,
  isUnread: true,
});

function outermost(sections: readonly Section[]): Section[] {
  const outer: Section[] = [];
  for (const section of sections)
    if (section.start >= (outer.at(-1)?.end ?? 0)) outer.push(section);
  return outer;
}

/** An anchor shares its question's bullet or line, stands before it, or closely follows it. */
function findEntry(
  { text, outline: { blocks } }: SourceFile,
  anchor: Marker,
  nextAnchor: Marker | undefined,
): Span {
  const index = countWhile(blocks, ({ start }) => start <= anchor.start) - 1;
  const [previous, own, next] = [blocks[index - 1], blocks[index], blocks[index + 1]];
  if (!own || own.end < anchor.end) return anchor;
  if (own.item) return own.item;
  if (own.start < anchor.start || text.slice(anchor.end, own.end).trim() !== '') return own;

  const isProse = (block: Block | undefined): block is Block =>
    block?.kind === 'paragraph' ||
    (block?.kind === 'heading' && text.startsWith('###', block.start));
  const adjacent = (end: number, start: number) => !/\n\s*\n/.test(text.slice(end, start));
  const after =
    isProse(next) && (next.item ?? next).end <= (nextAnchor?.start ?? Infinity)
      ? (next.item ?? next)
      : undefined;
  const before =
    previous?.kind === 'paragraph' && adjacent(previous.end, own.start)
      ? (previous.item ?? previous)
      : undefined;
  if (after && (!before || adjacent(own.end, after.start) || !/[?？]/.test(slice(text, before))))
    return { start: own.start, end: after.end };
  return { start: before?.start ?? own.start, end: own.end };
}

/** The answer may run on beneath the entry, up to the next question, sibling bullet or heading. */
function answerEnd(
  { text, outline: { headings, items } }: SourceFile,
  entry: Span,
  next: Span | undefined,
): number {
  const from = countWhile(items, ({ start }) => start < entry.end);
  const isBullet = (items[from - 1]?.start ?? -1) >= entry.start;
  const item = items[from];
  const sibling =
    isBullet && item && !ANSWER_LEAD.test(text.slice(item.contentStart, item.contentStart + 40))
      ? item
      : undefined;
  const heading = headings[countWhile(headings, ({ start }) => start < entry.end)];
  return Math.max(
    entry.end,
    Math.min(...[next, sibling, heading].map((span) => span?.start ?? text.length)),
  );
}
