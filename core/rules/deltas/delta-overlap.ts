import { unique } from '../../base/collections';
import { listed, quote } from '../../base/prose';
import type { Delta } from '../../specs/project';
import { deltasNaming, findTarget, saysTheSame } from '../../specs/deltas/targets';
import type { Rule } from '../engine/rule';

export const deltaOverlap: Rule = {
  id: 'delta-overlap',
  severity: 'warning',
  summary: 'Two active changes alter one requirement in different ways.',
  needs: 'deltas',
  *check({ spec }) {
    if (!spec.isOpen) return;
    for (const delta of spec.deltas) {
      const others = deltasNaming(delta, delta.name).filter((other) => collide(delta, other));
      if (others.length === 0 || (delta.kind !== 'added' && !findTarget(delta))) continue;
      const changes = unique(others.map((other) => other.spec.id));
      yield {
        file: delta.file,
        span: delta.nameSpan,
        message: `${quote(delta.name)} is also ${unique(others.map(({ kind }) => kind)).join(' or ')} by ${listed(changes)}. The change that is archived later overwrites the earlier, or is refused. Archive one, then bring the other up to date.`,
        related: others.map(({ file, nameSpan, spec: { id } }) => ({
          file,
          span: nameSpan,
          message: `The same requirement in ${id}`,
        })),
      };
    }
  },
};

/** A change may build on what another adds, and two may do the very same. */
function collide(a: Delta, b: Delta): boolean {
  if (a.spec === b.spec || a.name !== b.name) return false;
  if (a.kind !== b.kind) return a.kind !== 'added' && b.kind !== 'added';
  return a.criterion ? !saysTheSame(a, b) : a.renamedTo?.name !== b.renamedTo?.name;
}
