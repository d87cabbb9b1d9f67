import { cycleFinder } from '../../base/graph';
import { chained } from '../../base/prose';
import { findCycle } from '../../knowledge/cycles';
import type { Name } from '../../knowledge/manifest';
import { topicFields } from '../../knowledge/topic-file';
import type { Rule } from '../engine/rule';
import { deferredFix, removeName, withManifest } from './knowledge-fixes';

/** Of one cycle. Each has a fix, which reads the whole manifest. */
const MAX_STEPS = 20;

export const topicCycle: Rule = {
  id: 'topic-cycle',
  severity: 'error',
  summary: 'Topics depend on each other.',
  ...withManifest(function* (knowledge) {
    const edgesOf = (id: string): Name[] => {
      const file = knowledge.topics.get(id)?.file;
      return [
        ...knowledge.dependenciesOf(id),
        ...(file?.isReadable ? topicFields(file).dependsOn : []),
      ];
    };
    const targetsOf = (id: string) => edgesOf(id).map(({ text }) => text);
    const closing = cycleFinder(targetsOf);
    // A topic that has been searched from is on no cycle that is still unreported.
    const searched = new Set<string>();
    for (const id of knowledge.topics.keys()) {
      const cycle = closing(id).some((last) => !searched.has(last))
        ? findCycle(id, (from) => (searched.has(from) ? [] : targetsOf(from)))
        : undefined;
      searched.add(id);
      const steps = (cycle ?? []).slice(0, MAX_STEPS).map((from, index) => {
        const to = cycle?.[index + 1] ?? id;
        return { from, to, edges: edgesOf(from).filter(({ text }) => text === to) };
      });
      const first = steps[0]?.edges[0];
      if (!cycle || !first) continue;
      yield {
        ...first,
        message: `These topics form a dependency cycle: ${chained([...cycle, id])}. Remove one dependency.`,
        fixes: () =>
          steps.map(({ from, to, edges }) =>
            deferredFix(`Remove the dependency of ${from} on ${to}`, false, () =>
              [...new Map(edges.map((edge) => [edge.file, edge])).values()].flatMap(removeName),
            ),
          ),
      };
    }
  }),
};
