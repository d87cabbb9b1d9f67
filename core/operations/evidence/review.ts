import { runReview, type ReviewResult } from '../../evidence/review/review';
import { openSession, type Caller } from '../../session/session';
import { withEvent } from '../../trackers/sync/notify';
import type { Input } from '../contracts';

export async function review(input: Input<'review'>, caller: Caller): Promise<ReviewResult> {
  const session = openSession(caller);
  const result = await runReview(session, input);
  if (input.kind !== 'completion') return result;
  const text = `Completion review: ${result.message}`;
  return withEvent(session, { name: 'completionReview', id: result.id, text }, result);
}
