import { coverageOf } from '../specs/coverage';
import { nextListedTask } from '../specs/listed-tasks';
import type { Spec } from '../specs/project';
import { isDone } from '../specs/status';
import { proofOf, type ProofFacts } from '../trace/proof/proof';
import { criterionNode, tallyOf } from './criteria';
import { facts, type Node } from './node';
import { listedTaskNodes } from './tasks';

/** Beneath a spec that keeps no records: its tasks, and then its criteria, which may be many. */
export const listedParts = (spec: Spec, proof?: ProofFacts): Node[] => [
  ...tasksRow(spec),
  criteriaRow(spec, proof),
];

function tasksRow(spec: Spec): Node[] {
  const { tasks } = spec;
  const row = { key: 'Tasks', label: 'Tasks', icon: 'tasklist' };
  if (tasks.length === 0) return spec.isOpen ? [{ ...row, description: 'none yet' }] : [];
  return [
    {
      ...row,
      description: `${tasks.filter(isDone).length} of ${tasks.length} done`,
      expanded: true,
      children: () => listedTaskNodes(spec, spec.isOpen ? nextListedTask(spec) : undefined),
    },
  ];
}

function criteriaRow(spec: Spec, known: ProofFacts | undefined): Node {
  const all = coverageOf(spec).map((each) => ({
    each,
    proof: proofOf(spec, each.criterion, known),
  }));
  const done = all.filter(({ each }) => each.state === 'done').length;
  const count = spec.supports('coverage') ? `${done} of ${all.length} done` : String(all.length);
  const row = { key: 'Criteria', label: 'Criteria', icon: 'checklist' };
  if (all.length === 0) return { ...row, description: 'none found' };
  return {
    ...row,
    description: facts(count, tallyOf(all.map(({ proof }) => proof))),
    expanded: spec.tasks.length === 0,
    children: () => all.map(({ each, proof }) => criterionNode(spec, each, proof)),
  };
}
