import { unique } from '../../base/collections';
import { isOwnRecord } from '../../evidence/changed-since';
import { ifGitFails, type Git } from '../../host/git';
import type { Project } from '../../specs/project';
import { OtherFiles } from '../../workspace/other-files';
import { readStatus } from '../citations/git-files';
import type { Result } from './results';

export type Tree = Result['tree'];

/** A file past this many is taken to have changed. */
const MAX_DIRTY = 2000;

/** Enough to tell later whether any file has changed, without reading them all. */
export async function loadTree(project: Project, git: Git | undefined): Promise<Tree> {
  const { layout } = project.snapshot;
  const status = await (git && readStatus(layout, git).catch(ifGitFails(undefined)));
  const disk = new OtherFiles(layout);
  const dirty = (status?.changed ?? []).filter((file) => !isOwnRecord(project, file));
  return {
    head: status?.head,
    dirty: Object.fromEntries(dirty.slice(0, MAX_DIRTY).map((file) => [file, disk.digest(file)])),
  };
}

/** Gives whether a file's content is not what it was in `tree`. If git has lost the commit, none is known to be the same. */
export async function loadChanged(
  project: Project,
  git: Git,
  { head, dirty }: Tree,
  untracked: readonly string[],
): Promise<(file: string) => boolean> {
  const args = ['diff', '--name-only', '--relative', '--no-renames', '-z'];
  const diff = head && /^[0-9a-f]+$/.test(head) ? await git.run([...args, head, '--']) : undefined;
  const differing = new Set([...namesIn(diff?.stdout.toString() ?? ''), ...untracked]);
  const { otherFiles } = project.snapshot;
  return (file) => {
    if (Object.hasOwn(dirty, file)) return otherFiles.digest(file) !== dirty[file];
    return diff?.code === 0 ? differing.has(file) : otherFiles.exists(file);
  };
}

/** The files that git tracks, and those that it would add. */
export async function loadListing(git: Git): Promise<{ files: string[]; untracked: string[] }> {
  const args = ['ls-files', '-z', '-t', '--cached', '--others', '--exclude-standard'];
  const entries = namesIn(await git.text([...args, '--', '.', ':(exclude).flow']));
  const paths = (some: readonly string[]) => unique(some.map((entry) => entry.slice(2)));
  return {
    files: paths(entries),
    untracked: paths(entries.filter((each) => each.startsWith('?'))),
  };
}

const namesIn = (output: string) => output.split('\0').filter(Boolean);
