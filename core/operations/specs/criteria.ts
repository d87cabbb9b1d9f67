import { Refusal } from '../../base/errors';
import { listed } from '../../base/prose';
import { loadHistory } from '../../dialects/flow/history';
import { planNewCriterion } from '../../dialects/flow/spec-plans';
import type { Caller } from '../../session/session';
import { nextNewNumber, planNumbering } from '../../specs/criteria/numbering';
import { requireBody } from '../../specs/lookup';
import { writeEdits } from '../../store/write';
import type { Input } from '../contracts';
import { changeSpec } from './change-spec';

export const addCriterion = ({ spec: typed, text }: Input<'spec.add-criterion'>, caller: Caller) =>
  changeSpec(caller, typed, async (spec, now, { git }) => {
    const criterion = `R${nextNewNumber(spec, await loadHistory(spec.project, git, { also: [spec.id] }))}`;
    return {
      writes: planNewCriterion(spec, criterion, text, now),
      result: { criterion, message: `Added ${criterion} to ${spec.id}.` },
    };
  });

export const numberCriteria = ({ spec: typed }: Input<'spec.number'>, caller: Caller) =>
  changeSpec(caller, typed, async (spec, _now, { git }) => {
    const body = requireBody(spec);
    const history = await loadHistory(spec.project, git, { also: [spec.id] });
    const plan = planNumbering(spec, body, history);
    if (plan instanceof Refusal) throw plan;
    const { criteria, edits } = plan;
    const message =
      criteria.length === 0
        ? `${spec.id} has no unnumbered criteria.`
        : `Numbered ${listed(criteria.map(({ id }) => id))} in ${spec.id}.`;
    const advice = plan.flowctlReads
      ? ''
      : '\nflowctl skips checkboxes and numbered lists. In an open spec, "specrill check --fix" turns them into bullets.';
    return {
      writes: edits.length > 0 ? [writeEdits(body, edits)] : [],
      result: { criteria, message: message + advice },
    };
  });
