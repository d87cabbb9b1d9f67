import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { codeOf } from '../base/errors';
import { findStats, makeFolder } from '../host/files';
import { mayBeOpenElsewhere } from '../host/replace-file';
import { writeFailureOf } from '../host/write-failure';

/** A lock that is a folder's existence. Its holder renews it, and anyone may break one that is stale. */
export interface RenewedLock {
  /** False once it was broken, as it is when its holder has been suspended. */
  isHeld(): boolean;
  /** Never rejects: the work is done by then, and a lock that is left goes stale. */
  release(): Promise<void>;
}

// Node ignores this signal, so that a write over the limit on file size fails like any other. The
// exit hook of proper-lockfile makes it fatal again, unless someone else listens.
process.on('SIGXFSZ', () => undefined);

const POLL_MS = 20;
const ATTEMPTS_WHILE_OPEN = 40;

/** Nothing after the wait. proper-lockfile's own retries would also wait out a read-only disk. */
export async function takeRenewedLock(
  folder: string,
  { staleMs, waitMs }: { staleMs: number; waitMs: number },
): Promise<RenewedLock | undefined> {
  for (let waited = 0, refusals = 0; waited <= waitMs; waited += POLL_MS) {
    try {
      makeFolder(path.dirname(folder));
      return await take(folder, staleMs);
    } catch (error) {
      const isTemporary = mayBeOpenElsewhere(error) && ++refusals < ATTEMPTS_WHILE_OPEN;
      // ENOENT: two of us broke one stale lock, and the other removed ours as it was made.
      const isContended = codeOf(error) === 'ELOCKED' || codeOf(error) === 'ENOENT';
      if (!isContended && !isTemporary) throw writeFailureOf(error, folder);
    }
    await sleep(POLL_MS * (0.5 + Math.random()));
  }
  return undefined;
}

async function take(folder: string, stale: number): Promise<RenewedLock> {
  let lost = false;
  const release = await lock(folder, {
    lockfilePath: folder,
    realpath: false,
    stale,
    // The default throws from a timer, which would end the process.
    onCompromised: () => (lost = true),
  });
  // That timer may be seconds late, so the folder itself is looked at too. While it is open, no
  // other gets its inode. Windows does not reuse them, and would put off deleting an open folder.
  const pinned = process.platform === 'win32' ? undefined : fs.openSync(folder, 'r');
  const inode = findStats(folder)?.ino;
  const isHeld = () => !lost && inode !== undefined && findStats(folder)?.ino === inode;
  return {
    isHeld,
    async release() {
      const wasHeld = isHeld();
      if (pinned !== undefined) fs.closeSync(pinned);
      if (wasHeld) await release().catch(() => undefined);
    },
  };
}
