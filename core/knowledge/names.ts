import { spanAt } from '../base/text';
import { locateValue } from '../formats/json';
import type { Place } from '../workspace/source-file';
import { indexRowsOf } from './edits/index-table';
import { INDEX_FILE, type Knowledge } from './knowledge';
import { readMatcherFile, type Name } from './manifest';
import { topicFields } from './topic-file';

export type NameKind = 'topic' | 'matcher';

/** Every place that spells the id of a topic or a matcher. */
export const namesOf = (knowledge: Knowledge): Readonly<Record<NameKind, readonly Name[]>> =>
  knowledge.derive(findNames);

function findNames(knowledge: Knowledge) {
  const { manifest } = knowledge;
  const index = knowledge.file(INDEX_FILE);
  const own = [...knowledge.topics.values()].flatMap(
    ({ file }) => (file && topicFields(file).id) ?? [],
  );
  const matchers = new Set(manifest.routes.flatMap((route) => knowledge.matcherOf(route) ?? []));
  return {
    topic: [
      ...manifest.topics.map(({ id }) => id),
      ...topicReferences(knowledge),
      ...own,
      ...(index ? indexRowsOf(index).map(({ id }) => id) : []),
    ],
    matcher: [
      ...manifest.routes.flatMap(({ matcherId }) => matcherId ?? []),
      ...[...matchers].flatMap((file) => {
        const text = readMatcherFile(file).raw?.id;
        return typeof text === 'string'
          ? [{ file, text, span: locateValue(file.text, ['id']) }]
          : [];
      }),
    ],
  };
}

/** The places that need a topic to be registered. */
export function topicReferences({ manifest, topics }: Knowledge): Name[] {
  const files = new Set(
    [...topics.values()].flatMap(({ file }) => (file?.isReadable ? [file] : [])),
  );
  return [
    ...(manifest.fallback?.text ? [manifest.fallback] : []),
    ...manifest.dependencies.flatMap(({ id, on }) => [id, ...on]),
    ...manifest.described,
    ...manifest.routes.flatMap((route) => route.topics),
    ...[...files].flatMap((file) => topicFields(file).dependsOn),
  ];
}

/** The topic's or the matcher's own file, else its entry in the manifest. */
export function findHome(knowledge: Knowledge, kind: NameKind, id: string): Place | undefined {
  const topic = knowledge.topics.get(id);
  const route = knowledge.manifest.routes.find(({ matcherId }) => matcherId?.text === id);
  const file = kind === 'topic' ? topic?.file : route && knowledge.matcherOf(route);
  if (!file) return kind === 'topic' ? topic?.key : undefined;
  const own = namesOf(knowledge)[kind].find((name) => name.file === file && name.text === id);
  return own ?? { file, span: spanAt(0, 0) };
}
