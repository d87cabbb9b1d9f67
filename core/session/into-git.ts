import fs from 'node:fs';
import path from 'node:path';
import { isInside } from '../base/paths';
import { findStats, listFolder, removeEmptyFolders, staysInside } from '../host/files';
import { ifGitFails, openGit } from '../host/git';
import { replaceFile } from '../host/replace-file';
import { isDiskFault } from '../host/write-failure';
import { withStore } from '../store/store';
import { ledgerFolder, ownFolder, PLAIN_OWN, PLAIN_STATE, type Layout } from '../workspace/layout';

/**
 * Moves what a project kept in `.flow/` while it was in no repository to where it is kept in one.
 * Files that git tracks may have come with a clone, and are not believed. Not for an untrusted workspace.
 */
export async function moveIntoGit(layout: Layout): Promise<void> {
  const { root } = layout;
  if (!layout.git) return;
  const [state, own] = [path.join(root, PLAIN_STATE), path.join(root, PLAIN_OWN)];
  const isMovable = async (folder: string) =>
    !isInside(folder, path.resolve(root, layout.state)) &&
    fs.lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === true &&
    staysInside(root, folder) &&
    (await openGit(root)
      .text(['ls-files', '--', folder])
      .then((tracked) => tracked === '', ifGitFails(false)));
  const [movesState, movesOwn] = await Promise.all([isMovable(state), isMovable(own)]);
  if (!movesState && !movesOwn) return;
  const moveState = () => {
    if (!movesState) return;
    for (const { name } of listFolder(state))
      if (name !== 'locks' && name !== '.gitignore')
        copyAll(path.join(state, name), path.resolve(root, layout.state, name));
    remove(state);
  };
  try {
    // The old lock waits for a change that began before `git init`, and finishes one that was cut short.
    const isOldLockOurs = movesOwn || (!findStats(own) && staysInside(root, own));
    await withStore(isOldLockOurs ? { root, git: undefined, state: PLAIN_STATE } : layout, () => {
      moveState();
      if (movesOwn) moveOwn(own, layout);
    });
    if (isOldLockOurs) removeEmptyFolders(own, root);
  } catch (error) {
    // Where nothing can be written, the files can still be read. The next command tries again.
    if (!isDiskFault(error)) throw error;
  }
}

const OF_WORK_TREE = new Set(['failed-gates', 'proof', 'lenses', 'ralph-closing.json']);
/** The first two are spent. The others need a repository, so they were not made here. */
const DROPPED = new Set(['cache', 'loop', 'runs', 'turns', 'lanes', 'claim.json']);

function moveOwn(own: string, layout: Layout): void {
  const clone = ownFolder(layout, 'clone');
  for (const entry of listFolder(own)) {
    const { name } = entry;
    const from = path.join(own, name);
    const folder = name.endsWith('-strikes.json')
      ? ledgerFolder(layout)
      : ownFolder(layout, OF_WORK_TREE.has(name) ? 'work-tree' : 'clone');
    if (name === 'store.lock') continue;
    if (name === 'verdicts.jsonl' && entry.isFile()) joinVerdicts(from, own, clone);
    else if (!DROPPED.has(name)) copyAll(from, path.join(folder, name));
    remove(from);
  }
}

/** The older lines come first. Each may name its log, which moves too. */
function joinVerdicts(from: string, own: string, clone: string): void {
  const to = path.join(clone, path.basename(from));
  const inJson = (folder: string) => JSON.stringify(folder).slice(1, -1);
  const older = fs.readFileSync(from, 'utf8').replaceAll(inJson(own), () => inJson(clone));
  const newer = findStats(to) ? fs.readFileSync(to, 'utf8') : '';
  if (!newer.startsWith(older)) replaceFile(to, older + newer);
}

/** A file at a time, so that it can be repeated. One that is there already was written later, and wins. */
function copyAll(from: string, to: string): void {
  const stats = fs.lstatSync(from, { throwIfNoEntry: false });
  if (stats?.isDirectory())
    for (const { name } of listFolder(from)) copyAll(path.join(from, name), path.join(to, name));
  else if (stats?.isFile() && !findStats(to)) replaceFile(to, fs.readFileSync(from));
}

const remove = (file: string) => fs.rmSync(file, { recursive: true, force: true });
