import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { sha256 } from '../base/digest';
import { codeOf, Refusal } from '../base/errors';
import { parseJsonRecord } from '../formats/json';
import { isAlive } from '../host/alive';
import { findStats, makeFolder, readContent, staysInside } from '../host/files';
import { takeKernelLock } from '../host/kernel-lock';
import { writeFailureOf } from '../host/write-failure';
import { PLAIN_STATE, type Layout } from '../workspace/layout';

// The locks that flowctl takes, so that the two tools can work side by side. Each is a root-relative path.

export const taskLock = ({ state }: Layout, task: string): string => `${state}/locks/${task}.lock`;
export const taskNumberLock = (spec: string): string =>
  `.flow/locks/task-create-${sha256(spec).slice(0, 16)}.lock.d`;
export const reviewLock = (spec: string): string =>
  `.flow/locks/review-rounds-${sha256(spec)}.lock`;
export const SPEC_NUMBER_LOCK = '.flow/locks/native-fn-id-alloc.lock';
/** A directory, where the others are kernel locks. */
export const CONFIG_LOCK = '.flow/.locks/config.d';

const KERNEL_WAIT_SECONDS = 30;
const DIRECTORY_WAIT_MS = 10_000;
const DIRECTORY_STALE_MS = 120_000;

export async function withFlowctlLocks<T>(
  { root }: Layout,
  locks: readonly string[],
  work: () => Promise<T>,
): Promise<T> {
  const releases: (() => void)[] = [];
  try {
    // One order for everyone, so that two of us cannot wait for each other.
    for (const lock of [...new Set(locks)].sort()) {
      const file = path.resolve(root, lock);
      if (lock.startsWith('.flow/') && !staysInside(root, file))
        throw new Refusal(
          'path-outside',
          `${lock} points outside the project.`,
          'Replace the symbolic link with a real folder.',
        );
      const release = await take(root, lock).catch((error: unknown) => {
        throw writeFailureOf(error, file);
      });
      if (!release)
        throw new Refusal(
          'lock-busy',
          `Another process holds ${lock}.`,
          'Try again when it has finished.',
        );
      releases.push(release);
    }
    return await work();
  } finally {
    for (const release of releases) release();
  }
}

async function take(root: string, lock: string): Promise<(() => void) | undefined> {
  const file = path.resolve(root, lock);
  // State is written only under its task's lock, so a later `git init` finds all of it hidden.
  if (lock.startsWith(`${PLAIN_STATE}/`)) hideFromGit(path.join(root, PLAIN_STATE));
  if (lock.startsWith('.flow/')) hideFromGit(path.dirname(file));
  return lock === CONFIG_LOCK ? takeDirectoryLock(file) : takeKernelLock(file, KERNEL_WAIT_SECONDS);
}

/** The folder ignores itself, since `.flow/.gitignore` may be old or absent, and is the user's to commit. */
function hideFromGit(folder: string): void {
  const file = path.join(folder, '.gitignore');
  makeFolder(folder);
  // An empty one is what a full disk leaves.
  if (!findStats(file)?.size) {
    const { O_WRONLY, O_CREAT, O_NOFOLLOW } = fs.constants;
    const descriptor = fs.openSync(file, O_WRONLY | O_CREAT | O_NOFOLLOW);
    try {
      fs.writeSync(descriptor, '*\n');
    } finally {
      fs.closeSync(descriptor);
    }
  }
}

async function takeDirectoryLock(folder: string): Promise<(() => void) | undefined> {
  makeFolder(path.dirname(folder));
  for (const deadline = Date.now() + DIRECTORY_WAIT_MS; Date.now() < deadline; await sleep(50)) {
    try {
      fs.mkdirSync(folder);
      return own(folder);
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
      if (isAbandoned(folder)) await reclaim(folder);
    }
  }
  return undefined;
}

function own(folder: string): () => void {
  const release = () => fs.rmSync(folder, { recursive: true, force: true });
  try {
    fs.writeFileSync(
      path.join(folder, 'owner.json'),
      JSON.stringify({ pid: process.pid, host: os.hostname(), acquired_at: Date.now() / 1000 }),
    );
  } catch (error) {
    // Left behind, it would hold up flowctl and us for two minutes.
    release();
    throw error;
  }
  return release;
}

async function reclaim(folder: string): Promise<void> {
  const release = await takeKernelLock(`${folder}.reclaimer.lock`, 1);
  try {
    if (!release || !isAbandoned(folder)) return;
    const away = `${folder}.${process.pid}.stale`;
    fs.renameSync(folder, away);
    fs.rmSync(away, { recursive: true });
  } finally {
    release?.();
  }
}

function isAbandoned(folder: string): boolean {
  const schema = z.object({ pid: z.int().positive(), host: z.string(), acquired_at: z.number() });
  const owner = parseJsonRecord(readContent(path.join(folder, 'owner.json')).text, schema).value;
  const since = owner ? owner.acquired_at * 1000 : (findStats(folder)?.mtimeMs ?? Infinity);
  return (
    Date.now() - since > DIRECTORY_STALE_MS &&
    (!owner || (owner.host === os.hostname() && !isAlive(owner.pid)))
  );
}
