import { maxBy } from '../../base/collections';
import { replace } from '../../base/edits';
import { excerpt, quote } from '../../base/prose';
import { tasksSatisfying } from '../../specs/coverage';
import { criteriaOf } from '../../specs/criteria/criteria';
import { isRid, ridNumber } from '../../specs/ids';
import type { Spec, Task } from '../../specs/project';
import { unknownNames } from '../deltas/unknown-names';
import { headOf } from '../engine/files';
import type { Fix, Rule } from '../engine/rule';
import { danglingLinks } from './dangling-links';
import { removeLink, satisfiesLinks, type Link } from './satisfies-links';

export const satisfiesUnknown: Rule = {
  id: 'satisfies-unknown',
  severity: 'error',
  summary: 'A task or a delta cites a criterion that its spec lacks.',
  needs: 'nothing',
  *check({ spec, body, freeze, drift, history }) {
    if (spec.supports('numbers')) yield* danglingLinks(spec, history);
    yield* unknownNames(spec, history);
    if (!body || !spec.supports('records')) return;
    for (const link of satisfiesLinks(spec)) {
      const id = link.entry.text;
      if (!isRid(id) || spec.criteria.byId.has(id)) continue;
      const former =
        criteriaOf(spec.project.snapshot.saved.get(body.path)).byId.get(id) ??
        freeze()?.baseline.find((frozen) => frozen.id === id);
      const move = drift().moved.find(({ frozen }) => frozen.id === id);
      yield {
        file: link.file,
        span: link.entry,
        message: `${spec.id} has no ${id}.${former ? ` It was ${quote(former.text)}.` : ''} ${move ? `That text is now ${move.now.id}: restore its number in the spec.` : 'Name a criterion that exists, or remove the link.'}`,
        related: [
          {
            file: body,
            span: spec.criteria.section?.heading ?? headOf(body),
            message: 'The criteria of this spec',
          },
        ],
        fixes: () => (move ? [] : [...useNearest(spec, link), removeLink(link)]),
      };
    }
  },
};

const listedBy = (task: Task) => new Set(task.satisfies);

/** The closest number that the task does not list yet; of two, the one without a task. */
function useNearest(spec: Spec, { task, file, entry }: Link): Fix[] {
  const listed = task.derive(listedBy);
  const open = spec.criteria.all.filter(({ id, retired }) => !retired && !listed.has(id));
  const nearest = maxBy(
    open,
    ({ id }) =>
      -Math.abs(ridNumber(id) - ridNumber(entry.text)) +
      (tasksSatisfying(spec, id).length === 0 ? 0.5 : 0),
  );
  return nearest
    ? [
        {
          title: `Change to ${nearest.id}: ${excerpt(nearest.text, 50)}`,
          safe: false,
          changes: [file.edit([replace(entry, nearest.id)])],
        },
      ]
    : [];
}
