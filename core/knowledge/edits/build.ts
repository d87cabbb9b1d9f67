import { isDeepStrictEqual } from 'node:util';
import { unique } from '../../base/collections';
import type { SourceFile } from '../../workspace/source-file';
import { CONFIDENCES, KINDS, type ManifestData, type Name } from '../manifest';
import { TOPIC_ID, topicFields, withFields } from '../topic-file';
import type { Draft } from './draft';

const among = <T extends string>(known: readonly T[], name: Name | undefined) =>
  known.find((each) => each === name?.text);

const entryOf = <T>(table: Record<string, T> | undefined, id: string) =>
  table && Object.hasOwn(table, id) ? table[id] : undefined;

/** Each field of a topic's frontmatter that the manifest has otherwise. What only the manifest says is no drift. */
export function findManifestDrift(manifest: ManifestData, id: string, file: SourceFile) {
  const { primary, confidence, tags, dependsOn } = topicFields(file);
  const metadata = entryOf(manifest.topicMetadata, id);
  const dependencies = entryOf(manifest.topicDependencies, id);
  const isDescribed = metadata !== undefined || among(KINDS, primary) !== undefined;
  const scalar = (known: readonly string[], name: Name | undefined) =>
    name && isDescribed && among(known, name) ? [name] : [];
  return [
    { field: 'primary', names: scalar(KINDS, primary), listed: [metadata?.primary ?? []].flat() },
    {
      field: 'confidence',
      names: scalar(CONFIDENCES, confidence),
      listed: [metadata?.confidence ?? []].flat(),
    },
    {
      field: 'tags',
      names: isDescribed ? tags.filter((tag) => among(KINDS, tag)) : [],
      listed: (metadata?.tags ?? []).toSorted(),
    },
    { field: 'dependsOn', names: dependsOn, listed: dependencies ?? [] },
  ].filter(({ field, names, listed }) => {
    const declared = unique(names.map(({ text }) => text));
    const kept = declared.filter((tag) => tag !== (primary?.text ?? metadata?.primary)).sort();
    return names.length > 0 && !isDeepStrictEqual(field === 'tags' ? kept : declared, listed);
  });
}

/** Copies a topic's frontmatter into the manifest. */
export function copyToManifest(draft: Draft, id: string): void {
  const { manifest } = draft;
  const file = draft.topicFile(id);
  if (!file?.isReadable) return;
  const rules = manifest.taskToTopicRules ?? [];
  // Routes had no summary in Flow2Spec 3.4, and a manifest of that time gains none from a build.
  if (rules.some((rule) => 'summary' in rule))
    for (const rule of rules) if (rule.topics.includes(id)) summariseRoute(draft, rule);
  const fields = topicFields(file);
  const drift = findManifestDrift(manifest, id, file).map(({ field }) => field);
  if (drift.includes('dependsOn'))
    (manifest.topicDependencies ??= {})[id] = unique(fields.dependsOn.map(({ text }) => text));
  const known = entryOf(manifest.topicMetadata, id);
  const primary = among(KINDS, fields.primary) ?? known?.primary;
  if (!primary || drift.every((field) => field === 'dependsOn')) return;
  const own = fields.tags.flatMap((tag) => among(KINDS, tag) ?? []);
  const tags = unique(own.length > 0 ? own : (known?.tags ?? [])).filter((tag) => tag !== primary);
  (manifest.topicMetadata ??= {})[id] = {
    ...known,
    primary,
    confidence: among(CONFIDENCES, fields.confidence) ?? known?.confidence ?? 'inferred',
    tags: tags.length > 0 ? tags : undefined,
  };
}

/** Flow2Spec's tool reports drift unless a route's summary is its topics', joined by this very mark. */
export function summariseRoute(draft: Draft, rule: { topics: string[]; summary?: unknown }): void {
  const summaries = rule.topics.flatMap((id) => {
    const file = draft.topicFile(id);
    return (file && topicFields(file).ownSummary) || [];
  });
  if (summaries.length > 0) rule.summary = summaries.join('；');
}

/** Adds the fields that a topic lacks, from the manifest. No field that it has is touched. */
export function fillFrontmatter(draft: Draft, id: string): void {
  const file = draft.topicFile(id);
  if (!file?.isReadable) return;
  const has = topicFields(file);
  const metadata = entryOf(draft.manifest.topicMetadata, id);
  const lacking = (said: readonly Name[], listed: string[] = []) =>
    said.length === 0 && listed.length > 0 ? listed : undefined;
  draft.set(
    file.path,
    withFields(file.text, {
      id: has.id ? undefined : id,
      revision: has.revision ? undefined : 0,
      summary: /^summary[ \t]*:/m.test(file.text) ? undefined : has.summary || id,
      dependsOn: lacking(has.dependsOn, entryOf(draft.manifest.topicDependencies, id)),
      primary: has.primary ? undefined : metadata?.primary,
      confidence: has.confidence ? undefined : metadata?.confidence,
      tags: lacking(has.tags, metadata?.tags),
    }),
  );
}

/** The id that an unregistered file would get, if it has a usable one. */
export function findOwnId(file: SourceFile): string | undefined {
  const id = topicFields(file).id?.text ?? file.path.replace(/^.*\/|\.md$/g, '');
  return TOPIC_ID.test(id) ? id : undefined;
}
