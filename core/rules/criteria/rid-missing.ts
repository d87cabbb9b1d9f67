import { Refusal } from '../../base/errors';
import { once } from '../../base/memo';
import { counted } from '../../base/prose';
import { lineAround } from '../../base/text';
import { isNumberedByTable, planNumbering } from '../../specs/criteria/numbering';
import { unnumberedOf } from '../../specs/criteria/unnumbered';
import type { Fix, Rule } from '../engine/rule';

export const ridMissing: Rule = {
  id: 'rid-missing',
  severity: 'warning',
  summary: 'A criterion has no R-ID. It is one hint for a spec that numbers none.',
  *check({ spec, body, history }) {
    const unnumbered = unnumberedOf(body);
    const { all, section } = spec.criteria;
    if (!body || !section || unnumbered.length === 0) return;
    const fixes = once((): Fix[] => {
      const plan = planNumbering(spec, body, history);
      if (plan instanceof Refusal) return [];
      return [{ title: 'Number These Criteria', safe: false, changes: [body.edit(plan.edits)] }];
    });
    const command = `"specrill spec number ${spec.id}"`;

    if (!all.some(({ label }) => label)) {
      const subject = `${counted(unnumbered.length, 'criterion has', 'criteria have')} no R-ID`;
      yield {
        file: body,
        span: section.heading.title,
        severity: 'hint',
        message: isNumberedByTable(body)
          ? `${subject}, though the coverage table uses some. Start each bullet with the R-ID of its row.`
          : `${subject} for tasks and tests to cite. Run ${command}.`,
        fixes,
      };
      return;
    }
    for (const { span, textStart } of unnumbered)
      yield {
        file: body,
        span: { start: textStart, end: Math.min(span.end, lineAround(body.text, textStart).end) },
        message: `This criterion has no R-ID, so no task can satisfy it. Run ${command}, or indent it if it belongs to the one above.`,
        fixes,
      };
  },
};
