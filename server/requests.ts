import { setImmediate } from 'node:timers/promises';
import { LSPErrorCodes, ResponseError, type CancellationToken } from 'vscode-languageserver';
import { Refusal } from '../core/base/errors';
import type { Way } from '../core/base/ways';
import { explainDiskFault } from '../core/host/write-failure';
import type { RefusalData } from '../core/protocol';
import { refusalInEditor } from '../core/views/refusal';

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
export async function withReadableErrors<T>(
  work: () => Promise<T> | T,
  buttons?: (ways: readonly Way[]) => Omit<RefusalData, 'code'>,
): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw explainDiskFault(error);
    // Only our own client runs operations, and only it has the commands that these words name.
    const { message, ways } = buttons
      ? refusalInEditor(error)
      : { message: error.message, ways: [] };
    throw new ResponseError<RefusalData>(LSPErrorCodes.RequestFailed, message, {
      code: error.code,
      ...buttons?.(ways),
    });
  }
}
