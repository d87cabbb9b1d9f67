import path from 'node:path';
import { Refusal } from '../base/errors';
import { ownFolder, type Layout } from '../workspace/layout';
import { commitWrites, recover } from './journal';
import { takeRenewedLock } from './renewed-lock';
import type { FolderMove, Write } from './write';

/** Makes the writes, all or none, or refuses if a file is no longer what the plan saw. */
export type Commit = (writes: readonly Write[], move?: FolderMove) => void;

/** How long the lock of a killed process lasts. A living one renews it. */
const STALE_MS = 5000;
const WAIT_MS = 45_000;
const ATTEMPTS = 3;

class LockLost extends Error {}

/**
 * Runs `work` as the only Specrill writer in the clone, after finishing any interrupted change. If
 * the lock is broken before `work` commits, it runs again, so it must do nothing else until then.
 */
export async function withStore<T>(
  layout: Layout,
  work: (commit: Commit) => Promise<T> | T,
): Promise<T> {
  const folder = path.join(ownFolder(layout, 'clone'), 'store.lock');
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const lock = await takeRenewedLock(folder, { staleMs: STALE_MS, waitMs: WAIT_MS });
    if (!lock) break;
    try {
      recover(layout);
      return await work((writes, move) => {
        if (!lock.isHeld()) throw new LockLost();
        commitWrites(layout, writes, move);
      });
    } catch (error) {
      if (!(error instanceof LockLost)) throw error;
    } finally {
      await lock.release();
    }
  }
  throw busy();
}

const busy = () =>
  new Refusal(
    'store-busy',
    'Another Specrill process is writing to this project.',
    'Try again when it has finished.',
  );
