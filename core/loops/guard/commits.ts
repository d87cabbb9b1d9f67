import { unique } from '../../base/collections';
import { loadBlobs } from '../../history/file-log';
import { findDefaultBranchName, resolveCommits } from '../../history/refs';
import type { Git } from '../../host/git';
import { isSame, type RecordPlaces } from './records';
import type { Turn } from './turn';

/** What git has done to the records since a turn began. */
export interface Commits {
  /** Changed in commits that were made on the turn's branch, which count as the agent's. */
  readonly own: readonly string[];
  /** Changed by a pull, a merge or a switch alone. Absent content is a deleted file. */
  readonly brought: ReadonlyMap<string, Buffer | undefined>;
  /** The own ones as the branch has them now. */
  readonly committed: ReadonlyMap<string, Buffer | undefined>;
}

export async function loadCommits(
  git: Git,
  { head: start, branch }: Turn,
  places: RecordPlaces,
): Promise<Commits> {
  const [from, head, tip] = await resolveCommits(git, [
    start ?? 'HEAD',
    'HEAD',
    branch ? `refs/heads/${branch}` : 'HEAD',
  ]);
  if (!from || !head || (head === from && tip === from))
    return { own: [], brought: new Map(), committed: new Map() };
  const names = async (command: string, ...args: string[]) =>
    (await git.text([command, '--name-only', '--relative', '--no-renames', '-z', ...args, '--']))
      .split('\0')
      .filter((file) => places.has(file));
  const base = await findDefaultBranchName(git);
  const [shared] = base && base !== branch ? await resolveCommits(git, [`refs/heads/${base}`]) : [];
  const others = [shared ?? [], branch ? `--exclude=*/${branch}` : [], '--remotes'].flat();
  const log = ['--format=', '--no-show-signature', '--first-parent', '--no-merges'];
  const own = unique(tip ? await names('log', ...log, tip, '--not', from, ...others) : []);
  const contentsAt = async (commit: string, files: readonly string[]) => {
    const blobs = await loadBlobs(
      git,
      files.map((file) => `${commit}:./${file}`),
    );
    return new Map(files.map((file) => [file, blobs.get(`${commit}:./${file}`)]));
  };
  const committed = await contentsAt(tip ?? head, own);
  const moved = await contentsAt(head, await names('diff', from, head));
  const brought = [...moved].filter(
    ([file, content]) => !committed.has(file) || !isSame(content, committed.get(file)),
  );
  return { own, brought: new Map(brought), committed };
}
