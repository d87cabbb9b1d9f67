import { Refusal } from '../../base/errors';
import { counted } from '../../base/prose';
import { planDelta, renderDiff } from '../../knowledge/edits/delta-plan';
import { change } from '../../session/change';
import { openSession, readProject, type Caller } from '../../session/session';
import type { Input } from '../contracts';

export async function plan({ delta }: Input<'knowledge.plan'>, caller: Caller) {
  const { writes, ...planned } = planDelta(await readProject(openSession(caller)), delta);
  const ok = planned.conflicts.length === 0;
  return { ok, ...planned, diff: ok ? writes.map(renderDiff).join('') : '' };
}

/** `confirm` is the token of the plan that a person saw. */
export const apply = ({ delta, confirm }: Input<'knowledge.apply'>, caller: Caller) =>
  change(openSession(caller), (project) => {
    const { writes, conflicts, token, outline, files } = planDelta(project, delta);
    if (confirm !== undefined && confirm !== token && conflicts.length === 0)
      conflicts.push('The diff has changed since it was confirmed.');
    if (conflicts.length > 0)
      throw new Refusal(
        'knowledge-conflict',
        conflicts.join(' '),
        'Nothing was written. Read the topics again, update the delta, and plan it again.',
      );
    const message = `Applied ${counted(outline.length, 'change')} to ${counted(files.length, 'file')}.`;
    return { writes, result: { outline, files, message } };
  });
