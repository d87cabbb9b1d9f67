import { groupBy } from '../base/collections';
import { counted, excerpt } from '../base/prose';
import { gapsOnDisplay } from '../evidence/established/established';
import { describeGaps, isChange, isContrary, labelOf, type Gap } from '../evidence/established/gap';
import type { Spec } from '../specs/project';
import { isFinished } from '../specs/status';
import { linkTo, stepOf, targetOf } from './cards';
import { daysSince, IDLE_DAYS } from './idle';
import type { Notice } from './model';
import type { OverviewFacts } from './facts';

/** Why open specs do not move, besides a block: evidence against them first, and what only lacks a close last. */
export function stuckIn(specs: readonly Spec[], facts: OverviewFacts): Notice[] {
  const found = specs.flatMap((spec) =>
    gapsOnDisplay(spec, facts.established).map((gap) => ({ spec, gap })),
  );
  return [
    // A changed criterion is in the inbox.
    ...gapNotices(found.filter(({ gap }) => isContrary(gap) && !isChange(gap))),
    ...specs.flatMap((spec) => idleNotices(spec, facts)),
    ...gapNotices(found.filter(({ gap }) => !isContrary(gap) && gap.review)),
    ...specs.filter(isFinished).map((spec): Notice => {
      const link = linkTo(spec);
      return {
        key: `finished ${spec.id}`,
        label: 'finished',
        tone: 'active',
        text: `Its tasks are done, and it is not ${spec.dialect.archiveWith ? 'archived' : 'closed'}.`,
        spec: link,
        target: link.target,
        action: stepOf(spec, facts.steps.get(spec.id)),
      };
    }),
  ];
}

/** One for each spec and kind. A gate fails for the whole project, so it is said once. */
function gapNotices(found: readonly { spec: Spec; gap: Gap }[]): Notice[] {
  const alike = groupBy(found, ({ spec, gap }) =>
    gap.kind === 'gates' ? gap.key : `${spec.id} ${labelFor(spec, gap)}`,
  );
  return [...alike].flatMap(([key, all]) =>
    all.slice(0, 1).map(({ spec, gap }): Notice => {
      const link = gap.kind === 'gates' ? undefined : linkTo(spec);
      const task = gap.task === undefined ? undefined : spec.project.task(gap.task);
      return {
        key,
        label: labelFor(spec, gap),
        tone: isContrary(gap) ? 'bad' : 'warning',
        text: link
          ? describeGaps(
              all.map((each) => each.gap),
              2,
            )
          : gap.text,
        spec: link,
        target: (task && targetOf(task)) ?? link?.target,
      };
    }),
  );
}

function labelFor({ planReview, completionReview }: Spec, gap: Gap): string {
  const recorded = gap.review === 'plan_review' ? planReview : completionReview;
  return gap.kind === 'review' && recorded?.status === 'ship' ? 'stale review' : labelOf(gap);
}

function idleNotices(spec: Spec, { idle, now }: OverviewFacts): Notice[] {
  return spec.tasks.flatMap((task): Notice[] => {
    const days = daysSince(task, now);
    if (!idle.has(task.id) || days < IDLE_DAYS) return [];
    const holder = task.assignee ? excerpt(task.assignee) : 'Someone';
    return [
      {
        key: `idle ${task.id}`,
        label: 'idle',
        tone: 'warning',
        text: `${holder} has held it for ${counted(days, 'day')}, with no sign of work in the last ${IDLE_DAYS}.`,
        spec: linkTo(spec),
        task: task.shortId,
        target: targetOf(task),
        action: {
          label: 'Release',
          command: 'releaseTask',
          subject: { spec: spec.id, task: task.id },
        },
      },
    ];
  });
}
