import { slice, type Span } from '../../base/text';
import type { ListItem } from '../../formats/blocks';
import { within } from '../../formats/sections';
import type { SourceFile } from '../../workspace/source-file';
import { withoutComments } from '../criteria/criterion-label';
import { isQuestionsSection, questionsOf } from './questions';

/** A bullet under Open Questions that names who should answer it, and has no anchor. It parks nothing. */
export interface OwnedQuestion {
  readonly text: string;
  readonly owner: string;
  /** The bullet. */
  readonly entry: ListItem;
}

/** `*(owner: product)*`, with or without the emphasis. */
const TAG = /[*_]{0,2}[(（] ?owner ?[:：]([^()（）]{1,60})[)）][*_]{0,2}/i;

/** Parts a question from its owner tag. Roles are compared in lower case. */
export function splitOwner(written: string): { text: string; owner: string | undefined } {
  const owner = TAG.exec(written)?.[1]?.replace(/[*_`]/g, '').trim().toLowerCase();
  return owner
    ? { text: written.replace(TAG, '').trim(), owner }
    : { text: written, owner: undefined };
}

export const ownedQuestionsOf = (file: SourceFile | undefined): readonly OwnedQuestion[] =>
  file?.derive(parseOwnedQuestions) ?? [];

function parseOwnedQuestions(file: SourceFile): OwnedQuestion[] {
  // Most specs have none, and need no scan.
  if (!file.isReadable || !/[(（]\s*owner/i.test(file.text)) return [];
  const anchored = new Set(questionsOf(file).questions.map(({ entry }) => entry.end));
  const blocks = file.sections
    .filter(isQuestionsSection)
    .flatMap((section) => within(file.outline.blocks, section));
  const found = new Map<Span, OwnedQuestion>();
  for (const block of blocks) {
    const { kind, item, quoted } = block;
    if (kind !== 'paragraph' || !item || quoted || anchored.has(item.end) || found.has(item))
      continue;
    const written = withoutComments(slice(file.text, block)).replace(/\s+/g, ' ').trim();
    // A ticked or struck question has been settled.
    if (/^\[x\]|^~~/i.test(file.text.slice(item.contentStart, item.contentStart + 3))) continue;
    const { text, owner } = splitOwner(written);
    if (owner) found.set(item, { text, owner, entry: item });
  }
  return [...found.values()];
}
