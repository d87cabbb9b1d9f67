import { unique } from '../../base/collections';
import { applyEdits, replace } from '../../base/edits';
import { Refusal } from '../../base/errors';
import { quote } from '../../base/prose';
import type { Way } from '../../base/ways';
import { withJson } from '../../formats/json-edits';
import { fieldsOf } from '../../store/record-write';
import type { SourceFile } from '../../workspace/source-file';
import { citationsOf } from '../citations';
import { cleanPath, MATCHERS, TOPICS } from '../knowledge';
import { readMatcherFile, type Matcher } from '../manifest';
import { revisionOf, TOPIC_ID, topicFields, withFields, type FieldValues } from '../topic-file';
import { copyToManifest, fillFrontmatter, summariseRoute } from './build';
import type { Draft } from './draft';
import { addIndexRow, removeIndexRows } from './index-table';

export function requireId(id: string): string {
  if (TOPIC_ID.test(id)) return id;
  throw new Refusal(
    'id-invalid',
    `${quote(id)} is not a valid id.`,
    'Use up to 128 Latin letters, digits, "-" and "_".',
  );
}

/** A topic's id also names its matcher. */
export const requireTopicId = (id: string): string => requireId(`m-${requireId(id)}`) && id;

const alreadyExists = (what: string) =>
  new Refusal('knowledge-conflict', `${what} already exists.`, 'Choose another name.');

export function createTopic(draft: Draft, id: string, body: string, fields: FieldValues): void {
  const path = `${TOPICS}/${requireId(id)}.md`;
  const taken = Object.keys(draft.manifest.topicPaths).map((other) => other.toLowerCase());
  if (taken.includes(id.toLowerCase())) throw alreadyExists(`The topic ${id}`);
  if (draft.file(path)) throw alreadyExists(path);
  const { summary, dependsOn, primary = 'feature', confidence = 'inferred', ...rest } = fields;
  const known = { id, revision: 0, summary, dependsOn, primary, confidence };
  draft.set(path, withFields(`${body.trim()}\n`, { ...known, ...rest, id, revision: 0 }));
  registerTopic(draft, id, path);
}

export function registerTopic(draft: Draft, id: string, path: string): void {
  draft.manifest.topicPaths[id] = path;
  fillFrontmatter(draft, id);
  copyToManifest(draft, id);
  const file = draft.topicFile(id);
  const fields = file && topicFields(file);
  addIndexRow(draft, id, fields?.summary ?? '', fields?.sourceDoc?.text);
}

/** Every change to a topic adds one to its revision, which is what makes a stale delta fail. */
export function reviseTopic(
  draft: Draft,
  file: SourceFile,
  text: string,
  fields: FieldValues = {},
) {
  draft.set(file.path, withFields(text, { ...fields, revision: (revisionOf(file) || 0) + 1 }));
}

export function createRoute(draft: Draft, task: string, topics: string[], matcher: Matcher): void {
  const id = requireId(matcher.id ?? `m-${task}`);
  const matcherPath = `${MATCHERS}/${id}.json`;
  const rules = (draft.manifest.taskToTopicRules ??= []);
  if (rules.some((rule) => rule.task === task)) throw alreadyExists(`The route ${task}`);
  if (draft.file(matcherPath) ?? rules.some(({ matcherId }) => matcherId === id))
    throw alreadyExists(`The matcher ${id}`);
  const record = { id, version: '1.0.0', schema: 'flow2spec.matcher.v1', ...matcher };
  draft.set(matcherPath, `${JSON.stringify(record, null, 2)}\n`);
  const rule = { task, matcherId: id, matcherPath, topics };
  summariseRoute(draft, rule);
  rules.push(rule);
}

/** To the route that leads to this topic alone, which is made if there is none. */
export function addPhrases(draft: Draft, id: string, phrases: readonly string[]): void {
  const rule = draft.manifest.taskToTopicRules?.find(({ topics }) => topics.join() === id);
  const file = rule && draft.file(rule.matcherPath);
  if (!file) return createRoute(draft, id, [id], { includeAny: unique(phrases) });
  summariseRoute(draft, rule);
  fieldsOf(file, readMatcherFile);
  const matcher = JSON.parse(file.text) as Matcher;
  const added = unique(phrases).filter((phrase) => !matcher.includeAny.includes(phrase));
  matcher.includeAny.push(...added);
  draft.set(file.path, withJson(file.text, matcher));
}

function fallbackWays(topics: readonly string[], leaving: string): Way[] {
  const choices = topics.flatMap((id) => (id === leaving ? [] : { value: id, label: id }));
  const picks = { key: 'fallback', title: 'Which topic is read when no other matches?', choices };
  return choices.length > 0
    ? [{ kind: 'retry', label: 'Choose a New Fallback', picks }]
    : [{ kind: 'command', label: 'Add Topic', command: 'addTopic' }];
}

/** Its file, its entries, the routes that led only to it, their matchers, and every mention by id or link. */
export function removeTopic(draft: Draft, id: string, fallback: string | undefined): void {
  const { manifest, knowledge } = draft;
  const { file } = knowledge.requireTopic(id);
  if (fallback !== undefined) manifest.fallbackTopic = knowledge.requireTopic(fallback).id;
  if (manifest.fallbackTopic === id)
    throw new Refusal(
      'topic-fallback',
      `${id} is the fallback topic.`,
      'Choose a new fallback topic with --fallback.',
      {
        next: 'Another topic has to take its place first.',
        ways: fallbackWays(Object.keys(manifest.topicPaths), id),
      },
    );
  const others = (ids: readonly string[]) => ids.filter((each) => each !== id);
  for (const table of [manifest.topicPaths, manifest.topicDependencies, manifest.topicMetadata])
    Reflect.deleteProperty(table ?? {}, id);
  const edges = manifest.topicDependencies ?? {};
  for (const [from, on] of Object.entries(edges)) {
    if (on.includes(id) && others(on).length === 0) Reflect.deleteProperty(edges, from);
    else edges[from] = others(on);
  }

  const rules = manifest.taskToTopicRules ?? [];
  for (const rule of rules.filter(({ topics }) => topics.includes(id))) {
    rule.topics = others(rule.topics);
    if ('summary' in rule) summariseRoute(draft, rule);
  }
  const kept = rules.filter(({ topics }) => topics.length > 0);
  manifest.taskToTopicRules &&= kept;
  const inUse = [...Object.values(manifest.topicPaths), ...kept.map((rule) => rule.matcherPath)];
  // A file elsewhere in the repository was only pointed at, and is not ours to delete.
  const deleted = [file?.path ?? [], rules.map((rule) => cleanPath(rule.matcherPath))]
    .flat()
    .filter((path) => !inUse.map(cleanPath).includes(path))
    .filter((path) => path.startsWith(`${TOPICS}/`) || path.startsWith(`${MATCHERS}/`));
  for (const path of deleted) draft.set(path, null);

  removeIndexRows(draft, id);
  for (const { path } of knowledge.documents) {
    const document = draft.file(path);
    if (!document?.isReadable) continue;
    const unlinked = citationsOf(knowledge, document).flatMap(({ inline, path: target }) =>
      inline && deleted.includes(target) ? [replace(inline, inline.label)] : [],
    );
    const dependsOn = topicFields(document).dependsOn.map(({ text }) => text);
    const text = applyEdits(document.text, unlinked);
    if (dependsOn.includes(id))
      reviseTopic(draft, document, text, { dependsOn: others(dependsOn) });
    else if (unlinked.length > 0 && path.startsWith(`${TOPICS}/`))
      reviseTopic(draft, document, text);
    else if (unlinked.length > 0) draft.set(path, text);
  }
}
