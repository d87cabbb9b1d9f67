import fs from 'node:fs';
import path from 'node:path';
import { isInside } from '../base/paths';
import { isSamePlace, readContent, realPath } from '../host/files';
import { findGitFolders, type GitFolders } from '../host/git-folders';
import { placeRun } from './stored/place';
import type { Run, StoredRun } from './stored/schema';
import { RUN_VERSION } from './stored/version';

// The hook reads this before every write, so nothing here may load a library.

/** Says which run owns a work tree. On disk `root` is relative to its top, and `file` to its git directory. */
export interface Claim {
  readonly task: string;
  readonly root: string;
  readonly file: string;
}

export const claimFile = ({ own }: GitFolders): string => path.join(own, 'specrill', 'claim.json');

/** With its run, unless that cannot be read. Throws if there is a claim and it cannot be read. */
export function findClaim(folder: string): (Claim & { readonly run: Run | undefined }) | undefined {
  const git = findGitFolders(folder);
  if (!git) return undefined;
  const { text, problem } = readContent(claimFile(git));
  if (problem?.kind === 'missing') return undefined;
  const stored = JSON.parse(text) as Claim & { version: number };
  if (!isKnown(stored)) throw new Error('the run is from a newer Specrill');
  const claim = (stored.version === 1 ? findLocal(stored, git) : undefined) ?? {
    task: stored.task,
    root: path.resolve(git.top, stored.root),
    file: path.resolve(git.own, stored.file),
  };
  // A run whose file was deleted is abandoned.
  if (!fs.existsSync(claim.file)) return undefined;
  const run = readClaimedRun(claim);
  // A copy of a work tree has a copy of its claim.
  const isMember = run?.repositories.some(({ top }) => isSamePlace(top, git.top)) ?? true;
  return isMember ? { ...claim, run } : undefined;
}

/** The claim on the work tree, or on the one that it is a submodule of. */
export function findEnclosingClaim(folder: string): ReturnType<typeof findClaim> {
  const claim = findClaim(folder);
  const git = claim ? undefined : findGitFolders(folder);
  const above = git && findGitFolders(path.dirname(git.top));
  return above && isInside(realPath(path.join(above.own, 'modules')), realPath(git.own))
    ? findEnclosingClaim(above.top)
    : claim;
}

const isKnown = ({ version }: { version: number }) => version === 1 || version === RUN_VERSION;

function readClaimedRun({ root, file }: Claim): Run | undefined {
  const git = findGitFolders(root);
  try {
    const stored = JSON.parse(readContent(file).text) as StoredRun;
    return git && isKnown(stored) ? placeRun(stored, root, git) : undefined;
  } catch {
    return undefined;
  }
}

/** Version 1 held absolute paths. If this clone has the run that they mean, they are from before a move or a copy. */
function findLocal({ task, root, file }: Claim, git: GitFolders): Claim | undefined {
  const [tail = '', project = ''] =
    /specrill\/(?:projects\/([^/]+)\/)?runs\/[^/]+$/.exec(file.replaceAll('\\', '/')) ?? [];
  const local = path.join(git.common, tail);
  return readContent(local).text.includes(JSON.stringify(root))
    ? { task, root: path.join(git.top, decodeURIComponent(project)), file: local }
    : undefined;
}
