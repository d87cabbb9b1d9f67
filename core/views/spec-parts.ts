import { isAbout, type Gap } from '../evidence/established/gap';
import type { RunReport } from '../runs/report';
import { coverageOf, type Coverage } from '../specs/coverage';
import { unnumberedOf } from '../specs/criteria/unnumbered';
import { childrenOf, isGoal } from '../specs/goals';
import type { Spec, Task } from '../specs/project';
import { isDone } from '../specs/status';
import { proofOf, type ProofFacts } from '../trace/proof/proof';
import { criterionNode, tallyOf, unnumberedNode } from './criteria';
import { withGaps } from './gaps';
import { handoverNode } from './handovers';
import { facts, type Node } from './node';
import { taskNode } from './tasks';

/** What stands beneath a spec that keeps records. */
export function partsOf(
  spec: Spec,
  next: Task | undefined,
  runs: readonly RunReport[],
  gaps: readonly Gap[],
  proof: ProofFacts | undefined,
  childNode: (child: Spec) => Node,
): Node[] {
  const coverage = coverageOf(spec);
  const against = (each: Coverage) => gaps.filter((gap) => isAbout(gap, each));
  const prove = ({ criterion }: Coverage) => proofOf(spec, criterion, proof);
  const rows = () =>
    coverage.map((each) => withGaps(criterionNode(spec, each, prove(each)), against(each)));
  const gapsOf = ({ id }: Task) => gaps.filter(({ task }) => task === id);
  const live = coverage.filter(({ state }) => state !== 'retired');
  const group = (
    label: string,
    icon: string,
    done: number,
    all: number,
    children: () => Node[],
  ): Node => ({
    key: label,
    label,
    icon,
    description: all > 0 ? `${done} of ${all} done` : 'none yet',
    context: spec.done ? undefined : label.toLowerCase(),
    subject: { root: spec.project.root, spec: spec.id },
    expanded: true,
    children: all > 0 ? children : undefined,
  });
  const unnumbered = unnumberedOf(spec.body);
  const criteria = group(
    'Criteria',
    'checklist',
    live.filter((each) => each.state === 'done' && against(each).length === 0).length,
    live.length,
    rows,
  );
  const criteriaRow = {
    ...criteria,
    description: facts(
      (live.length > 0 || unnumbered.length === 0) && criteria.description,
      tallyOf(live.map(prove)),
      unnumbered.length > 0 && `${unnumbered.length} unnumbered`,
    ),
    ...(unnumbered.length > 0 && {
      children: () => [
        ...rows(),
        ...unnumbered.map((each, index) => unnumberedNode(spec, each, index)),
      ],
    }),
  };
  if (isGoal(spec)) {
    const children = childrenOf(spec);
    const childRows = () => children.map(childNode);
    const closed = children.filter(({ done }) => done).length;
    return [
      criteriaRow,
      group('Children', 'type-hierarchy-sub', closed, children.length, childRows),
    ];
  }
  return [
    handoverNode(spec, gaps),
    criteriaRow,
    group(
      'Tasks',
      'tasklist',
      spec.tasks.filter((task) => isDone(task) && gapsOf(task).length === 0).length,
      spec.tasks.length,
      () =>
        spec.tasks.map((task) =>
          withGaps(
            taskNode(
              task,
              task === next,
              runs.find((run) => run.task === task.id),
            ),
            gapsOf(task),
          ),
        ),
    ),
  ];
}
