import path from 'node:path';
import { unique } from '../base/collections';
import { relativePath } from '../base/paths';
import { findEvidenceRoot } from '../dialects/flow/evidence/folder';
import { resolveCommits } from '../history/refs';
import type { Git } from '../host/git';
import type { Project } from '../specs/project';
import { GLOBAL_CRITERIA_FILE } from '../workspace/layout';
import { isBookkeeping } from './tree-state';

/** By commit, the paths in which it differs from another, relative to the root. */
export type ChangedSince = ReadonlyMap<string, readonly string[]>;

/** Compares content, so history may have been rewritten. A commit that git lacks is left out. */
export async function loadChangedSince(
  project: Project,
  git: Git,
  tip: string,
  commits: readonly string[],
): Promise<ChangedSince> {
  const names = unique(commits).filter((name) => name !== tip && /^[0-9a-f]{7,64}$/i.test(name));
  const resolved = await resolveCommits(git, names);
  const known = unique(resolved.filter((commit) => commit !== undefined));
  const paths = new Map<string, string[]>();
  if (known.length > 0) {
    const output = await git.text(
      [...DIFF_TREE, '--name-only', '--no-renames', '--format=%x01%H'],
      known.map((commit) => `${commit} ${tip}\n`).join(''),
    );
    for (const record of output.split('\x01').slice(1)) {
      const [commit = '', ...files] = record.split(/\0\n?/).filter(Boolean);
      paths.set(commit, files.map(fromTop(project)));
    }
  }
  return new Map([
    [tip, []],
    ...names.flatMap((name, index) => {
      const changed = paths.get(resolved[index] ?? '');
      return changed ? [[name, changed] as const] : [];
    }),
  ]);
}

/** Reads a commit from each line, and after it the commit to compare with, if not its parent. */
export const DIFF_TREE = ['diff-tree', '--stdin', '--always', '-r', '-z'];

/** Turns a path from the top of the repository into one from the root. */
export function fromTop({ root, snapshot }: Project): (file: string) => string {
  const top = snapshot.layout.git?.top ?? root;
  return (file) => (top === root ? file : relativePath(root, path.join(top, file)));
}

/** Receipts, statuses, summaries and the like. A commit of them changes nothing that evidence is about. */
export function isOwnRecord(project: Project, file: string): boolean {
  const evidence = findEvidenceRoot(project);
  if (file === GLOBAL_CRITERIA_FILE) return false;
  if (isBookkeeping(file)) return true;
  // The folder may be one that holds other files too. Ours lie under a spec's id.
  const [spec = '', name] =
    evidence && file.startsWith(`${evidence}/`) ? file.slice(evidence.length + 1).split('/') : [];
  return name !== undefined && project.spec(spec) !== undefined;
}

/** False if that is not known. */
export const hasSameCode = (project: Project, changed: readonly string[] | undefined): boolean =>
  changed?.every((file) => isOwnRecord(project, file)) ?? false;
