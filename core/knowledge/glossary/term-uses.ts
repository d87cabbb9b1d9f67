import { findSpan, spanAt, type Span } from '../../base/text';
import type { Block } from '../../formats/blocks';
import { parseBlockLiterals } from '../../formats/inline';
import type { Snapshot } from '../../workspace/snapshot';
import type { SourceFile } from '../../workspace/source-file';
import { glossariesFor, termKey, termsOf, type Term } from './glossary';

/** A term, or a word to avoid, as it stands in prose. The span leaves out a plural `s`. */
export interface TermUse extends Span {
  readonly word: string;
  readonly avoided: boolean;
  /** A word may be avoided in favour of several. */
  readonly terms: readonly Term[];
}

/** In document order. The longest phrase wins, and so does the nearest glossary. */
export function findTermUses(snapshot: Snapshot, file: SourceFile): readonly TermUse[] {
  const glossaries = glossariesFor(snapshot, file.path);
  if (glossaries.length === 0 || !file.isMarkdown) return [];
  return remembered(
    file,
    glossaries,
    () =>
      scan(
        file,
        remembered(
          glossaries[0] ?? file,
          glossaries,
          () => buildVocabulary(glossaries),
          vocabularySlot,
        ),
      ),
    usesSlot,
  );
}

interface Slot<T> {
  last?: { readonly glossaries: readonly SourceFile[]; readonly value: T };
}

const vocabularySlot = (): Slot<Vocabulary> => ({});
const usesSlot = (): Slot<readonly TermUse[]> => ({});

/** Keeps a result on a file for as long as the glossaries are the same too. */
function remembered<T>(
  file: SourceFile,
  glossaries: readonly SourceFile[],
  compute: () => T,
  slotOf: () => Slot<T>,
): T {
  const slot = file.derive(slotOf);
  const same =
    slot.last?.glossaries.length === glossaries.length &&
    slot.last.glossaries.every((each, index) => each === glossaries[index]);
  if (!same || !slot.last) slot.last = { glossaries, value: compute() };
  return slot.last.value;
}

interface Vocabulary {
  readonly pattern: RegExp | undefined;
  readonly meanings: ReadonlyMap<string, Pick<TermUse, 'avoided' | 'terms'>>;
}

/** Each word is tried at each place in a file. Terms come first, then the words to avoid. */
const MAX_WORDS = 2000;
/** The terms that are offered for one avoided word. */
const MAX_RIVALS = 10;

function buildVocabulary(glossaries: readonly SourceFile[]): Vocabulary {
  const meanings = new Map<string, { avoided: boolean; terms: Term[] }>();
  for (const term of glossaries.flatMap(termsOf)) {
    if (!meanings.has(termKey(term.name)))
      meanings.set(termKey(term.name), { avoided: false, terms: [term] });
  }
  for (const term of [...meanings.values()].flatMap(({ terms }) => terms)) {
    for (const word of term.avoid.map(termKey)) {
      const meaning = meanings.get(word) ?? { avoided: true, terms: [] };
      if (meaning.avoided && meaning.terms.length < MAX_RIVALS) meaning.terms.push(term);
      meanings.set(word, meaning);
    }
  }
  const words = [...meanings.keys()]
    .filter((word) => word.length <= 100)
    .slice(0, MAX_WORDS)
    .sort((a, b) => b.length - a.length);
  const source = words
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll(' ', '\\s+'))
    .join('|');
  return { meanings, pattern: words.length > 0 ? new RegExp(source, 'gi') : undefined };
}

// Part of a longer word, a compound, a path, a flag, a tag or a file name.
const JOINED_BEFORE = /[\p{L}\p{N}_/\\@#$=<[-]$|\w[.:]$/u;
const JOINED_AFTER = /^s?(?:[\p{L}\p{N}_/\\=(-](?<!^s)|[.:]\w)/u;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

function scan({ text, outline }: SourceFile, { pattern, meanings }: Vocabulary): TermUse[] {
  const uses: TermUse[] = [];
  // Most blocks hold no term, and need no inline parsing.
  let last: { block: Block; literals: readonly Span[] } | undefined;
  const isLiteral = (offset: number) => {
    const block = findSpan(outline.blocks, offset);
    if (block && block !== last?.block) last = { block, literals: parseBlockLiterals(text, block) };
    return findSpan(last?.literals ?? [], offset) !== undefined;
  };
  for (const { 0: found, index } of pattern ? text.matchAll(pattern) : []) {
    const span = spanAt(index, found.length);
    const joined =
      JOINED_BEFORE.test(text.slice(Math.max(0, index - 2), index)) ||
      JOINED_AFTER.test(text.slice(span.end, span.end + 3));
    if (
      (joined && !UNSPACED.test(found)) ||
      index < (outline.frontmatter?.end ?? 0) ||
      isLiteral(index)
    )
      continue;
    const word = termKey(found);
    const meaning = meanings.get(word);
    if (meaning) uses.push({ start: index, end: span.end, word, ...meaning });
  }
  return uses;
}
