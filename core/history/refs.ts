import { UsageError } from '../base/errors';
import type { Git } from '../host/git';

/** The commit that each name resolves to, if any. Names travel on stdin, so none is an option. */
export async function resolveCommits(
  git: Git,
  names: readonly string[],
): Promise<(string | undefined)[]> {
  if (names.length === 0) return [];
  const query = names.map((name) => `${name.replace(/\s/g, '?')}^{commit}\n`).join('');
  const lines = (await git.text(['cat-file', '--batch-check'], query)).split('\n');
  return names.map((_, index) => /^([0-9a-f]+) commit /.exec(lines[index] ?? '')?.[1]);
}

export async function requireCommit(git: Git, name: string): Promise<string> {
  const [commit] = await resolveCommits(git, [name]);
  if (!commit)
    throw new UsageError(`Cannot find the commit "${name}". Check the name, or fetch it first.`);
  return commit;
}

export const DEFAULT_BRANCHES = ['origin/HEAD', 'origin/main', 'main', 'origin/master', 'master'];

export async function findDefaultBranch(
  git: Git,
): Promise<{ name: string; commit: string } | undefined> {
  const commits = await resolveCommits(git, DEFAULT_BRANCHES);
  return DEFAULT_BRANCHES.flatMap((name, index) => {
    const commit = commits[index];
    return commit ? [{ name, commit }] : [];
  })[0];
}

/** Without the remote's name, such as `main`. */
export async function findDefaultBranchName(git: Git): Promise<string | undefined> {
  const name = (await findDefaultBranch(git))?.name;
  const full = name === 'origin/HEAD' ? await git.text(['rev-parse', '--abbrev-ref', name]) : name;
  return full?.trim().replace(/^origin\//, '');
}

export async function findMergeBase(git: Git, commit: string): Promise<string | undefined> {
  const { code, stdout } = await git.run(['merge-base', commit, 'HEAD']);
  return code === 0 ? stdout.toString().trim() : undefined;
}

/** Those that name a commit which HEAD does not contain. A hash that git does not know may be from elsewhere. */
export async function findUnreachable(git: Git, hashes: readonly string[]): Promise<Set<string>> {
  const [head, ...commits] = await resolveCommits(
    git,
    hashes.length > 0 ? ['HEAD', ...hashes] : [],
  );
  const known = commits.filter((commit) => commit !== undefined);
  if (!head || known.length === 0) return new Set();
  const outside = new Set(
    (await git.text(['rev-list', '--stdin'], [...known, `^${head}`, ''].join('\n'))).split('\n'),
  );
  return new Set(hashes.filter((_, index) => outside.has(commits[index] ?? '-')));
}
