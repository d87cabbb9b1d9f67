import { groupBy, unique } from '../base/collections';
import { counted } from '../base/prose';
import { gapsOnDisplay } from '../evidence/established/established';
import type { Facts } from '../evidence/established/facts';
import { waitingOf } from '../inbox/waiting';
import type { RunReport } from '../runs/report';
import { search, type Hit } from '../search/search';
import type { Project, Spec, Task } from '../specs/project';
import { waitingIn } from '../specs/questions/waiting';
import { specBlockers } from '../specs/readiness';
import { GROUP_LABELS, GROUP_NAMES, groupOf, type GroupName } from '../steps/group';
import { candidatesOf, findNextStep } from '../steps/next';
import { awaitsReady } from '../steps/pick';
import { partNode } from './found';
import type { Node } from './node';
import type { Filter } from './row';
import { specNode } from './spec';

/** These hold no work, and start folded unless there is nothing else. */
const FOLDED: readonly GroupName[] = ['current', 'closed'];
/** How many specs of a search start with their matches showing. */
const UNFOLDED_MATCHES = 3;

/** The specs in their groups. A search has no groups, and shows the best match first. */
export function specsView(
  project: Project,
  actor: string | undefined,
  runs: readonly RunReport[],
  filter: Filter = {},
  evidence?: Facts,
  proof = evidence?.proof,
): Node[] {
  const waiting = waitingOf(project, runs);
  const next = findNextStep(inTurn(candidatesOf(project.specs), actor), { actor });
  const nodeOf = (spec: Spec) =>
    specNode(spec, { waiting, next, runs, proof, gaps: gapsOnDisplay(spec, evidence) });
  const sought = filter.search?.trim();
  if (sought) {
    const hits = search(project, sought).filter(({ spec }) => spec && isShown(spec, filter));
    return matchNodes(hits, nodeOf);
  }

  const shown = project.specs.filter((spec) => isShown(spec, filter));
  const groups = groupBy(shown, (spec) => groupOf(spec, waiting).name);
  const open = GROUP_NAMES.flatMap((name) =>
    FOLDED.includes(name) ? [] : (groups.get(name) ?? []),
  );
  return GROUP_NAMES.flatMap((name): Node[] => {
    const specs = groups.get(name) ?? [];
    if (specs.length === 0) return [];
    return [
      {
        key: `group ${name}`,
        label: GROUP_LABELS[name],
        description: counted(specs.length, 'spec'),
        icon: 'folder',
        members: specs.map(({ id }) => id),
        expanded: !FOLDED.includes(name) || (name === 'current' && open.length === 0),
        children: () =>
          (name === 'closed' ? specs.toReversed() : specs).map((spec) =>
            open.length === 1 && spec === open[0]
              ? { ...nodeOf(spec), expanded: true }
              : nodeOf(spec),
          ),
      },
    ];
  });
}

/** As the next step prefers them: the user's own work, then what is marked ready, and drafts last. */
function inTurn(specs: readonly Spec[], actor: string | undefined): Spec[] {
  const isOwn = ({ progress, assignee }: Task) =>
    progress.status === 'in_progress' && assignee === actor;
  const rank = (spec: Spec) =>
    spec.tasks.some(isOwn)
      ? 0
      : spec.ready
        ? 1
        : spec.supports('records') && awaitsReady(spec)
          ? 3
          : 2;
  return specs.filter(({ done }) => !done).sort((a, b) => rank(a) - rank(b));
}

/**
 * A spec that matches only through its tasks, criteria or questions has just those beneath it. These
 * rows show no snippet, so a match deep in a text counts only where there is no other.
 */
function matchNodes(hits: readonly Hit[], nodeOf: (spec: Spec) => Node): Node[] {
  const direct = hits.filter(({ isDirect }) => isDirect);
  const counting = direct.length > 0 ? direct : hits;
  const bySpec = groupBy(counting, ({ spec }) => spec);
  return unique(counting.flatMap(({ spec }) => spec ?? [])).map((spec, index) => {
    const own = bySpec.get(spec) ?? [];
    if (own[0]?.kind === 'spec') return { ...nodeOf(spec), expanded: bySpec.size === 1 };
    const parts = () => own.filter(({ kind }) => kind !== 'spec').map(partNode);
    return { ...nodeOf(spec), expanded: index < UNFOLDED_MATCHES, children: parts };
  });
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
