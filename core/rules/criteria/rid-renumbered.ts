import { replace } from '../../base/edits';
import { listed, quote } from '../../base/prose';
import { editsByFile } from '../../specs/citations/citations';
import type { Criterion } from '../../specs/criteria/criterion';
import type { Change } from '../../specs/freeze/drift';
import { describeFrozen, nextUnusedNumber } from '../../specs/freeze/freeze';
import type { Spec } from '../../specs/project';
import type { SourceFile } from '../../workspace/source-file';
import type { Fix, Rule, SpecContext } from '../engine/rule';
import { linksTo, relatedLink, whoSatisfies } from '../tasks/satisfies-links';

export const ridRenumbered: Rule = {
  id: 'rid-renumbered',
  severity: 'error',
  summary: 'After the freeze, a criterion moved to another number, or the list was rewritten.',
  needsHistory: true,
  *check(context) {
    const { spec, body } = context;
    if (!body) return;
    const { moved, rewritten } = context.drift();
    const fixes = () => restoreNumbers(context, body);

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
  first: Change<Criterion>,
  all: readonly Change<Criterion>[],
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
function restoreNumbers({ spec, history, drift, freeze }: SpecContext, body: SourceFile): Fix[] {
  const { moved, rewritten } = drift();
  const newIds = new Map(moved.map(({ frozen, now }) => [now, frozen.id]));
  const contested = new Set([...moved, ...rewritten].map(({ frozen }) => frozen.id));
  const frozenIds = new Set(freeze()?.baseline.map(({ id }) => id));
  // A number that only this edit brought in is free again once the moves are undone.
  let next = nextUnusedNumber(
    spec,
    history,
    moved.map(({ now }) => now),
  );
  for (const criterion of spec.criteria.all) {
    if (contested.has(criterion.id) && !newIds.has(criterion)) newIds.set(criterion, `R${next++}`);
  }

  const inSpec = [...newIds].map(([{ idSpan }, id]) => ({ file: body, edit: replace(idSpan, id) }));
  const inTasks = [...newIds].flatMap(([criterion, id]) =>
    linksTo(spec, [criterion.id]).map(({ file, entry }) => ({ file, edit: replace(entry, id) })),
  );
  // If a task cites a number that only the renumbering made, the tasks were renumbered too.
  const tasksFollowed = moved.some(
    ({ now }) => !frozenIds.has(now.id) && linksTo(spec, [now.id]).length > 0,
  );
  const specOnly = {
    title: 'Restore the frozen numbers',
    safe: !tasksFollowed,
    changes: editsByFile(inSpec),
  };
  if (inTasks.length === 0) return [specOnly];
  const withTasks = {
    title: 'Restore the frozen numbers, in the tasks too',
    safe: false,
    changes: editsByFile([...inSpec, ...inTasks]),
  };
  return tasksFollowed ? [withTasks, specOnly] : [specOnly, withTasks];
}
