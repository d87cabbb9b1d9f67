import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { messageOf, Refusal } from '../base/errors';
import { isInside } from '../base/paths';
import { isFolder, MAX_FILE_BYTES, readContent, staysInside } from '../host/files';
import {
  moveFolder,
  removeFile,
  removeTemporaries,
  replaceFile,
  stageFile,
  type Staged,
} from '../host/replace-file';
import { WriteFailure } from '../host/write-failure';
import {
  failedGatesFolder,
  proofFolder,
  journalFile,
  runsFolder,
  turnsFolder,
  type Layout,
} from '../workspace/layout';
import type { FolderMove, Write } from './write';

const VERSION = 1;

const journalSchema = z.object({
  version: z.literal(VERSION),
  /** The work tree that the paths are relative to. */
  root: z.string(),
  writes: z.array(
    z.object({ path: z.string(), before: z.string().nullable(), after: z.string().nullable() }),
  ),
  move: z.object({ from: z.string(), to: z.string() }).optional(),
});

/**
 * Makes all of the writes and then the move, or none. The intent is recorded first, so if this process
 * is killed the next one finishes the job. The caller holds the store's lock.
 */
export function commitWrites(layout: Layout, writes: readonly Write[], move?: FolderMove): void {
  if (writes.length === 0 && !move) return;
  if (move && !canMove(layout.root, move))
    throw new Refusal(
      'file-changed',
      `Cannot move ${move.from} to ${move.to}.`,
      'Check that the first is a folder of this project and the second does not exist, then try again.',
    );
  for (const write of writes) {
    if (!isAllowed(layout, layout.root, write))
      throw new Refusal(
        'path-outside',
        `${write.path} points outside the project.`,
        'Replace the symbolic link with a real file or folder.',
      );
    if (Buffer.byteLength(write.after ?? '') > MAX_FILE_BYTES)
      throw new Refusal(
        'file-too-large',
        `${write.path} would be over 5 MB.`,
        'Put logs and data in files of their own.',
      );
    if (!holds(layout.root, write.path, write.before))
      throw new Refusal(
        'file-changed',
        `${write.path} was changed by another process.`,
        'Try again.',
      );
  }
  const { root } = layout;
  const journal = journalFile(layout);
  const staged: Staged[] = [];
  let made = 0;
  try {
    removeTemporaries(journal);
    replaceFile(journal, JSON.stringify({ version: VERSION, root, writes, move }));
    // All content is on the disk before any file is replaced, since undoing would need space too.
    for (const write of writes) staged.push(stage(path.resolve(root, write.path), write.after));
    for (const each of staged) {
      each.commit();
      made++;
    }
    if (move) makeMove(root, move);
  } catch (error) {
    const isUndone = undo(layout, writes.slice(0, made), staged);
    throw new WriteFailure(
      isUndone
        ? `Nothing was changed, because a write failed: ${messageOf(error)}`
        : `The change is unfinished, and the next command that can write will finish it. To stop that, delete ${journal}. ${messageOf(error)}`,
    );
  }
  try {
    removeFile(journal);
  } catch {
    // The change is made, and replaying it does nothing.
  }
}

const stage = (file: string, text: string | null): Staged =>
  text === null
    ? { commit: () => removeFile(file), discard: () => undefined }
    : stageFile(file, text);

/** False if the journal is still there. */
function undo(layout: Layout, made: readonly Write[], staged: readonly Staged[]): boolean {
  const discard = () => staged.toReversed().forEach((each) => each.discard());
  try {
    // First for the space, and afterwards for the folders that have become empty.
    discard();
    replay(
      layout.root,
      made.toReversed().map((write) => ({ ...write, before: write.after, after: write.before })),
    );
    discard();
    removeFile(journalFile(layout));
    return true;
  } catch {
    return !fs.existsSync(journalFile(layout));
  }
}

/** Finishes the writes of a process that was killed. The caller holds the store's lock. */
export function recover(layout: Layout): void {
  const file = journalFile(layout);
  if (!fs.existsSync(file)) return;
  const journal = parseJournal(fs.readFileSync(file, 'utf8'));
  if (!journal)
    throw new Refusal(
      'journal-unknown',
      `${file} contains an unfinished change that this version of Specrill cannot read.`,
      'Update Specrill, or delete that file to abandon the change.',
    );
  // Outside git the journal lies among the project's own files, so it is not believed about the root.
  const root = layout.git ? journal.root : layout.root;
  if (isFolder(root))
    replay(
      root,
      journal.writes.filter((write) => isAllowed(layout, root, write)),
    );
  if (journal.move && canMove(root, journal.move)) makeMove(root, journal.move);
  removeFile(file);
}

function canMove(root: string, move: FolderMove): boolean {
  const [from, to] = [path.resolve(root, move.from), path.resolve(root, move.to)];
  return isFolder(from) && !fs.existsSync(to) && staysInside(root, from) && staysInside(root, to);
}

const makeMove = (root: string, { from, to }: FolderMove) =>
  moveFolder(path.resolve(root, from), path.resolve(root, to));

function parseJournal(text: string) {
  try {
    return journalSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** A file that someone has edited since is left as they made it. */
function replay(root: string, writes: readonly Write[]): void {
  for (const write of writes) {
    const file = path.resolve(root, write.path);
    removeTemporaries(file);
    if (!holds(root, write.path, write.before)) continue;
    if (write.after === null) removeFile(file);
    else replaceFile(file, write.after);
  }
}

function isAllowed(layout: Layout, root: string, write: Write): boolean {
  const file = path.resolve(root, write.path);
  const isState =
    !layout.state.startsWith('.flow/') && isInside(path.resolve(layout.root, layout.state), file);
  // A project below the top of its repository shares the glossaries above it.
  const isGlossary =
    path.basename(file) === 'GLOSSARY.md' && staysInside(layout.git?.top ?? root, file);
  // A run also claims work trees of other repositories. Their paths come from the user, not from a file in this one.
  const isOwn =
    layout.git !== undefined &&
    (isInside(runsFolder(layout), file) ||
      isInside(failedGatesFolder(layout), file) ||
      isInside(proofFolder(layout), file) ||
      isInside(turnsFolder(layout), file) ||
      file.endsWith(path.join('specrill', 'claim.json')));
  return isOwn || isState || isGlossary || staysInside(root, file);
}

function holds(root: string, file: string, expected: string | null): boolean {
  const { text, bom, problem } = readContent(path.resolve(root, file));
  return problem
    ? problem.kind === 'missing' && expected === null
    : (bom ? '\uFEFF' : '') + text === expected;
}
