import { once } from '../../base/memo';
import { dependencyListOf } from '../../dialects/flow/edges';
import type { Rule } from '../engine/rule';

export const requiresMismatch: Rule = {
  id: 'requires-mismatch',
  severity: 'warning',
  summary: '`requires:` names a task that the sidecar lacks.',
  *check({ spec }) {
    for (const task of spec.tasks) {
      const { sidecar } = task;
      if (!sidecar || task.broken) continue;
      const edges = task.edges;
      const listed = once(
        () => new Set(edges.flatMap(({ origin, target }) => (origin === 'sidecar' ? target : []))),
      );
      for (const edge of edges) {
        const { origin, target } = edge;
        if (!target || origin === 'sidecar' || listed().has(target)) continue;
        const list = dependencyListOf(task, sidecar);
        yield {
          file: edge.file,
          span: edge.span(),
          message: `flowctl reads dependencies only from the sidecar, and would start this task before ${target.id}. Add it to "${list.key}" there.`,
          related: [
            {
              file: sidecar,
              span: list.span,
              message: "The sidecar's dependencies",
            },
          ],
          fixes: () => [
            {
              title: `Add ${target.id} to the sidecar`,
              safe: target !== task,
              changes: [list.add(target.id)],
            },
          ],
        };
      }
    }
  },
};
