import { applyEdits, insert, matchLineEndings, replace } from '../base/edits';
import { slice } from '../base/text';
import { locateField, parseFlatFields, renderFlatFields } from '../formats/flat-fields';
import { findFrontmatter, findListField } from '../formats/frontmatter';
import type { SourceFile } from '../workspace/source-file';
import type { Name } from './manifest';

export const TOPIC_ID = /^[A-Za-z0-9][\w-]{0,127}$/;

/** What a topic's own file says. Every field is optional. */
export interface TopicFields {
  readonly id: Name | undefined;
  readonly revision: Name | undefined;
  readonly primary: Name | undefined;
  readonly confidence: Name | undefined;
  readonly sourceDoc: Name | undefined;
  readonly dependsOn: readonly Name[];
  readonly tags: readonly Name[];
  /** Its summary, else its first heading. */
  readonly summary: string;
  /** The `summary` field alone. */
  readonly ownSummary: string;
  readonly body: string;
}

export const topicFields = (file: SourceFile): TopicFields => file.derive(parseTopicFields);

function parseTopicFields(file: SourceFile): TopicFields {
  const { text } = file;
  const frontmatter = findFrontmatter(text);
  const scalar = (key: string): Name | undefined => {
    const span = frontmatter && locateField(text, frontmatter, key)?.value;
    return span && { file, span, text: slice(text, span) };
  };
  const list = (key: string): Name[] =>
    (frontmatter ? (findListField(text, frontmatter, key)?.entries ?? []) : []).map((span) => ({
      file,
      span,
      text: span.text,
    }));
  const body = text.slice(frontmatter?.end ?? 0).trim();
  const { summary } = parseFlatFields(
    frontmatter ? slice(text, frontmatter.content) : '',
    'summary',
  );
  const ownSummary = [summary ?? []].flat().join(', ');
  return {
    id: scalar('id'),
    revision: scalar('revision'),
    primary: scalar('primary'),
    confidence: scalar('confidence'),
    sourceDoc: scalar('sourceDoc'),
    dependsOn: list('dependsOn'),
    tags: list('tags'),
    ownSummary,
    summary: ownSummary || (/^#+[ \t]+(.+)/m.exec(body)?.[1] ?? ''),
    body,
  };
}

/** A topic that states none is at revision 0. */
export const revisionOf = (file: SourceFile): number =>
  Number(topicFields(file).revision?.text ?? 0);

export type FieldValues = Parameters<typeof renderFlatFields>[0];

/** Replaces or adds these fields, and leaves every other line as it is. */
export function withFields(original: string, fields: FieldValues): string {
  return Object.entries(fields).reduce((text, [key, value]) => {
    if (value === undefined) return text;
    const line = renderFlatFields({ [key]: value });
    const frontmatter = findFrontmatter(text);
    const field = frontmatter && locateField(text, frontmatter, key);
    const edit = field
      ? replace(field.whole, line.trimEnd())
      : insert(frontmatter?.content.end ?? 0, frontmatter ? line : `---\n${line}---\n`);
    return applyEdits(text, [{ ...edit, text: matchLineEndings(text, edit.text) }]);
  }, original);
}
