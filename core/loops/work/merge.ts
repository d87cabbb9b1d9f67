import path from 'node:path';
import { Refusal } from '../../base/errors';
import { relativePath } from '../../base/paths';
import { mergeSidecar } from '../../dialects/flow/sidecar-merge';
import { runGate } from '../../evidence/gates';
import { loadTreeState, pathsBetween } from '../../evidence/tree-state';
import { resolveCommits } from '../../history/refs';
import { failureOf } from '../../host/tools';
import {
  describeConflict,
  forgetTaskWorkTree,
  loadTaskWorkTrees,
  saveTaskWorkTree,
  type TaskWorkTree,
} from '../../loop-state/task-work-trees';
import { findLiveRun, loadRun } from '../../runs/record';
import { change } from '../../session/change';
import { requireTask } from '../../specs/lookup';
import { reviewLock } from '../../store/flowctl-locks';
import { writeResolved } from '../../store/write';
import type { Tick } from '../shared/runner';
import { commitRecords, currentBranch, readSpec } from '../shared/spec-steps';
import { openTaskWorkTree, removeTaskWorkTree, tickIn, tipOf } from './work-trees';

/** Merges the branch of each finished task in order, then runs the gates once on the result. */
export async function mergeTaskWorkTrees(tick: Tick, id: string): Promise<void> {
  const { layout } = tick.session;
  for (const workTree of loadTaskWorkTrees(layout, id)) {
    if (currentBranch(tick) !== workTree.into)
      throw new Refusal(
        'branch-changed',
        `${workTree.task} must be merged into ${workTree.into}, which is not checked out.`,
        'Switch to it, and run this again.',
      );
    const settled =
      workTree.state === 'merged' ? workTree : await mergeIfFinished(tick, id, workTree);
    if (settled.state === 'merged') await removeTaskWorkTree(tick, settled);
  }
  const merged = loadTaskWorkTrees(layout, id).filter(({ state }) => state === 'merged');
  if (merged.length === 0) return;
  const { project } = await readSpec(tick, id);
  const done = merged.filter(({ task }) => requireTask(project, task).progress.status === 'done');
  for (const gate of done.length > 0 ? Object.keys(project.settings.gates) : []) {
    const { passed, message } = await runGate(tick.session, { gate });
    tick.say(message);
    if (!passed)
      throw new Refusal(
        'gate-failed',
        `The gate ${gate} fails after merging ${done.map(({ task }) => task).join(', ')}.`,
        `Commit a fix, then run "specrill work ${id}".`,
      );
  }
  for (const workTree of merged) forgetTaskWorkTree(layout, workTree);
}

async function mergeIfFinished(
  tick: Tick,
  id: string,
  recorded: TaskWorkTree,
): Promise<TaskWorkTree> {
  const { layout } = tick.session;
  if (findLiveRun(layout, recorded.task)) return recorded;
  // A person who merges it may well delete its branch too.
  const offered = recorded.tip && ((await tipOf(tick, recorded)) ?? recorded.tip);
  if (offered && (await isMerged(tick, offered)))
    return saveTaskWorkTree(layout, { ...recorded, state: 'merged' });
  const workTree = await openTaskWorkTree(tick, recorded);
  const inner = tickIn(tick, workTree);
  const task = requireTask((await readSpec(inner, id)).project, workTree.task);
  const isFinished =
    task.progress.status === 'done' && loadRun(layout, task.id)?.root === inner.session.layout.root;
  // Code that has not approved its run stays where it is. Records, such as why a task is blocked, come back.
  if (!isFinished && (await holdsCode(inner, workTree))) return workTree;
  await commitRecords(inner, id, `${isFinished ? 'finish' : 'record'} ${task.id}`);
  const tip = await tick.tools.git('rev-parse', `refs/heads/${workTree.branch}`);
  if (await isMerged(tick, tip)) return saveTaskWorkTree(layout, { ...workTree, state: 'merged' });

  await commitRecords(tick, id, `record ${id}`);
  const merging = saveTaskWorkTree(layout, { ...workTree, state: 'merging', tip });
  const command = ['merge', '--no-ff', '--no-commit', '-m', `Merge ${task.id}`, tip];
  const ended = await tick.tools.tryGit(command);
  if ((await mergeHeadOf(tick)) === tip) return concludeMerge(tick, id, merging);
  saveTaskWorkTree(layout, workTree);
  throw failureOf(['git', ...command], ended);
}

const isMerged = async ({ git }: Tick, commit: string) =>
  (await git.run(['merge-base', '--is-ancestor', commit, 'HEAD'])).code === 0;

const mergeHeadOf = async ({ git }: Tick) => (await resolveCommits(git, ['MERGE_HEAD']))[0];

async function holdsCode(
  { session: { layout }, git, tools }: Tick,
  workTree: TaskWorkTree,
): Promise<boolean> {
  const base = await tools.git('merge-base', 'HEAD', `refs/heads/${workTree.into}`);
  const committed = (await pathsBetween(git, base, 'HEAD')).map((file) =>
    relativePath(layout.root, path.join(workTree.folder, file)),
  );
  const { dirty } = await loadTreeState(layout, git);
  return dirty.length > 0 || committed.some((file) => !file.startsWith('.flow/'));
}

/** Takes up a task's merge that a killed command, or a person who resolved its conflict, left open. */
export async function resumeMerge(tick: Tick, id: string): Promise<void> {
  const head = await mergeHeadOf(tick);
  if (!head) return;
  for (const workTree of loadTaskWorkTrees(tick.session.layout, id))
    if (
      workTree.tip &&
      workTree.into === currentBranch(tick) &&
      head === (await tipOf(tick, workTree))
    ) {
      await concludeMerge(tick, id, workTree);
      return;
    }
  throw new Refusal('merge-open', 'A merge is in progress.', 'Commit or abort it first.');
}

async function concludeMerge(
  tick: Tick,
  id: string,
  workTree: TaskWorkTree,
): Promise<TaskWorkTree> {
  const { layout } = tick.session;
  await resolveSidecar(tick, id);
  const files = (
    await tick.git.text(['diff', '--name-only', '--no-relative', '--diff-filter=U', '-z'])
  )
    .split('\0')
    .filter(Boolean);
  if (files.length === 0) {
    await tick.tools.git('commit', '--quiet', '--message', `Merge ${workTree.task}`);
    const merged = saveTaskWorkTree(layout, { ...workTree, state: 'merged' });
    const { progress } = requireTask((await readSpec(tick, id)).project, workTree.task);
    tick.say(
      progress.status === 'done'
        ? `Merged ${workTree.task}.`
        : `${workTree.task} is not done. Only its records were merged.`,
    );
    return merged;
  }
  // Aborting a person's merge would throw away what they have resolved so far.
  if (workTree.state !== 'merging')
    throw new Refusal(
      'merge-open',
      `The merge of ${workTree.task} still has conflicts in ${files.join(', ')}.`,
      'Resolve and stage them, then run this again.',
    );
  await tick.tools.git('merge', '--abort');
  const conflict = saveTaskWorkTree(layout, { ...workTree, state: 'conflict', files });
  tick.say(describeConflict(conflict));
  return conflict;
}

/** Every task's review writes to the spec's sidecar, at the same lines. */
async function resolveSidecar(tick: Tick, id: string): Promise<void> {
  const { sidecar } = await readSpec(tick, id);
  if (!sidecar) return;
  const [base, ours, theirs] = await Promise.all(
    [1, 2, 3].map(async (stage) => {
      const { code, stdout } = await tick.git.run([
        'cat-file',
        'blob',
        `:${stage}:./${sidecar.path}`,
      ]);
      return code === 0 ? stdout.toString() : undefined;
    }),
  );
  const text = ours && theirs && mergeSidecar({ base, ours, theirs });
  if (!text) return;
  await change(tick.session, () => ({
    writes: [writeResolved(sidecar, text)],
    locks: [reviewLock(id)],
    result: {},
  }));
  await tick.tools.git('add', '--', sidecar.path);
}
