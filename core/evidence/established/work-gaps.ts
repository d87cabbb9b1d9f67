import { listed, shortCommit } from '../../base/prose';
import type { Task } from '../../specs/project';
import type { Gap } from './gap';

/** What git shows of the commits that a task cites. */
export interface WorkFacts {
  readonly cited: readonly string[];
  /** Git has one of them, or a commit in HEAD names the task. */
  readonly found: boolean;
  /** Those that HEAD neither contains nor has in a rebased or amended form. */
  readonly outside: readonly string[];
  /** A commit in HEAD whose message says that it reverts one of them. */
  readonly revertedBy?: string | undefined;
  /**
   * What HEAD has of the changes in doubt: at least half of the lines, fewer, none, or every file
   * exactly as it was before them.
   */
  readonly content: 'present' | 'partly' | 'gone' | 'undone';
  /** HEAD has the task's Done summary, which a squash merge brings along. */
  readonly summaryInHead: boolean;
  /** A branch that has the commits outside, or if none is known, the Done summary. */
  readonly branch?: string | undefined;
}

/** A hash that HEAD lacks proves nothing, since rebases and squashes leave many such. Content decides. */
export function workGaps(task: Task, facts: WorkFacts | undefined, isFinishing = false): Gap[] {
  const { id } = task;
  const { cited = [], found, outside = [], revertedBy, content, branch } = facts ?? {};
  const redo = isFinishing
    ? 'cite the commits that hold the work'
    : `run "specrill task reset ${id}" to do it again`;
  const gap = (evidence: Gap['evidence'], text: string, restore: string): Gap[] => [
    {
      kind: 'work',
      evidence,
      task: id,
      text,
      next: `${restore}, or ${redo}.`,
      key: `work ${id} ${cited.map(shortCommit).join()}`.trimEnd(),
    },
  ];
  const absent = `The work of ${id} is not in HEAD`;
  if (!found) {
    if (isFinishing) return gap('missing', `${id} cites no commit that git knows.`, 'Pass --range');
    if (!task.isSummaryElsewhere) return [];
    if (branch)
      return gap('contrary', `${absent}: it is on ${branch}.`, `Switch to ${branch} or merge it`);
    const back = 'Switch to the branch that it was done on';
    return cited.length > 0
      ? gap('contrary', `${absent}: neither its commits nor its Done summary are here.`, back)
      : gap('missing', `${id} cites no commit, and its Done summary is not on this branch.`, back);
  }
  if (content === 'present') return [];
  if (revertedBy)
    return gap('contrary', `${absent}: ${shortCommit(revertedBy)} reverted it.`, 'Restore it');
  const [last] = outside.slice(-1);
  if (last === undefined)
    return gap('contrary', `${absent}: its changes have been undone.`, 'Restore them');
  if (content !== 'undone' && facts?.summaryInHead) return [];
  const commits = listed(outside.map(shortCommit), 3);
  const restore = branch
    ? `Switch to ${branch} or merge it`
    : `Restore it with "git merge ${shortCommit(last)}"`;
  const where = branch ? `it is on ${branch}` : `no branch has ${commits}`;
  const isContrary =
    content === 'undone' || (content === 'gone' && (isFinishing || task.isSummaryElsewhere));
  return isContrary
    ? gap('contrary', `${absent}: ${where}.`, restore)
    : gap('missing', `HEAD lacks ${commits} of ${id}, and most of what changed there.`, restore);
}
