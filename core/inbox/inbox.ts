import path from 'node:path';
import { listed } from '../base/prose';
import type { Span } from '../base/text';
import { isSamePlace } from '../host/files';
import { describeConflict, loadConflicts } from '../loop-state/task-work-trees';
import { describeUndone, loadUndone } from '../loop-state/undone';
import { describeBlocker } from '../runs/blockers';
import { isOvertaken, loadLiveRuns, type Blocker } from '../runs/record';
import { actionOf } from '../runs/recovery';
import type { RunReport } from '../runs/report';
import { changesById } from '../specs/changed/changed';
import { parseTaskId } from '../specs/ids';
import type { Project, Spec } from '../specs/project';
import { splitOwner } from '../specs/questions/owners';
import { ownedIn, waitingIn } from '../specs/questions/waiting';
import { linkStatusOf } from '../trackers/link-status';

export interface OpenQuestion {
  readonly spec: Spec;
  readonly id: string;
  readonly text: string;
  /** The role that should answer it. */
  readonly owner: string | undefined;
  /** Only one with an anchor holds its spec back. */
  readonly parks: boolean;
  readonly span: Span;
  readonly isUnread?: boolean | undefined;
}

export const inboxOf = (project: Project): OpenQuestion[] =>
  project.specs.flatMap((spec) => [
    ...waitingIn(spec).map(({ id, question: { text, anchor, isUnread } }) => ({
      ...splitOwner(text),
      ...{ spec, id, isUnread, parks: true, span: anchor },
    })),
    ...ownedIn(spec).map(({ id, text, owner, entry }) => ({
      ...{ spec, id, text, owner, parks: false },
      span: entry,
    })),
  ]);

/** The open specs whose questions cannot be listed, such as one that is too large. */
export const unreadableOf = (project: Project) =>
  project.specs.flatMap(({ id, done, body }) =>
    !done && body?.problem
      ? [
          {
            kind: 'unreadable' as const,
            id: body.path,
            spec: id,
            text: `It ${body.problem.reason}, so its questions are not listed.`,
          },
        ]
      : [],
  );

/** The runs, of every work tree, that cannot go on without a person's decision. */
export function requestsOf(project: Project, reports: readonly RunReport[] = []): Request[] {
  return loadLiveRuns(project.snapshot.layout).flatMap((run): Request[] => {
    const { task, blocker } = run;
    const { conflict, next } = reports.find((report) => report.task === task) ?? {};
    const about = { id: actionOf(run), task, spec: parseTaskId(task)?.spec ?? '' };
    if (isOvertaken(project, run)) return [];
    if (!project.task(task) && isSamePlace(run.root, project.root)) {
      const branch = run.repositories[0]?.branch ?? 'its branch';
      const text = `The run of ${task} is live, and its task is not on this branch. Switch back to ${branch}, or cancel the run.`;
      return [{ kind: 'history', ...about, text, isAway: true }];
    }
    if (conflict) return [{ kind: 'history', ...about, text: `${conflict}.` }];
    if (blocker) return [{ kind: blocker.kind, ...about, text: describeBlocker(blocker) }];
    const text = `The run has used all ${run.budget.maxCommands} of its commands. Allow more?`;
    return next?.who === 'person' ? [{ kind: 'spent', ...about, text }] : [];
  });
}

export interface Request {
  /** What the run asks, or `history` where git has moved under it, or `spent` where its budget is. */
  readonly kind: Blocker['kind'] | 'history' | 'spent';
  /** The run's action, which an answer uses up. */
  readonly id: string;
  readonly task: string;
  readonly spec: string;
  readonly text: string;
  /** Its task is not on this branch, so it has no report, and can only be cancelled. */
  readonly isAway?: true;
}

/** The criteria of open specs whose words have changed under a finished task. */
export const changedOf = (project: Project) =>
  project.specs.flatMap((spec) =>
    spec.done || !spec.supports('records')
      ? []
      : [...spec.derive(changesById)].map(([id, changes]) => ({
          kind: 'changed' as const,
          id,
          spec: spec.id,
          text: `${id} has ${spec.criteria.byId.has(id) ? 'changed' : 'been removed'} since ${listed(changes.map(({ task }) => task.shortId))} ${changes.length > 1 ? 'were' : 'was'} done.`,
        })),
  );

/** The blocked tasks of open specs. Only a person lifts a block. */
export const blocksOf = (project: Project) =>
  project.specs
    .flatMap((spec) => (spec.done ? [] : spec.tasks))
    .filter((task) => task.progress.status === 'blocked')
    .map(({ id, spec, blockedReason }) => ({
      kind: 'blocked' as const,
      id,
      task: id,
      spec: spec.id,
      text: blockedReason ?? 'It gave no reason.',
    }));

/** What loops have undone after their agents. */
export const undoneOf = ({ snapshot }: Project) =>
  loadUndone(snapshot.layout).map((undone) => ({
    kind: 'undone' as const,
    id: path.posix.basename(undone.folder),
    spec: undone.spec,
    text: `${describeUndone(undone)} Delete that folder to clear this.`,
    files: undone.files,
    folder: undone.folder,
  }));

/** A finished task whose branch could not be merged into its spec's. */
export interface Conflict {
  readonly kind: 'conflict';
  /** The task's branch. */
  readonly id: string;
  readonly task: string;
  readonly spec: string;
  readonly text: string;
  /** From the top of the repository. */
  readonly files: readonly string[];
  /** The task's work tree. */
  readonly folder: string;
}

export const conflictsOf = ({ snapshot }: Project): Conflict[] =>
  loadConflicts(snapshot.layout).map((workTree) => ({
    kind: 'conflict',
    id: workTree.branch,
    task: workTree.task,
    spec: parseTaskId(workTree.task)?.spec ?? '',
    text: describeConflict(workTree),
    files: workTree.files ?? [],
    folder: workTree.folder,
  }));

/** What the tracker and a spec disagree on. */
export const syncConflictsOf = (project: Project) =>
  project.specs.flatMap((spec) =>
    (linkStatusOf(spec, 0)?.conflicts ?? []).map(({ about, key, text }) => ({
      kind: 'sync' as const,
      id: about,
      key,
      spec: spec.id,
      text,
    })),
  );
