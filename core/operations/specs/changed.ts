import { Refusal } from '../../base/errors';
import { listed, quote } from '../../base/prose';
import { nextTaskNumber } from '../../dialects/flow/allocation';
import { planAccept, planReopenCriterion } from '../../dialects/flow/changed/decision-plans';
import { findBaselines } from '../../dialects/flow/changed/load-baselines';
import type { Git } from '../../host/git';
import { requirePerson } from '../../session/guards';
import { findActor, type Caller } from '../../session/session';
import { changesTo } from '../../specs/changed/changed';
import { requireBody } from '../../specs/lookup';
import type { Spec } from '../../specs/project';
import { taskNumberLock } from '../../store/flowctl-locks';
import type { Input } from '../contracts';
import { changeSpec } from './change-spec';

export function accept(input: Input<'criterion.accept'>, caller: Caller) {
  requirePerson(caller);
  return changeSpec(caller, input.spec, async (spec, now, session) => {
    const { criterion } = await requireChanged(spec, input.id, session.git);
    const message = `Accepted the new wording of ${criterion.id}. Commit it with the spec.`;
    return {
      writes: planAccept(spec, criterion, { now, actor: await findActor(session) }),
      result: { criterion: criterion.id, message },
    };
  });
}

export function reopen(input: Input<'criterion.reopen'>, caller: Caller) {
  requirePerson(caller);
  return changeSpec(caller, input.spec, async (spec, now, session) => {
    const { criterion, changes } = await requireChanged(spec, input.id, session.git);
    const { id: task, writes } = planReopenCriterion(
      spec,
      criterion,
      changes,
      await nextTaskNumber(session.layout, session.git, spec.id),
      { now, actor: await findActor(session) },
    );
    const message = `Created ${task} for the new words of ${criterion.id}.${spec.done ? ` Reopened ${spec.id}.` : ''}`;
    return {
      writes,
      locks: [taskNumberLock(spec.id)],
      result: { criterion: criterion.id, task, message },
    };
  });
}

async function requireChanged(spec: Spec, typed: string, git: Git | undefined) {
  requireBody(spec);
  const baselines = await findBaselines(spec.project, git, [spec]);
  const all = [...spec.criteria.byId.values()]
    .map((criterion) => ({ criterion, changes: changesTo(spec, criterion, baselines) }))
    .filter(({ changes }) => changes.length > 0);
  const id = typed.toLowerCase().replace(/^r/, 'R');
  const found = all.find(({ criterion }) => criterion.id === id);
  if (found) return found;
  throw new Refusal(
    'criterion-unchanged',
    spec.criteria.byId.has(id)
      ? `${id} of ${spec.id} has no change to decide on.`
      : `${spec.id} has no criterion ${quote(typed)}.`,
    all.length > 0
      ? `Name one that has changed: ${listed(all.map(({ criterion }) => criterion.id))}.`
      : 'None of its criteria waits for a decision.',
  );
}
