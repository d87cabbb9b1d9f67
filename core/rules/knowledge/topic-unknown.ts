import { maxBy } from '../../base/collections';
import { quote } from '../../base/prose';
import type { Knowledge } from '../../knowledge/knowledge';
import { topicReferences } from '../../knowledge/names';
import { similarity } from '../../specs/similarity';
import { deferredFix, removeName, replaceName, withManifest } from './knowledge-fixes';
import type { Rule } from '../engine/rule';

export const topicUnknown: Rule = {
  id: 'topic-unknown',
  severity: 'error',
  summary: 'A route, a dependency or the fallback names a topic that is not registered.',
  ...withManifest(function* (knowledge) {
    for (const name of topicReferences(knowledge)) {
      if (knowledge.topics.has(name.text)) continue;
      const nearest = findNearest(knowledge, name.text);
      yield {
        ...name,
        message: `No topic is named ${quote(name.text)}. ${nearest ? `Did you mean ${nearest}?` : 'Register it in "topicPaths", or remove this.'}`,
        fixes: () => [
          ...(nearest
            ? [replaceName(name, nearest, nearest.toLowerCase() === name.text.trim().toLowerCase())]
            : []),
          deferredFix(`Remove ${name.text}`, false, () => removeName(name)),
        ],
      };
    }
  }),
};

function findNearest(knowledge: Knowledge, typed: string): string | undefined {
  const wanted = pairsOf(typed);
  const best = maxBy(knowledge.derive(spellings), ({ pairs }) => similarity(wanted, pairs));
  return best && similarity(wanted, best.pairs) >= 0.5 ? best.id : undefined;
}

const spellings = ({ topics }: Knowledge) =>
  [...topics.keys()].map((id) => ({ id, pairs: pairsOf(id) }));

function pairsOf(id: string): Set<string> {
  const text = id.slice(0, 200).toLowerCase();
  return new Set(Array.from(text, (_, at) => text.slice(at, at + 2)));
}
