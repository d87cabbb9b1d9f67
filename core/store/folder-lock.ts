import path from 'node:path';
import { Refusal } from '../base/errors';
import { staysInside } from '../host/files';
import { takeRenewedLock } from './renewed-lock';

/** A lock that is a folder's existence, as flowctl has for its pilot log. It is broken after a minute. */
export async function withFolderLock<T>(
  root: string,
  folder: string,
  work: () => Promise<T>,
  waitMs = 64_000,
): Promise<T> {
  if (!staysInside(root, folder))
    throw new Refusal(
      'path-outside',
      `${path.dirname(folder)} points outside the project.`,
      'Replace the symbolic link with a real folder.',
    );
  const lock = await takeRenewedLock(folder, { staleMs: 60_000, waitMs });
  if (!lock)
    throw new Refusal('lock-busy', `Another process holds ${folder}.`, 'Try again in a minute.');
  try {
    return await work();
  } finally {
    await lock.release();
  }
}
