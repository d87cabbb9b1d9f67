import { groupBy } from '../../base/collections';
import { hasDoubt } from '../../base/edits';
import { once } from '../../base/memo';
import { listed, quote } from '../../base/prose';
import type { Criterion } from '../../specs/criteria/criterion';
import { describeFrozen, nextUnusedNumber } from '../../specs/freeze/freeze';
import type { Pair } from '../../specs/freeze/pairing';
import type { Spec } from '../../specs/project';
import type { SourceFile } from '../../workspace/source-file';
import type { Fix, Rule, SpecContext } from '../engine/rule';
import { linksTo, relatedLink, whoSatisfies } from '../tasks/satisfies-links';
import { reportLeftBehind, reportRewrite } from './left-behind';
import { planNewIds, renumberingFix, unusedIds } from './new-number';

export const ridRenumbered: Rule = {
  id: 'rid-renumbered',
  severity: 'error',
  summary: 'After the freeze, a criterion moved to another number, or the list was rewritten.',
  needs: 'nothing',
  needsHistory: true,
  *check(context) {
    const { spec, body } = context;
    if (spec.supports('positions')) yield* reportLeftBehind(context);
    if (spec.supports('fixed-numbers')) yield* reportRewrite(context);
    if (!body || !spec.supports('records')) return;
    const { moved, rewritten } = context.drift();
    const fixes = once(() => restoreNumbers(context, body));

    for (const { frozen, now } of moved) {
      const links = linksTo(spec, [frozen.id]);
      const occupant = spec.criteria.byId.get(frozen.id);
      const fate = occupant ? `now reads ${quote(occupant.text)}` : 'no longer exists';
      yield {
        file: body,
        span: now.idSpan,
        message: [
          `${frozen.id} was renumbered to ${now.id}. It was ${describeFrozen(frozen)}.`,
          ...(links.length > 0 ? [`${whoSatisfies(links)} ${frozen.id}, which ${fate}.`] : []),
          `Give it back the number ${frozen.id}; new criteria take unused numbers.`,
        ].join(' '),
        related: [
          ...(occupant
            ? [{ file: body, span: occupant.idSpan, message: `${frozen.id} is now here` }]
            : []),
          ...links.map(relatedLink),
        ],
        fixes,
      };
    }

    const [first] = rewritten;
    if (first)
      yield {
        file: body,
        span: first.now.idSpan,
        ...describeRewrite(spec, body, first, rewritten),
        fixes,
      };
  },
};

function describeRewrite(
  spec: Spec,
  body: SourceFile,
  first: Pair<Criterion>,
  all: readonly Pair<Criterion>[],
) {
  const ids = all.map(({ now }) => now.id);
  const links = linksTo(spec, ids);
  return {
    message: [
      `The list was rewritten under the same numbers (${listed(ids)}). ${first.frozen.id} was ${describeFrozen(first.frozen)}.`,
      ...(links.length > 0
        ? [`${whoSatisfies(links)} these numbers, which now mean something else.`]
        : []),
      'Give the new criteria unused numbers.',
    ].join(' '),
    related: [
      ...all.map(({ frozen, now }) => ({
        file: body,
        span: now.idSpan,
        message: `${frozen.id} was ${describeFrozen(frozen)}`,
      })),
      ...links.map(relatedLink),
    ],
  };
}

/** One fix for the whole list: restoring a single number would only make a duplicate. */
function restoreNumbers(context: SpecContext, body: SourceFile): Fix[] {
  const { spec, history } = context;
  const { moved, rewritten } = context.drift();
  const newIds = new Map(moved.map(({ frozen, now }) => [now, frozen.id]));
  const contested = new Set([...moved, ...rewritten].map(({ frozen }) => frozen.id));
  // A number that only this edit brought in is free again once the moves are undone.
  const unused = unusedIds(context, nextUnusedNumber(spec, history, [...newIds.keys()]));
  for (const criterion of spec.criteria.all)
    if (contested.has(criterion.id) && !newIds.has(criterion))
      newIds.set(criterion, unused.next().value);

  const isGuess = rewritten.length > 0 || moved.some(({ exact }) => !exact);
  const changes = planNewIds(
    context,
    body,
    newIds,
    isGuess ? 'The words changed too: check that each criterion gets the right number' : undefined,
  ); // A citation of a number that two of these share could follow either, and a preview has one choice.
  const shared = [...groupBy(newIds.keys(), ({ id }) => id).values()].some((all) => all.length > 1);
  if (shared && changes.some(hasDoubt)) return [];
  const inTasks = changes.some(({ path }) => spec.tasks.some((task) => task.body?.path === path));
  return [
    renumberingFix(`Restore the frozen numbers${inTasks ? ', in the tasks too' : ''}`, changes),
  ];
}
