import { once } from '../../base/memo';
import { appendElement, locateValue, treeOf } from '../../formats/json';
import { dependencyKey, taskEdges } from '../../specs/dependencies';
import type { Rule } from '../engine/rule';

export const requiresMismatch: Rule = {
  id: 'requires-mismatch',
  severity: 'warning',
  summary: '`requires:` names a task that the sidecar lacks.',
  *check({ spec }) {
    for (const task of spec.tasks) {
      const { sidecar } = task;
      if (!sidecar || !task.record) continue;
      const edges = taskEdges(task);
      const key = dependencyKey(task);
      const listed = once(
        () => new Set(edges.flatMap(({ origin, target }) => (origin === 'sidecar' ? target : []))),
      );
      for (const edge of edges) {
        const { origin, target } = edge;
        if (!target || origin === 'sidecar' || listed().has(target)) continue;
        yield {
          file: edge.file,
          span: edge.span(),
          message: `flowctl reads dependencies only from the sidecar, and would start this task before ${target.id}. Add it to "${key}" there.`,
          related: [
            {
              file: sidecar,
              span: locateValue(sidecar.text, [key], sidecar.derive(treeOf)),
              message: "The sidecar's dependencies",
            },
          ],
          fixes: () => [
            {
              title: `Add ${target.id} to the sidecar`,
              safe: target !== task,
              changes: [
                sidecar.edit(appendElement(sidecar.text, key, target.id, sidecar.derive(treeOf))),
              ],
            },
          ],
        };
      }
    }
  },
};
