import { Refusal } from '../base/errors';
import { planClose } from '../dialects/flow/lifecycle/close';
import { writeBranch } from '../dialects/flow/spec-fields';
import { refusalFor } from '../evidence/established/decide';
import { specGaps, stopsPerson } from '../evidence/established/established';
import { loadFacts } from '../evidence/established/facts';
import { commitPaths } from '../host/commit';
import type { Tools } from '../host/tools';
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
      requireFinished(session, spec, close.review);
      return { writes: plan(spec, now), locks: [reviewLock(id)], result: {} };
    });
  await requireNoGaps(session, requireSpec(await readProject(session), id), close.review, false);
  await write((spec, now) => (spec.branch === branch ? [] : [writeBranch(spec, branch, now)]));
  await write(planClose);
  const spec = requireSpec(await readProject(session), id);
  await commitPaths(tools, sidecarsOf(spec), `chore(flow): close ${id}`);
}

/** For a close that goes out with a new pull request, whose completion review has to be current. */
export async function requireClosable(session: Session, spec: Spec, flag: string | undefined) {
  requireFinished(session, spec, flag);
  await requireNoGaps(session, spec, flag, true);
}

async function requireNoGaps(
  { git, env }: Session,
  spec: Spec,
  flag: string | undefined,
  needsCurrentReview: boolean,
): Promise<void> {
  if (spec.done) return;
  const gaps = specGaps(spec, await loadFacts(spec.project, git, [spec]), { env, flag }).filter(
    (gap) => stopsPerson(spec, gap) || (needsCurrentReview && gap.kind === 'review'),
  );
  if (gaps.length > 0)
    throw refusalFor(
      gaps,
      `A person can override this with "specrill spec close ${spec.id} --force".`,
    );
}

function requireFinished({ env }: Session, spec: Spec, flag: string | undefined): void {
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
