import path from 'node:path';
import { slice } from '../base/text';
import { parseFileLinks, type FileLink } from '../formats/links';
import type { SourceFile } from '../workspace/source-file';
import { cleanPath, type Knowledge } from './knowledge';
import { topicFields } from './topic-file';

export interface DocumentLink extends FileLink {
  /** From the root. */
  readonly path: string;
}

/** A document's links, and its `sourceDoc`. A link with a `<placeholder>` or a wildcard is an example. */
export function citationsOf(knowledge: Knowledge, file: SourceFile): DocumentLink[] {
  return file.derive(linksOf).map((link) => {
    const target = cleanPath(link.target);
    // People write paths from the document's folder, and also from the root.
    const fromDocument = path.posix.join(
      target.startsWith('/') ? '.' : path.posix.dirname(file.path),
      target,
    );
    const fromRoot = target.startsWith('/') ? fromDocument : target;
    const isFromRoot =
      !knowledge.has(fromDocument) &&
      (fromRoot.startsWith('.Knowledge/') || existsInRepository(knowledge, fromRoot));
    return { ...link, path: isFromRoot ? fromRoot : fromDocument };
  });
}

const existsInRepository = (knowledge: Knowledge, file: string) =>
  !knowledge.isOutside(file) && knowledge.has(file);

function linksOf(file: SourceFile): FileLink[] {
  const { sourceDoc } = topicFields(file);
  return [
    ...(sourceDoc?.text ? [{ ...sourceDoc.span, target: sourceDoc.text }] : []),
    ...parseFileLinks(file.text, file.literals),
  ].filter(
    ({ target, start }) =>
      !/[<>{}*…]/.test(target) && (file.text[start - 1] !== '<' || /[./]/.test(target)),
  );
}

/** The files and folders that a document names, in links and in code spans. */
export function pathsNamedIn(knowledge: Knowledge, file: SourceFile): string[] {
  const quoted = file.literals
    .filter(({ kind }) => kind === 'code-span')
    .map((span) => slice(file.text, span).replaceAll('`', '').trim())
    .filter((text) => /^[^\s<>]{1,300}$/.test(text) && /[./]/.test(text));
  return [...citationsOf(knowledge, file).map((each) => each.path), ...quoted];
}
