import { setImmediate } from 'node:timers/promises';
import { LSPErrorCodes, ResponseError, type CancellationToken } from 'vscode-languageserver';
import { Refusal } from '../core/base/errors';
import { explainDiskFault } from '../core/host/write-failure';
import type { RefusalData } from '../core/protocol';

/** The longest that any scan runs before other messages are read. */
export const SLICE_MS = 3;

export function stopIfCancelled(token: CancellationToken): void {
  if (token.isCancellationRequested)
    throw new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled');
}

/** Gathers the batches of a search, and lets keystrokes and a cancellation in between them. */
export async function gather<T>(
  search: Iterable<readonly T[]>,
  token: CancellationToken,
  limit = Infinity,
): Promise<T[]> {
  const found: T[] = [];
  let deadline = performance.now() + SLICE_MS;
  for (const batch of search) {
    for (const item of batch) if (found.push(item) >= limit) return found;
    if (performance.now() < deadline) continue;
    await setImmediate();
    stopIfCancelled(token);
    deadline = performance.now() + SLICE_MS;
  }
  return found;
}

/** Turns a refusal into an error that the editor shows as it is. */
export async function withReadableErrors<T>(work: () => Promise<T> | T): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw explainDiskFault(error);
    throw new ResponseError<RefusalData>(LSPErrorCodes.RequestFailed, error.message, {
      code: error.code,
    });
  }
}
