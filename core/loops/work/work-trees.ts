import fs from 'node:fs';
import path from 'node:path';
import { Refusal } from '../../base/errors';
import { isInside } from '../../base/paths';
import { resolveCommits } from '../../history/refs';
import { findStats, listFolder, makeFolder, realPath } from '../../host/files';
import { openGit } from '../../host/git';
import { openTools } from '../../host/tools';
import { Lease } from '../../loop-state/lease';
import {
  saveTaskWorkTree,
  WORK_TREE_VERSION,
  workTreeRecordFile,
  type TaskWorkTree,
} from '../../loop-state/task-work-trees';
import { sessionAt } from '../../session/session';
import type { Task } from '../../specs/project';
import { CONFIG_FILE, SETTINGS_FILE, TASKS } from '../../workspace/layout';
import type { Tick } from '../shared/runner';
import { currentBranch } from '../shared/spec-steps';
import { workTask, type TaskResult } from '../shared/task-steps';

const topOf = ({ session: { layout } }: Tick) => layout.git?.top ?? layout.root;

/** Records a work tree for the task. `openTaskWorkTree` makes it. */
export async function recordTaskWorkTree(tick: Tick, { id }: Task): Promise<TaskWorkTree> {
  const { layout, env } = tick.session;
  // Without these the work tree would run other gates, or skip its review.
  for (const file of [CONFIG_FILE, SETTINGS_FILE, `${TASKS}/${id}.md`])
    if (await tick.tools.git('status', '--porcelain', '--ignored', '-uall', '--', file))
      throw new Refusal(
        'tree-dirty',
        `${file} is not committed, so it would be missing from a task's work tree.`,
        'Commit it, or work without --parallel.',
      );
  const top = realPath(topOf(tick));
  const parent = path.resolve(top, env.SPECRILL_WORKTREES || `${top}.specrill`);
  if ([top, layout.git?.common ?? top].some((folder) => isInside(folder, parent)))
    throw new Refusal(
      'path-inside',
      `${parent} is inside the repository.`,
      'Set SPECRILL_WORKTREES to a folder outside it.',
    );
  makeFolder(parent);
  // The random part makes sure that a branch or folder of this name is ours to remove.
  const name = `${id}-${crypto.randomUUID().slice(0, 6)}`;
  return saveTaskWorkTree(layout, {
    version: WORK_TREE_VERSION,
    task: id,
    into: currentBranch(tick) ?? 'HEAD',
    branch: `specrill/${name}`,
    folder: path.join(realPath(parent), name),
    state: 'creating',
  });
}

export const tipOf = async ({ git }: Tick, { branch }: TaskWorkTree): Promise<string | undefined> =>
  (await resolveCommits(git, [`refs/heads/${branch}`]))[0];

/** Makes its work tree, or makes it again from its branch if the folder is gone. */
export async function openTaskWorkTree(tick: Tick, workTree: TaskWorkTree): Promise<TaskWorkTree> {
  const { layout } = tick.session;
  const isNew = workTree.state === 'creating';
  // A checkout that was cut short holds no work.
  if (isNew) fs.rmSync(workTree.folder, { recursive: true, force: true });
  if (findStats(workTree.folder)) return workTree;
  const hasBranch = (await tipOf(tick, workTree)) !== undefined;
  if (!hasBranch && !isNew)
    throw new Refusal(
      'lane-lost',
      `The branch and the work tree of ${workTree.task} are gone.`,
      `Restore ${workTree.branch}, or delete ${workTreeRecordFile(layout, workTree.task)}, cancel the task's run and reset it.`,
    );
  // Git still lists a folder that is gone, and locks one that it was making. Each takes a --force.
  const target = hasBranch
    ? [workTree.folder, workTree.branch]
    : ['-b', workTree.branch, workTree.folder, 'HEAD'];
  await tick.tools.git('worktree', 'add', '--quiet', '--force', '--force', ...target);
  return isNew ? saveTaskWorkTree(layout, { ...workTree, state: 'working' }) : workTree;
}

/** The same tick, in the same project of the task's work tree. */
export function tickIn(tick: Tick, { folder, task }: TaskWorkTree): Tick {
  const { layout, signal } = tick.session;
  const root = path.join(folder, path.relative(topOf(tick), layout.root));
  const say = (text: string) => tick.say(`[${task}] ${text}`);
  const env = {
    ...tick.session.env,
    // A relative one would give each work tree a state of its own.
    ...(tick.session.env.FLOW_STATE_DIR && {
      FLOW_STATE_DIR: path.resolve(layout.root, layout.state),
    }),
  };
  const session = sessionAt(root, { ...tick.session, cwd: root, env, progress: say });
  return {
    ...tick,
    session,
    say,
    git: openGit(root),
    tools: openTools(root, env, signal),
    ask: (role, backend, prompt, within = session, id) =>
      tick.ask(role, backend, prompt, within, id),
  };
}

export async function workInOwnTree(tick: Tick, workTree: TaskWorkTree): Promise<TaskResult> {
  const inner = tickIn(tick, workTree);
  const lease = await Lease.take(inner.session.layout, 'work');
  try {
    inner.say(`Working in ${workTree.folder}`);
    return await workTask(inner, workTree.task);
  } finally {
    lease.release();
  }
}

/** Removes a merged task's work tree and branch, unless they hold something that is nowhere else. */
export async function removeTaskWorkTree(tick: Tick, workTree: TaskWorkTree): Promise<void> {
  const { folder, branch } = workTree;
  const succeeds = async (...args: string[]) => (await tick.tools.tryGit(args)).code === 0;
  // Git refuses to remove uncommitted work, but overlooks new files if it is set to hide them.
  await succeeds('-c', 'status.showUntrackedFiles=all', 'worktree', 'remove', folder);
  if (findStats(folder)) return tick.say(`Kept ${folder}: it may hold uncommitted work.`);
  if ((await tipOf(tick, workTree)) && !(await succeeds('branch', '--delete', branch)))
    tick.say(`Kept ${branch}: it has commits that are not merged.`);
  const parent = path.dirname(folder);
  if (parent.endsWith('.specrill') && findStats(parent) && listFolder(parent).length === 0)
    fs.rmdirSync(parent);
}
