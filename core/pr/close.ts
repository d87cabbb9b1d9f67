import { Refusal } from '../base/errors';
import { planClose } from '../dialects/flow/lifecycle/close';
import { writeBranch } from '../dialects/flow/spec-fields';
import { commitPaths, type Tools } from '../host/tools';
import { change } from '../session/change';
import { readProject, type Session } from '../session/session';
import { requireSpec } from '../specs/lookup';
import type { Spec } from '../specs/project';
import { needsReview, passesCompletionReview } from '../specs/review-policy';
import { isFinished } from '../specs/status';
import { reviewLock } from '../store/flowctl-locks';
import type { Write } from '../store/write';

export interface BranchClose {
  readonly id: string;
  readonly branch: string;
  /** The reviewer that a loop was given. */
  readonly review?: string | undefined;
}

/** Closes a spec in a commit of its own, so that the merge of its branch brings the close along. */
export async function closeOnBranch(session: Session, tools: Tools, close: BranchClose) {
  const { id, branch } = close;
  const write = (plan: (spec: Spec, now: string) => readonly Write[]) =>
    change(session, (project, now) => {
      const spec = requireSpec(project, id);
      requireClosable(session, spec, close.review);
      return { writes: plan(spec, now), locks: [reviewLock(id)], result: {} };
    });
  await write((spec, now) => (spec.branch === branch ? [] : [writeBranch(spec, branch, now)]));
  await write(planClose);
  const spec = requireSpec(await readProject(session), id);
  await commitPaths(tools, sidecarsOf(spec), `chore(flow): close ${id}`);
}

export function requireClosable({ env }: Session, spec: Spec, flag: string | undefined): void {
  if (spec.done) return;
  if (!isFinished(spec))
    throw new Refusal(
      'tasks-unfinished',
      `${spec.id} cannot be closed on its branch, since ${spec.tasks.length > 0 ? 'not all its tasks are done' : 'it has no task'}.`,
      'Finish its work first.',
    );
  if (needsReview({ spec, flag, env }) && !passesCompletionReview(spec))
    throw new Refusal(
      'review-pending',
      `${spec.id} cannot be closed on its branch, since it has not passed its completion review.`,
      `Run "specrill review completion ${spec.id}" first.`,
    );
}

/** The files that a close writes. */
export const sidecarsOf = (spec: Spec): string[] =>
  [spec, ...spec.tasks].flatMap(({ sidecar }) => sidecar?.path ?? []);
