import path from 'node:path';
import { counted, excerpt, listed } from '../base/prose';
import { loadFeatures } from '../knowledge/feature-map';
import { knowledgeOf, REQ_DOCS, STOCK_DOCS, type Knowledge } from '../knowledge/knowledge';
import { loadMemory } from '../knowledge/memory/memory';
import { revisionOf, topicFields } from '../knowledge/topic-file';
import { phrasesOf } from '../language/knowledge-names';
import type { Project } from '../specs/project';
import { MEMORY } from '../workspace/layout';
import { facts, type Node } from './node';

/** Only the groups that have something in them. */
export function knowledgeView(project: Project, now: number): Node[] {
  const knowledge = knowledgeOf(project);
  const documents = [STOCK_DOCS, REQ_DOCS].flatMap((folder) =>
    knowledge.filesIn(folder).map((file): Node => ({
      key: file.path,
      label: path.posix.parse(file.path).name,
      description: folder === REQ_DOCS ? 'for one delivery' : 'background',
      icon: 'file',
      place: { path: file.path, line: 1 },
    })),
  );
  const memory = loadMemory(project.root).map(({ id, title, category, status, track }): Node => ({
    key: id,
    label: excerpt(title, 200),
    description: facts(category, status !== 'active' && status),
    icon: track === 'bug' ? 'bug' : 'lightbulb',
    tone: status === 'active' ? undefined : 'muted',
    place: { path: `${MEMORY}/${id}.md`, line: 1 },
  }));
  const group = (label: string, icon: string, nodes: readonly Node[], note?: string): Node[] =>
    nodes.length > 0
      ? [
          {
            key: label,
            label,
            icon,
            description: facts(String(nodes.length), note),
            children: () => nodes,
          },
        ]
      : [];
  const { features } = loadFeatures(project.root);
  const newest = Math.max(...features.map(({ updatedAt }) => Date.parse(updatedAt ?? '') || 0));
  return [
    ...group('Topics', 'book', topicNodes(project)),
    ...group('Documents', 'files', documents),
    ...group('Memory', 'history', memory),
    ...group('Feature map', 'map', features.map(featureNode), ageOf(newest, now)),
  ].map((node, index) => ({ ...node, expanded: index === 0 }));
}

export function topicNodes(project: Project): Node[] {
  const knowledge = knowledgeOf(project);
  return [...knowledge.topics.keys()].map((id) => ({
    ...topicNode(knowledge, id),
    context: 'topic',
    subject: { root: project.root, topic: id },
  }));
}

function topicNode(knowledge: Knowledge, id: string): Node {
  const { file, key } = knowledge.topics.get(id) ?? {};
  const summary = file ? excerpt(topicFields(file).summary, 200) : 'its file is missing';
  const [dependencies, routes] = [knowledge.dependenciesOf(id), knowledge.routesTo(id)];
  const children = () => [
    ...dependencies.map(({ text }, index) => ({
      ...topicNode(knowledge, text),
      key: `after ${index}`,
      description: 'read first',
    })),
    ...routes.map((route, index): Node => {
      const matcher = knowledge.matcherOf(route);
      const phrases = listed(phrasesOf(knowledge, route), 12);
      return {
        key: `route ${index}`,
        label: route.task,
        description: excerpt(phrases, 200) || 'no phrase',
        tooltip: phrases,
        icon: 'arrow-right',
        place: matcher ? { path: matcher.path, line: 1 } : route.matcherPath,
      };
    }),
  ];
  return {
    key: id,
    label: id,
    description: facts(
      id === knowledge.manifest.fallback?.text && 'fallback',
      summary !== id && summary,
    ),
    tooltip: facts(summary, file && `revision ${revisionOf(file)}`),
    icon: file ? 'note' : 'error',
    tone: file ? undefined : 'bad',
    place: file ? { path: file.path, line: 1 } : key,
    children: dependencies.length + routes.length > 0 ? children : undefined,
  };
}

function featureNode(feature: ReturnType<typeof loadFeatures>['features'][number]): Node {
  const { featureId, title, kind, ownedFiles, path: file } = feature;
  return {
    key: file,
    label: excerpt(title ?? featureId, 200),
    description: facts(kind, counted(ownedFiles.length, 'file')),
    tooltip: listed(ownedFiles, 20),
    icon: 'symbol-module',
    place: { path: file, line: 1 },
  };
}

function ageOf(time: number, now: number): string {
  if (time <= 0) return 'age unknown';
  const days = Math.floor((now - time) / 86_400_000);
  return days < 1 ? 'mapped today' : `mapped ${counted(days, 'day')} ago`;
}
