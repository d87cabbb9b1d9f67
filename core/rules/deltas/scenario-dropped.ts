import { groupBy } from '../../base/collections';
import { insert } from '../../base/edits';
import { counted, listed, quote } from '../../base/prose';
import { lineAround, slice } from '../../base/text';
import type { Criterion, Scenario } from '../../specs/criteria/criterion';
import { findTarget } from '../../specs/deltas/targets';
import type { Rule } from '../engine/rule';

export const scenarioDropped: Rule = {
  id: 'scenario-dropped',
  severity: 'error',
  summary: 'A MODIFIED requirement leaves out scenarios that it has today.',
  needs: 'deltas',
  *check({ spec }) {
    if (!spec.isOpen) return;
    for (const delta of spec.deltas) {
      const { file, kind, criterion, nameSpan } = delta;
      const target = kind === 'modified' ? findTarget(delta) : undefined;
      if (!criterion || !target || target.spec === spec) continue;
      const dropped = findDropped(target.criterion, criterion);
      if (dropped.length === 0) continue;
      const [count, them] = [counted(dropped.length, 'scenario'), dropped[1] ? 'them' : 'it'];
      const names = dropped.map(({ name }) => quote(name));
      yield {
        file,
        span: nameSpan,
        message: `This block leaves out ${count} that the requirement has in ${target.spec.id}: ${listed(names, 3)}. MODIFIED replaces the whole requirement, so bring ${them} back.`,
        related: dropped.map(({ name, span }) => ({
          file: target.file,
          span: lineAround(target.file.text, span.start),
          message: `The scenario ${quote(name)}`,
        })),
        fixes() {
          const { end } = lineAround(file.text, (criterion.scenarios.at(-1) ?? criterion).span.end);
          const text = dropped.map(({ span }) => `\n\n${slice(target.file.text, span)}`).join('');
          // Not safe: the author may have renamed a scenario, or meant it to go.
          const changes = [file.edit([insert(end, text)])];
          return [{ title: `Bring back ${count}`, safe: false, changes }];
        },
      };
    }
  },
};

/** A name that stands twice must be kept twice. */
function findDropped(before: Criterion, after: Criterion): Scenario[] {
  const kept = groupBy(after.scenarios, ({ name }) => name);
  return before.scenarios.filter(({ name }) => !kept.get(name)?.pop());
}
