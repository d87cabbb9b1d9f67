import type { JSONPath, Node } from 'jsonc-parser';
import * as z from 'zod';
import { spanAt } from '../base/text';
import { findTree, type JsonProblem } from '../formats/json';
import { recordReader } from '../workspace/records';
import type { Place, SourceFile } from '../workspace/source-file';

export const KINDS = ['feature', 'module', 'config', 'policy'] as const;
export const CONFIDENCES = ['manual', 'inferred'] as const;

const filled = z.string().regex(/\S/, 'it is empty');

const manifestSchema = z.lazy(() =>
  z.looseObject({
    fallbackTopic: z.string().nullish(),
    topicPaths: z.record(z.string(), filled),
    topicDependencies: z.record(z.string(), z.array(z.string())).optional(),
    topicMetadata: z
      .record(
        z.string(),
        z
          .looseObject({
            primary: z.enum(KINDS),
            confidence: z.enum(CONFIDENCES),
            tags: z.array(z.enum(KINDS)).optional(),
          })
          .refine(({ primary, tags = [] }) => new Set([primary, ...tags]).size > tags.length, {
            error: 'a tag repeats another, or the primary',
            path: ['tags'],
          }),
      )
      .optional(),
    taskToTopicRules: z
      .array(
        z.looseObject({
          task: filled,
          matcherId: filled,
          matcherPath: filled,
          topics: z.array(z.string()).min(1, 'it names no topic'),
        }),
      )
      .optional(),
  }),
);

export type ManifestData = z.infer<typeof manifestSchema>;
export const readManifestFile = recordReader(manifestSchema);

/** A string in a file. The span leaves out its quotes. */
export interface Name extends Place {
  readonly text: string;
  /** Where it is in a JSON file. */
  readonly at?: JSONPath;
}

export interface Route {
  readonly task: string;
  readonly matcherId: Name | undefined;
  readonly matcherPath: Name | undefined;
  readonly topics: readonly Name[];
}

/** As much as can be read, with positions, even while the JSON is half typed. */
export interface Manifest {
  readonly problems: readonly JsonProblem[];
  /** It is JSON with a table of topics, so what it lacks is really absent. */
  readonly readable: boolean;
  readonly fallback: Name | undefined;
  readonly topics: readonly { readonly id: Name; readonly path: Name | undefined }[];
  readonly dependencies: readonly { readonly id: Name; readonly on: readonly Name[] }[];
  readonly described: readonly Name[];
  readonly routes: readonly Route[];
}

export function parseManifest(file: SourceFile): Manifest {
  const { raw, problems } = readManifestFile(file);
  const name = (node: Node | undefined, at: JSONPath): Name | undefined =>
    node?.type === 'string'
      ? { file, span: spanAt(node.offset + 1, node.length - 2), text: String(node.value), at }
      : undefined;
  const names = (node: Node | undefined, at: JSONPath) =>
    elementsOf(node).flatMap((element, index) => name(element, [...at, index]) ?? []);
  const tree = findTree(file.text);
  const table = (key: string) =>
    propertiesOf(valueOf(tree, key)).flatMap(([keyNode, value]) => {
      const at = [key, String(keyNode?.value)];
      const id = name(keyNode, at);
      return id ? [{ id, value, at }] : [];
    });
  return {
    problems,
    readable: raw !== undefined && valueOf(tree, 'topicPaths')?.type === 'object',
    fallback: name(valueOf(tree, 'fallbackTopic'), ['fallbackTopic']),
    topics: table('topicPaths').map(({ id, value, at }) => ({ id, path: name(value, at) })),
    dependencies: table('topicDependencies').map(({ id, value, at }) => ({
      id,
      on: names(value, at),
    })),
    described: table('topicMetadata').map(({ id }) => id),
    routes: elementsOf(valueOf(tree, 'taskToTopicRules')).map((rule, index) => {
      const field = (key: string) => name(valueOf(rule, key), ['taskToTopicRules', index, key]);
      return {
        task: field('task')?.text ?? `route ${index + 1}`,
        matcherId: field('matcherId'),
        matcherPath: field('matcherPath'),
        topics: names(valueOf(rule, 'topics'), ['taskToTopicRules', index, 'topics']),
      };
    }),
  };
}

const elementsOf = (node: Node | undefined) => (node?.type === 'array' && node.children) || [];

const propertiesOf = (node: Node | undefined) =>
  node?.type === 'object' ? (node.children ?? []).map(({ children = [] }) => children) : [];

const valueOf = (node: Node | undefined, key: string) =>
  propertiesOf(node).findLast(([name]) => name?.value === key)?.[1];

const phrases = z.array(z.string());

const matcherSchema = z.lazy(() =>
  z.looseObject({
    id: z.string().optional(),
    includeAny: phrases,
    includeAll: phrases.optional(),
    excludeAny: phrases.optional(),
    excludeAll: phrases.optional(),
  }),
);

export type Matcher = z.infer<typeof matcherSchema>;
export const readMatcherFile = recordReader(matcherSchema);
