import { getLocation } from 'jsonc-parser';
import { groupBy } from '../base/collections';
import { replace, type FileEdit } from '../base/edits';
import { Refusal } from '../base/errors';
import { excerpt, listed } from '../base/prose';
import { lineAround, slice, spanAt, touches } from '../base/text';
import { findListField } from '../formats/frontmatter';
import { treeOf } from '../formats/json';
import { markdownText } from '../formats/markdown-text';
import { requireId } from '../knowledge/edits/topic-plans';
import { knowledgeOf, MATCHERS, type Knowledge } from '../knowledge/knowledge';
import { readMatcherFile, type Name, type Route } from '../knowledge/manifest';
import { readMatcher } from '../knowledge/match';
import { namesOf, type NameKind } from '../knowledge/names';
import { requireReadable } from '../knowledge/route';
import { topicFields } from '../knowledge/topic-file';
import { wholeText } from '../store/write';
import { KNOWLEDGE } from '../workspace/layout';
import type { Cursor } from './cursor';
import type { Completion, Suggestion } from './suggestions';

/** The id of a topic or of a matcher. */
export interface KnowledgeTarget {
  readonly kind: 'knowledge';
  readonly of: NameKind;
  readonly name: Name;
  readonly knowledge: Knowledge;
}

export function findKnowledgeTarget({
  project,
  file,
  offset,
}: Cursor): KnowledgeTarget | undefined {
  if (!file.path.startsWith(KNOWLEDGE)) return undefined;
  const knowledge = knowledgeOf(project);
  return (['topic', 'matcher'] as const).flatMap((of) => {
    const name = namesOf(knowledge)[of].find(
      (each) => each.file === file && touches(each.span, offset),
    );
    return name ? [{ kind: 'knowledge' as const, of, name, knowledge }] : [];
  })[0];
}

export const usesOf = ({ knowledge, of, name }: KnowledgeTarget): Name[] =>
  namesOf(knowledge)[of].filter(({ text }) => text === name.text);

/** File names stay, since they need not match the ids. */
export function planKnowledgeRename(target: KnowledgeTarget, to: string): FileEdit[] {
  const { knowledge, of, name } = target;
  requireReadable(knowledge);
  if (requireId(to) !== name.text && namesOf(knowledge)[of].some(({ text }) => text === to))
    throw new Refusal('knowledge-conflict', `${to} is in use already.`, 'Choose another id.');
  return [...groupBy(usesOf(target), ({ file }) => file)].map(([file, names]) => {
    wholeText(file);
    return file.edit(names.map(({ span }) => replace(span, to)));
  });
}

/** The paragraphs of its hover, as Markdown. */
export function aboutKnowledge({ knowledge, of, name: { text: id } }: KnowledgeTarget): string[] {
  const { routes } = knowledge.manifest;
  const own =
    of === 'topic' ? knowledge.routesTo(id) : routes.filter((each) => each.matcherId?.text === id);
  const line = (label: string, items: readonly string[]) =>
    items.length > 0 ? `${label} ${markdownText(listed(items, 12))}` : '';
  const file = of === 'topic' ? knowledge.topics.get(id)?.file : undefined;
  const next = of === 'topic' ? knowledge.dependenciesOf(id) : own.flatMap(({ topics }) => topics);
  return [
    `**${markdownText(id)}** · ${of === 'topic' && !knowledge.topics.has(id) ? 'not registered' : of}`,
    file ? markdownText(excerpt(topicFields(file).summary, 300)) : '',
    line(
      of === 'topic' ? 'Read after' : 'Leads to',
      next.map(({ text }) => text),
    ),
    line(
      'Phrases:',
      own.flatMap((route) => phrasesOf(knowledge, route)),
    ),
  ];
}

export function phrasesOf(knowledge: Knowledge, route: Route): string[] {
  const matcher = readMatcher(knowledge, route);
  if (typeof matcher === 'string') return [];
  const { includeAny, includeAll = [] } = matcher;
  return [...includeAny, ...(includeAll.length > 0 ? [includeAll.join(' + ')] : [])];
}

/** Ids in the manifest, and in a topic's `dependsOn`. */
export function completeKnowledge({ project, file, offset }: Cursor): Completion | undefined {
  const knowledge = knowledgeOf(project);
  const { text } = file;
  const line = lineAround(text, offset);
  const before = slice(text, { start: Math.max(line.start, offset - 200), end: offset });
  const typed = /(?:\w[\w-]*)?$/.exec(before)?.[0] ?? '';
  const rest = /^[\w-]*/.exec(text.slice(offset, offset + 200))?.[0] ?? '';
  const span = spanAt(offset - typed.length, typed.length + rest.length);
  const topics = [...knowledge.topics.values()]
    .filter((topic) => topic.file !== file)
    .map(({ id, file: own }): Suggestion => ({
      kind: 'spec',
      label: id,
      detail: excerpt(own ? topicFields(own).summary : ''),
    }));
  if (file !== knowledge.manifestFile) {
    const { frontmatter } = file.isMarkdown ? file.outline : {};
    const field = frontmatter && findListField(text, frontmatter, 'dependsOn');
    const inField =
      field && field.key.end < offset && offset <= lineAround(text, field.value.end).end;
    return inField ? { span, suggestions: topics } : undefined;
  }
  if (!file.derive(treeOf)) return undefined;
  const { path, isAtPropertyKey } = getLocation(text, offset);
  const at = `${path.map((key, depth) => (depth === 1 || depth === 3 ? '*' : typeof key === 'number' ? '*' : key)).join('.')}${isAtPropertyKey ? ':' : ''}`;
  const matchers = () =>
    knowledge.filesIn(MATCHERS).flatMap((each): Suggestion[] => {
      const { id, includeAny = [] } = readMatcherFile(each).value ?? {};
      return id ? [{ kind: 'spec', label: id, detail: excerpt(includeAny.join(', ')) }] : [];
    });
  const takesTopic =
    /^(?:fallbackTopic|topicDependencies\.\*(?::|\.\*)|topicMetadata\.\*:|taskToTopicRules\.\*\.topics\.\*)$/;
  const suggestions =
    at === 'taskToTopicRules.*.matcherId' ? matchers() : takesTopic.test(at) ? topics : [];
  const inQuotes = text[span.start - 1] === '"';
  return {
    span,
    suggestions: suggestions.map((each) =>
      inQuotes ? each : { ...each, text: `"${each.label}"` },
    ),
  };
}
