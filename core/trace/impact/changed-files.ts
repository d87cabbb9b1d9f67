import { compareText, unique } from '../../base/collections';
import { UsageError } from '../../base/errors';
import { findDefaultBranch, requireCommit } from '../../history/refs';
import { GitError, type Git } from '../../host/git';
import type { readStatus } from '../citations/git-files';

/**
 * The files that differ from where HEAD left `base`, committed or not, from the project root. A
 * renamed file is there under both names. Without a base it is the default branch, if there is one.
 */
export async function loadChangedFiles(
  git: Git,
  status: ReturnType<typeof readStatus>,
  base: string | undefined,
): Promise<string[]> {
  const [{ changed }, committed] = await Promise.all([status, changedOnBranch(git, status, base)]);
  return unique([...committed, ...changed]).sort(compareText);
}

async function changedOnBranch(
  git: Git,
  status: ReturnType<typeof readStatus>,
  base: string | undefined,
): Promise<string[]> {
  const commit =
    base === undefined ? (await findDefaultBranch(git))?.commit : await requireCommit(git, base);
  const { head } = await status;
  if (!commit || !head || commit === head) return [];
  const { code, stdout, stderr } = await git.run([
    ...['diff', '--name-only', '--relative', '--no-renames', '--no-ext-diff', '-z'],
    ...[`${commit}...${head}`, '--'],
  ]);
  if (code === 0) return stdout.toString().split('\0').filter(Boolean);
  if (!stderr.includes('merge base')) throw new GitError(`git diff failed: ${stderr.trim()}`);
  throw new UsageError(
    `HEAD shares no history with ${base ?? 'the default branch'}. In a shallow clone, run "git fetch --unshallow" first.`,
  );
}
