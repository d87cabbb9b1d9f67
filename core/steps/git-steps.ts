import { unique } from '../base/collections';
import { listed, quote } from '../base/prose';
import { ownerOf } from '../dialects/flow/catalog';
import { isBookkeeping } from '../evidence/tree-state';
import { isBranchName } from '../host/gh';
import type { Spec, Task } from '../specs/project';
import { isDone } from '../specs/status';
import { RECEIPTS } from '../workspace/layout';
import { git, makeStep, specrill } from './calls';
import { isBegun } from './pick';
import type { Standing } from './standing';
import type { Step } from './step';

export const unfinishedStep = (what: string): Step =>
  makeStep(
    'decide',
    'person',
    `A ${what} is under way. Resolve its conflicts and run "git ${what} --continue", or abort it.`,
    git(['status']),
  );

/** The uncommitted files that are code. */
export const dirtyIn = ({ position }: Standing): string[] =>
  position?.changed.filter((file) => !isBookkeeping(file)) ?? [];

/** Another spec's record would end up in this one's pull request. */
function isOfAnother({ id, project }: Spec, file: string): boolean {
  const owner = file.startsWith(`${RECEIPTS}/`)
    ? /^[a-z]+-([^/.]+)/.exec(file.slice(RECEIPTS.length + 1))?.[1]
    : ownerOf(file)?.spec;
  return owner !== undefined && owner !== id && project.spec(owner) !== undefined;
}

export const uncommittedIn = ({ position, spec }: Standing): string[] =>
  position?.changed.filter((file) => !isOfAnother(spec, file)) ?? [];

/** Nothing if all is committed. The message names the task, which ties the commit to it. */
export function commitStep(standing: Standing, task?: Task): Step | undefined {
  const { spec, position } = standing;
  const own = uncommittedIn(standing);
  if (!position || own.length === 0) return undefined;
  const dirty = dirtyIn(standing);
  const finished = spec.tasks.filter((each) => isDone(each) && own.includes(each.body?.path ?? ''));
  const subject =
    dirty.length > 0 && isBegun(spec)
      ? `Work on ${(task ? [task] : finished).map(({ id }) => id).join(', ') || spec.id}`
      : `chore(flow): ${spec.done ? 'close' : 'record'} ${spec.id}`;
  const others = position.changed.filter((file) => isOfAnother(spec, file));
  return makeStep(
    'commit',
    'agent',
    `There are uncommitted changes in ${listed(dirty.length > 0 ? dirty : own, 3)}.`,
    git(...stagingOf(spec, own, others), ['commit', '-m', subject]),
    { task: task?.id },
  );
}

/** Stages all but the `others`, of which there may be hundreds, so their folders stand for them. */
function stagingOf({ id }: Spec, own: readonly string[], others: readonly string[]): string[][] {
  const folders = unique(others.map((file) => file.split('/').slice(0, 2).join('/')));
  const again = own
    .filter((file) => folders.some((folder) => file.startsWith(`${folder}/`)))
    .map((file) => {
      const at = file.indexOf(`${id}.`);
      return at < 0 ? `:(literal)${file}` : `${file.slice(0, at)}${id}.*`;
    });
  return [
    ['add', '--all'],
    ...(folders.length > 0 ? [['reset', '--quiet', '--', ...folders]] : []),
    ...(again.length > 0 ? [['add', '--all', '--', ...unique(again)]] : []),
  ];
}

/** To the spec's branch, where that has commits which HEAD lacks. */
export function returnStep(standing: Standing): Step | undefined {
  const { spec, away } = standing;
  if (!away || away.isContained) return undefined;
  return (
    findObstacle(standing, away.inTheWay) ??
    makeStep(
      'branch',
      'agent',
      `The work on ${spec.id} is on its branch.`,
      git(['switch', spec.branch]),
    )
  );
}

/** Onto the spec's branch before a task starts. Work that was begun on another branch stays there. */
export function branchStep(standing: Standing): Step | undefined {
  const { spec, position, away, startsFromBase } = standing;
  if (!position) return undefined;
  const { head, branch, base } = position;
  if (!head) return commitStep(standing);
  if (base === undefined || branch === spec.branch) return undefined;
  const isWorking = spec.tasks.some(({ progress }) => progress.status === 'in_progress');
  if (isWorking || (isBegun(spec) && !(away && branch === base))) return undefined;
  const start = startsFromBase ? [position.refs.has(base) ? base : `origin/${base}`] : [];
  // HEAD has all of a branch that exists, so moving it here loses nothing.
  const create = away ? '--force-create' : '--create';
  return (
    findObstacle(standing, startsFromBase ? dirtyIn(standing) : []) ??
    makeStep(
      'branch',
      'agent',
      `${spec.id} is built on a branch of its own.`,
      git(
        startsFromBase && !away
          ? ['switch', '--no-track', create, spec.branch, ...start]
          : ['switch', create, spec.branch],
      ),
    )
  );
}

function findObstacle({ spec, position }: Standing, files: readonly string[]): Step | undefined {
  const { id, branch } = spec;
  if (!isBranchName(branch))
    return makeStep(
      'branch',
      'person',
      `${quote(branch)} is not a valid branch name.`,
      specrill(['spec', 'set-branch', id], 'spec.set-branch', { spec: id }, [
        { key: 'branch', prompt: `The branch of ${id}` },
      ]),
    );
  const workTree = position?.refs.get(branch)?.workTree;
  if (workTree)
    return makeStep(
      'decide',
      'person',
      `The branch of ${id} is checked out in ${workTree}. Go on there.`,
      git(['worktree', 'list']),
    );
  if (files.length === 0) return undefined;
  return makeStep(
    'decide',
    'person',
    `Uncommitted changes in ${listed(files, 3)} stand in the way of a switch to ${branch}. Commit or stash them.`,
    git(['status']),
  );
}
