import { unique } from '../base/collections';
import { excerpt } from '../base/prose';
import { isContrary, type Gap } from '../evidence/established/gap';
import type { Waiting } from '../inbox/waiting';
import type { RunReport } from '../runs/report';
import { awaitsApproval } from '../specs/approval';
import { childrenOf, isGoal } from '../specs/goals';
import { handleOf } from '../specs/ids';
import type { Spec } from '../specs/project';
import { specBlockers } from '../specs/readiness';
import { describeSpecStatus, isDone, isFinished } from '../specs/status';
import { groupOf, type SpecGroup } from '../steps/group';
import { describeEmptySpec, type NextStep } from '../steps/next';
import type { ProofFacts } from '../trace/proof/proof';
import { linkStatusOf } from '../trackers/link-status';
import { withGaps } from './gaps';
import { listedParts } from './listed-spec';
import { WAITING_LOOKS, type Look } from './looks';
import { facts, topOf, type Node } from './node';
import { partsOf } from './spec-parts';

/** What a spec's row shows besides the spec. */
export interface Scene {
  /** Its project's inbox. */
  readonly waiting: readonly Waiting[];
  readonly next?: NextStep;
  readonly runs?: readonly RunReport[];
  readonly gaps?: readonly Gap[];
  readonly proof?: ProofFacts;
}

/** A spec of any format. Its icon, badge and progress say where it stands when its words are cut off. */
export function specNode(spec: Spec, scene: Scene): Node {
  const { id, title, done } = spec;
  const { waiting, next, gaps = [], proof } = scene;
  const group = groupOf(spec, waiting);
  const own = done ? [] : waiting.filter((item) => item.spec === id);
  const progress = progressOf(spec);
  const row = spec.supports('records')
    ? recordedRow(spec, group, progress, scene)
    : {
        label: excerpt(id, 120),
        description: facts(stateOf(group), spec.dialect.name, progress),
        context: 'spec listed',
        place: topOf({ body: spec.body ?? spec.files[0] }),
        children: () => listedParts(spec, proof),
      };
  const tooltip = [id, title !== id && title, row.description, !done && group.reason];
  const node: Node = {
    ...row,
    ...lookOf(spec, group, own[0], next?.spec === spec),
    key: id,
    tooltip: [...tooltip, 'tooltip' in row && row.tooltip].filter(Boolean).join('\n'),
    lead: done ? undefined : progress,
    badge:
      own.length > 0 ? String(Math.min(own.length, 99)) : gaps.some(isContrary) ? '!' : undefined,
    subject: { root: spec.project.root, spec: id },
    expanded: next?.spec === spec && next.task !== undefined,
  };
  return withGaps(node, gaps);
}

function progressOf(spec: Spec): string | undefined {
  const children = childrenOf(spec);
  const [done, all] =
    children.length > 0
      ? [children.filter((child) => child.done), children]
      : [spec.tasks.filter(isDone), spec.tasks];
  return all.length > 0 ? `${done.length}/${all.length}` : undefined;
}

/** The group's heading says all that these states do. */
const PLAIN_STATES = ['done', 'retired', 'current', 'working', 'begun', 'to start'];
const stateOf = ({ state }: SpecGroup) => !PLAIN_STATES.includes(state) && state;

function lookOf(spec: Spec, { name }: SpecGroup, need: Waiting | undefined, isNext: boolean): Look {
  if (spec.broken) return WAITING_LOOKS.unreadable;
  const icon = isGoal(spec) ? 'target' : undefined;
  switch (name) {
    case 'needs-you':
      if (need) return WAITING_LOOKS[need.kind];
      return icon ? { icon, tone: 'warning' } : WAITING_LOOKS.unreadable;
    case 'in-progress':
      return isFinished(spec)
        ? { icon: 'pass', tone: 'good' }
        : { icon: 'play-circle', tone: 'active' };
    case 'ready':
      return { icon: isNext ? 'arrow-circle-right' : 'circle-large-outline', tone: 'active' };
    case 'waiting':
      return { icon: icon ?? 'watch' };
    case 'draft':
      return { icon: icon ?? 'edit' };
    case 'current':
      return { icon: 'book' };
    case 'closed':
      return { icon: spec.retired ? 'circle-slash' : 'pass', tone: 'muted' };
  }
}

const LINK_STATES = {
  conflict: ' has a conflict',
  failed: ' failed to sync',
  changed: ' is behind',
  stale: ' is stale',
  synced: '',
};

function recordedRow(spec: Spec, group: SpecGroup, progress: string | undefined, scene: Scene) {
  const { id, tasks, done, broken } = spec;
  const { waiting, next, runs = [], gaps = [], proof } = scene;
  const children = childrenOf(spec);
  const blockers = done
    ? []
    : specBlockers(spec).filter((id) => !children.some((child) => child.id === id));
  const ready = spec.isOpen && spec.ready;
  const link = linkStatusOf(spec, Date.now());
  const step = next?.spec === spec && !next.task && `next: ${describeEmptySpec(spec)}`;
  const states = [
    broken ? 'its sidecar cannot be read' : group.name !== 'waiting' && !step && stateOf(group),
    (spec.retired ?? (!done && !spec.isOpen)) && describeSpecStatus(spec),
    isGoal(spec) && 'goal',
    ready && group.name !== 'ready' && group.name !== 'in-progress' && 'ready',
    !done && awaitsApproval(spec) && !isGoal(spec) && 'not approved',
    step,
    blockers.length > 0 && `waits for ${blockers.map(handleOf).join(', ')}`,
    progress,
    link && `${excerpt(link.identifier ?? 'no issue')}${LINK_STATES[link.state]}`,
  ];
  // A child has its own row for its parts, and two goals may list each other.
  const childNode = (child: Spec): Node => ({
    ...specNode(child, { waiting }),
    children: undefined,
  });
  return {
    label: `${handleOf(id)} ${excerpt(spec.title, 120)}`,
    description: facts(...unique(states)),
    tooltip: [
      link?.lastSyncedAt && `Last synced ${link.lastSyncedAt}`,
      link?.failure,
      ...(link?.conflicts ?? []).map(({ text }) => text).filter((text) => text !== group.reason),
    ]
      .filter(Boolean)
      .join('\n'),
    context: `spec ${spec.isOpen ? 'open' : done ? 'closed' : 'other'}${ready ? ' ready' : ''}${spec.isOpen && tasks.length === 0 && !isGoal(spec) ? ' unplanned' : ''}${link?.identifier ? ' linked' : ''}`,
    place: topOf(spec),
    children: () => partsOf(spec, next?.task, runs, gaps, proof, childNode),
  };
}
