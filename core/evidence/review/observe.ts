import { sha256 } from '../../base/digest';
import { Refusal } from '../../base/errors';
import { requireTrust } from '../../session/guards';
import { readProject, type Session } from '../../session/session';
import { globalCriteriaOf } from '../../specs/criteria/global-criteria';
import { wholeText } from '../../store/write';
import { describeUncommitted, loadTreeState } from '../tree-state';
import { loadDeferred } from './deferred';
import {
  findBase,
  loadDiff,
  planDigest,
  requireReviewed,
  tasksOf,
  type ReviewKind,
} from './subject';

export interface ReviewTarget {
  readonly kind: ReviewKind;
  readonly id: string;
  readonly base?: string;
}

export type Work = Awaited<ReturnType<typeof observe>>;

/** The exact content under review. */
export async function observe(session: Session, input: ReviewTarget) {
  requireTrust(session);
  const reviewed = requireReviewed(await readProject(session), input.kind, input.id);
  const { spec, kind } = reviewed;
  for (const { body } of [spec, ...tasksOf(reviewed)]) if (body) wholeText(body);
  const { git, layout } = session;
  const tree = await loadTreeState(layout, git);
  const { head } = tree;
  if (!git || !head)
    throw new Refusal(
      'no-commit',
      'Cannot review: the repository has no commits.',
      'Commit first.',
    );
  const uncommitted = kind === 'plan' ? undefined : describeUncommitted(tree);
  if (uncommitted)
    throw new Refusal(
      'tree-dirty',
      `Cannot review: ${uncommitted}.`,
      'Commit or stash them first.',
    );

  const base = kind === 'plan' ? undefined : await findBase(git, reviewed, head, input.base);
  const diff = base && (await loadDiff(git, base, head));
  const globals = kind === 'completion' ? globalCriteriaOf(spec.project) : [];
  const deferred = loadDeferred(layout.root, tree.branch);
  const plan = planDigest(spec, tasksOf(reviewed));
  const artifact = sha256(JSON.stringify([plan, diff, globals.map(({ text }) => text), deferred]));
  return {
    reviewed,
    git,
    head,
    base,
    diff,
    globals,
    deferred,
    plan,
    artifact,
    dirty: tree.dirty.join(),
  };
}
