import { replace } from '../../base/edits';
import { quote } from '../../base/prose';
import type { Edge } from '../../specs/project';
import { findSpec, findTask } from '../../specs/resolve';
import type { Report, Rule } from '../engine/rule';

export const dependencyUnknown: Rule = {
  id: 'dependency-unknown',
  severity: 'error',
  summary: 'A spec or task depends on one that does not exist.',
  needs: 'nothing',
  *check({ spec }) {
    const { project } = spec;
    for (const edge of spec.edges) {
      if (!edge.target) yield report(edge, 'spec', findSpec(project, edge.written)?.id);
    }
    for (const edge of spec.tasks.flatMap(({ edges }) => edges)) {
      if (edge.target) continue;
      const meant = spec.supports('records') ? findTask(project, edge.written, spec) : undefined;
      yield report(edge, 'task', meant?.id);
    }
  },
};

function report(edge: Edge<unknown>, kind: string, fullId: string | undefined): Report {
  const { file, written } = edge;
  const span = edge.span();
  return {
    file,
    span,
    message: fullId
      ? `A sidecar needs the full id: flowctl would wait for ${quote(written)} forever. Write ${fullId}.`
      : `No ${kind} is named ${quote(written)}, so this dependency can never be met. Correct the id, or remove it.`,
    fixes: () => [
      ...(fullId
        ? [
            {
              title: `Change to ${fullId}`,
              safe: true,
              changes: [file.edit([replace(span, fullId)])],
            },
          ]
        : []),
      { title: 'Remove this dependency', safe: false, changes: [edge.removal()] },
    ],
  };
}
