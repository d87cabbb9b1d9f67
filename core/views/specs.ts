import { counted, excerpt } from '../base/prose';
import { gapsOnDisplay } from '../evidence/established/established';
import type { Facts } from '../evidence/established/facts';
import { isAbout, type Gap } from '../evidence/established/gap';
import type { RunReport } from '../runs/report';
import { specsFound } from '../search/search';
import { awaitsApproval } from '../specs/approval';
import { coverageOf, type Coverage } from '../specs/coverage';
import { unnumberedOf } from '../specs/criteria/unnumbered';
import { childrenOf, isGoal } from '../specs/goals';
import { handleOf } from '../specs/ids';
import { CURRENT, type Project, type Spec, type Task } from '../specs/project';
import { waitingIn } from '../specs/questions/waiting';
import { specBlockers } from '../specs/readiness';
import { describeSpecStatus, isDone } from '../specs/status';
import { candidatesOf, describeEmptySpec, findNextStep, type NextStep } from '../steps/next';
import { proofOf, type ProofFacts } from '../trace/proof/proof';
import { linkStatusOf } from '../trackers/link-status';
import { criterionNode, tallyOf, unnumberedNode } from './criteria';
import { withGaps } from './gaps';
import { handoverNode } from './handovers';
import { listedSpecNode } from './listed-spec';
import { facts, topOf, type Node } from './node';
import type { Filter } from './row';
import { taskNode } from './tasks';

/** Open specs, with the closed ones folded away. A search shows both, best first. */
export function specsView(
  project: Project,
  actor: string | undefined,
  runs: readonly RunReport[],
  filter: Filter = {},
  evidence?: Facts,
  proof = evidence?.proof,
): Node[] {
  const next = findNextStep(candidatesOf(project.specs), { actor });
  const sought = filter.search?.trim();
  const found = sought && specsFound(project, sought);
  const shown = (found || project.specs).filter((spec) => isShown(spec, filter));
  const nodes = (specs: readonly Spec[]) =>
    specs.map((spec) => {
      const gaps = gapsOnDisplay(spec, evidence);
      return withGaps(specNode(spec, next, runs, gaps, proof), gaps);
    });
  const isCurrent = (spec: Spec) => spec.status === CURRENT && !spec.supports('records');
  const open = shown.filter((spec) => !spec.done && !isCurrent(spec));
  const rows = nodes(found ? shown : open).map((node) =>
    open.length === 1 && node.key === open[0]?.id ? { ...node, expanded: true } : node,
  );
  const closed = shown.filter(({ done }) => done).reverse();
  if (found) return rows;
  const fold = (key: string, label: string, icon: string, specs: readonly Spec[]): Node[] =>
    specs.length > 0
      ? [
          {
            key,
            label,
            description: counted(specs.length, 'spec'),
            icon,
            children: () => nodes(specs),
          },
        ]
      : [];
  return [
    ...rows,
    ...fold('current specs', 'Current', 'library', shown.filter(isCurrent)),
    ...fold('closed', 'Closed', 'archive', closed),
  ];
}

function isShown(spec: Spec, { show = 'all' }: Filter): boolean {
  const has = (status: string) => spec.tasks.some((task) => task.progress.status === status);
  const passes = {
    open: () => true,
    ready: () => spec.ready,
    active: () => has('in_progress'),
    blocked: () => has('blocked') || specBlockers(spec).length > 0 || waitingIn(spec).length > 0,
  };
  return show === 'all' || (!spec.done && passes[show]());
}

const LINK_STATES = {
  conflict: ' has a conflict',
  failed: ' failed to sync',
  changed: ' is behind',
  stale: ' is stale',
  synced: '',
};

export function specNode(
  spec: Spec,
  next?: NextStep,
  runs: readonly RunReport[] = [],
  gaps: readonly Gap[] = [],
  proof?: ProofFacts,
): Node {
  if (!spec.supports('records')) return listedSpecNode(spec, next, proof);
  const { id, tasks, done, broken } = spec;
  const children = childrenOf(spec);
  const blockers = done
    ? []
    : specBlockers(spec).filter((id) => !children.some((child) => child.id === id));
  const parked = waitingIn(spec).length > 0;
  const ready = spec.isOpen && spec.ready;
  const link = linkStatusOf(spec, Date.now());
  const state = facts(
    broken && 'its sidecar cannot be read',
    (spec.retired ?? (!done && !spec.isOpen)) && describeSpecStatus(spec),
    isGoal(spec) && 'goal',
    children.length > 0 && `${children.filter((child) => child.done).length}/${children.length}`,
    ready && 'ready',
    parked && 'parked',
    !done && awaitsApproval(spec) && !isGoal(spec) && 'not approved',
    next?.spec === spec && !next.task && `next: ${describeEmptySpec(spec)}`,
    blockers.length > 0 && `waits for ${blockers.map(handleOf).join(', ')}`,
    tasks.length > 0 && `${tasks.filter(isDone).length}/${tasks.length}`,
    link && `${excerpt(link.identifier ?? 'no issue')}${LINK_STATES[link.state]}`,
  );
  const [icon, tone] = broken
    ? (['error', 'bad'] as const)
    : done
      ? ([spec.retired ? 'circle-slash' : 'pass', 'muted'] as const)
      : parked
        ? (['question', 'warning'] as const)
        : next?.spec === spec
          ? (['arrow-circle-right', 'active'] as const)
          : ([isGoal(spec) ? 'target' : 'book', undefined] as const);
  return {
    key: id,
    label: `${handleOf(id)} ${excerpt(spec.title, 120)}`,
    description: state,
    tooltip: [
      id,
      spec.title,
      state,
      link?.lastSyncedAt && `Last synced ${link.lastSyncedAt}`,
      link?.failure,
      ...(link?.conflicts ?? []).map(({ text }) => text),
    ]
      .filter(Boolean)
      .join('\n'),
    icon,
    tone,
    context: `spec ${spec.isOpen ? 'open' : done ? 'closed' : 'other'}${ready ? ' ready' : ''}${spec.isOpen && tasks.length === 0 && !isGoal(spec) ? ' unplanned' : ''}${link?.identifier ? ' linked' : ''}`,
    subject: { root: spec.project.root, spec: id },
    place: topOf(spec),
    expanded: next?.spec === spec,
    children: () => partsOf(spec, next?.task, runs, gaps, proof),
  };
}

function partsOf(
  spec: Spec,
  next: Task | undefined,
  runs: readonly RunReport[],
  gaps: readonly Gap[],
  proof: ProofFacts | undefined,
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
    // A child has its own row for its parts, and two goals may list each other.
    const childRows = () => children.map((child) => ({ ...specNode(child), children: undefined }));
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
