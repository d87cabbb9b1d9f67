import * as z from 'zod';
import { matchLineEndings } from '../../base/edits';
import { Refusal } from '../../base/errors';
import { excerpt } from '../../base/prose';
import { parseJsonRecord } from '../../formats/json';
import { findCycle } from '../cycles';
import { CONFIDENCES, KINDS } from '../manifest';
import { revisionOf } from '../topic-file';
import { copyToManifest } from './build';
import type { Draft } from './draft';
import { createRoute, createTopic, reviseTopic } from './topic-plans';

const content = z.string().regex(/\S/, 'it is empty');
const words = z.array(z.string());
const frontmatter = z
  .object({
    primary: z.enum(KINDS).optional(),
    confidence: z.enum(CONFIDENCES).optional(),
    tags: z.array(z.enum(KINDS)).optional(),
    dependsOn: words.optional(),
  })
  .catchall(z.union([z.string(), z.number(), z.boolean(), words]))
  .refine(
    (fields) => Object.keys(fields).every((key) => /^[\w-]+$/.test(key)),
    'a key is not a word',
  );
const common = { targetTopic: z.string(), summary: z.string().optional() };

const changeSchema = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['appendBody', 'replaceBody']), ...common, content }),
  z.object({ type: z.literal('updateFrontmatter'), ...common, frontmatter }),
  z.object({
    type: z.literal('createTopic'),
    ...common,
    content,
    frontmatter: frontmatter.optional(),
    matcher: z
      .object({
        id: z.string().optional(),
        includeAny: words.default([]),
        includeAll: words.optional(),
        excludeAny: words.optional(),
        excludeAll: words.optional(),
      })
      .optional(),
    taskRule: z
      .object({ task: content, matcherId: z.string().optional(), topics: words.min(1).optional() })
      .optional(),
  }),
]);

const deltaSchema = z.object({
  baseRevisions: z.record(z.string(), z.int().min(0)).default({}),
  changes: z.array(changeSchema).min(1, 'it contains no changes'),
});

export type Delta = z.infer<typeof deltaSchema>;
type Change = Delta['changes'][number];

export function requireDelta(text: string): Delta {
  const { value, problems } = parseJsonRecord(text, deltaSchema);
  if (value && problems.length === 0) return value;
  throw new Refusal(
    'delta-invalid',
    `The delta cannot be read: ${problems.map(({ message }) => message).join('; ')}.`,
    'Fix it, then try again.',
  );
}

const VERBS = {
  appendBody: 'Add to',
  replaceBody: 'Rewrite',
  updateFrontmatter: 'Change the frontmatter of',
  createTopic: 'Create',
};

export const outlineOf = ({ changes }: Delta): string[] =>
  changes.map(
    ({ type, targetTopic, summary }) =>
      `${VERBS[type]} ${excerpt(targetTopic)}${summary ? `: ${excerpt(summary, 200)}` : ''}`,
  );

/** Makes the changes in the draft, and returns the conflicts. With any, the draft must be dropped. */
export function applyDelta(draft: Draft, delta: Delta): string[] {
  const conflicts = findStale(draft, delta);
  for (const change of delta.changes) {
    try {
      applyChange(draft, change);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      conflicts.push(error.reason);
    }
  }
  const edges = new Map(Object.entries(draft.manifest.topicDependencies ?? {}));
  for (const change of delta.changes) {
    const id = change.targetTopic;
    const dependsOn = ('frontmatter' in change && change.frontmatter?.dependsOn) || [];
    const routed = (change.type === 'createTopic' && change.taskRule?.topics) || [];
    for (const other of [...dependsOn, ...routed].filter((each) => !draft.hasTopic(each)))
      conflicts.push(`${id} names ${other}, which is not a topic.`);
    const cycle = dependsOn.length > 0 && findCycle(id, (from) => edges.get(from) ?? []);
    if (cycle)
      conflicts.push(`This would create a dependency cycle: ${[...cycle, id].join(' → ')}.`);
  }
  return [...new Set(conflicts)];
}

/** A topic without a base revision is a conflict too, or two such deltas would both apply. */
function findStale(draft: Draft, { baseRevisions, changes }: Delta): string[] {
  const bases = new Map(Object.entries(baseRevisions));
  const edited = changes
    .filter(({ type }) => type !== 'createTopic')
    .map((each) => each.targetTopic);
  return [...bases.keys(), ...edited].flatMap((id) => {
    const file = draft.topicFile(id);
    const [base, now] = [bases.get(id), file && revisionOf(file)];
    if (now === undefined || base === now) return [];
    return base === undefined
      ? `"baseRevisions" is missing ${id}, which is at revision ${now}.`
      : `${id} is at revision ${now}, but the delta was written for ${base}.`;
  });
}

function applyChange(draft: Draft, change: Change): void {
  const id = change.targetTopic;
  if (change.type === 'createTopic') {
    const { taskRule, matcher, summary } = change;
    createTopic(draft, id, change.content, { summary, ...change.frontmatter });
    if (taskRule && !matcher)
      throw new Refusal('delta-invalid', `The route of ${id} has no matcher.`, 'Add one.');
    const task = taskRule?.task ?? id;
    const matcherId = matcher?.id ?? taskRule?.matcherId ?? `m-${task}`;
    if (matcher) createRoute(draft, task, taskRule?.topics ?? [id], { ...matcher, id: matcherId });
    return;
  }
  const file = draft.topicFile(id);
  if (!file) throw new Refusal('topic-unknown', `The topic ${id} does not exist.`, 'Create it.');
  if (change.type === 'updateFrontmatter') {
    reviseTopic(draft, file, file.text, { ...change.frontmatter, id: undefined });
    // An empty list in a topic removes no edge by itself, but a delta that sets one means it.
    if (change.frontmatter.dependsOn?.length === 0)
      Reflect.deleteProperty(draft.manifest.topicDependencies ?? {}, id);
    return copyToManifest(draft, id);
  }
  const appends = change.type === 'appendBody';
  const kept = appends
    ? file.text.trimEnd()
    : file.text.slice(0, file.outline.frontmatter?.end ?? 0);
  const gap = kept === '' ? '' : appends ? '\n\n' : '\n';
  reviseTopic(draft, file, kept + matchLineEndings(file.text, `${gap}${change.content.trim()}\n`));
}
