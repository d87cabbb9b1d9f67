import { slice } from '../base/text';
import { within } from '../formats/sections';
import { withoutComments } from '../specs/criteria/criterion-label';
import type { Spec } from '../specs/project';
import { SourceFile } from '../workspace/source-file';

/** Bold marks would show as text once the line is escaped. */
const flat = (text: string) =>
  withoutComments(text).replaceAll('**', '').replace(/\s+/g, ' ').trim();

/** The paragraphs and top-level bullets of the first section with such a name, each on one line. */
export function pointsOf(file: SourceFile | undefined, name?: RegExp): string[] {
  if (!file) return [];
  // A title such as "Context menu" names no section.
  const section = name
    ? file.sections.find(
        (each, index) => (index > 0 || each.heading.level > 1) && name.test(each.name),
      )
    : { start: 0, end: file.text.length };
  const blocks = section ? within(file.outline.blocks, section) : [];
  return blocks
    .filter(({ kind, item, quoted }) => kind === 'paragraph' && !item?.parent && !quoted)
    .flatMap((block) => flat(slice(file.text, block)) || []);
}

export const goalOf = (spec: Spec): string[] =>
  pointsOf(spec.body, /^(?:goal(?! log)|overview|problem|summary|context|purpose)/);

export const boundariesOf = (spec: Spec): string[] =>
  pointsOf(spec.body, /^(?:boundaries|non-?goals|out of scope)/);

export const firstPointOf = (markdown: string): string =>
  pointsOf(SourceFile.of('text.md', markdown))[0] ?? '';

export const firstSentence = (text: string): string =>
  /^.{12,}?(?:[.!?](?= +\P{Ll})|[。！？])/u.exec(text)?.[0] ?? text;
