import path from 'node:path';
import { appendBlock, replace, type TextEdit } from '../../base/edits';
import { Refusal } from '../../base/errors';
import { slice, trimSpan, type Span } from '../../base/text';
import type { Snapshot } from '../../workspace/snapshot';
import { SourceFile } from '../../workspace/source-file';

export interface TermDraft {
  readonly name: string;
  readonly definition: string;
  readonly avoid: readonly string[];
  readonly relatesTo: readonly string[];
}

export interface Term extends TermDraft {
  readonly file: SourceFile;
  readonly nameSpan: Span;
  /** From its heading to the end of its text. */
  readonly span: Span;
}

export const termsOf = (file: SourceFile): readonly Term[] => file.derive(parseTerms);

/** The glossaries that apply to a file, nearest first. */
export function glossariesFor(snapshot: Snapshot, file: string): SourceFile[] {
  const folders = file.startsWith('.flow/') ? [path.posix.dirname(file), '.flow'] : [];
  return [
    ...new Set([
      ...folders.map((folder) => `${folder}/GLOSSARY.md`),
      ...snapshot.listing.derive(outerGlossaries),
    ]),
  ].flatMap((each) => snapshot.file(each) ?? []);
}

const outerGlossaries = ({ paths }: Snapshot['listing']) =>
  paths
    .filter((each) => /^(?:\.\.\/)*GLOSSARY\.md$/.test(each))
    .sort((a, b) => a.length - b.length);

/** Terms match in any letter case and spacing. */
export const termKey = (name: string): string =>
  name.normalize().trim().replace(/\s+/g, ' ').toLowerCase();

export const sameTerm = (a: string, b: string): boolean => termKey(a) === termKey(b);

const LIST_LINE = /^[*_]*(avoid|relates to)[*_]*\s?[:：](?:[*_]+(?=\s))?(.*)$/gim;

/** An `_Avoid_:` or `_Relates to_:` line. */
export const isListLine = (line: string): boolean => line.search(LIST_LINE) === 0;

function parseTerms(file: SourceFile): Term[] {
  const { text } = file;
  return (file.isReadable ? file.sections : [])
    .filter(({ heading }) => heading.level === 2 && heading.title.start < heading.title.end)
    .map((section) => {
      const content = slice(text, section).replace(/\r\n?/g, '\n');
      const listed = (label: string) =>
        [...content.matchAll(LIST_LINE)]
          .filter(([, found = '']) => found.toLowerCase() === label)
          .flatMap(([, , words = '']) => words.replace(/\([^()]*\)/g, '').split(/[,;，、]/))
          .map((word) => word.trim().replace(/^["`“]|["`”]?\.?$/g, ''))
          .filter(Boolean);
      return {
        file,
        name: slice(text, section.heading.title),
        nameSpan: section.heading.title,
        span: trimSpan(text, { start: section.heading.start, end: section.end }),
        definition: content.replace(LIST_LINE, '').trim(),
        avoid: listed('avoid'),
        relatesTo: listed('relates to'),
      };
    });
}

export function renderTerm({ name, definition, avoid, relatesTo }: TermDraft): string {
  const line = (label: string, words: readonly string[]) =>
    words.length > 0 ? [`_${label}_: ${words.join(', ')}`] : [];
  return [`## ${name}`, definition, ...line('Avoid', avoid), ...line('Relates to', relatesTo)].join(
    '\n\n',
  );
}

/** Replaces the term's entry, or appends one. Refuses text that would not read back as that one term. */
export function defineTerm(file: SourceFile, draft: TermDraft): TextEdit {
  const entry = renderTerm(draft);
  const [own, next, ...others] = termsOf(SourceFile.of('entry.md', `${entry}\n\n## Next`));
  if (
    own?.name !== draft.name ||
    own.definition === '' ||
    next?.name !== 'Next' ||
    others.length > 0
  )
    throw new Refusal(
      'term-invalid',
      'A term needs a name on one line, and a definition without headings or unclosed fences.',
      'Reword it, then try again.',
    );
  const known = termsOf(file).find(({ name }) => sameTerm(name, draft.name));
  return known ? replace(known.span, entry) : appendBlock(file.text, `${entry}\n`);
}
