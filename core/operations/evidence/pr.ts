import { baseBranchOf } from '../../pr/body';
import { compose } from '../../pr/compose';
import { publish } from '../../pr/publish';
import { digestOf } from '../../pr/sending';
import { openSession, type Caller } from '../../session/session';
import { approvalBranchOf } from '../../specs/approval';
import type { Input } from '../contracts';

export async function body(input: Input<'pr.body'>, caller: Caller) {
  const composed = await compose(openSession(caller), input);
  const { facts, title, body: text, draft } = composed;
  const files = facts.files.map(({ path, bucket, reason, added, removed }) => ({
    path,
    bucket,
    reason,
    added,
    removed,
  }));
  return {
    title,
    body: text,
    draft,
    base: baseBranchOf(facts),
    branch: input.specOnly ? approvalBranchOf(facts.spec) : (facts.branch ?? null),
    files,
    digest: digestOf(composed, input.specOnly),
  };
}

export const create = (input: Input<'pr.create'>, caller: Caller) =>
  publish(openSession(caller), input, false);

export const update = (input: Input<'pr.update'>, caller: Caller) =>
  publish(openSession(caller), input, true);
