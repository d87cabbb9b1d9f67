import { LSPErrorCodes, ResponseError, type Connection } from 'vscode-languageserver';
import { messageOf, UsageError } from '../core/base/errors';
import type { Way } from '../core/base/ways';
import { dispatch } from '../core/dispatch';
import { CONTRACTS, type OperationName } from '../core/operations/contracts';
import { OPERATE, OUTPUT, PROGRESS, SECRET } from '../core/protocol';
import { inEditorWords } from '../core/base/editor-words';
import { onRequest, sendNotification, sendRequest } from './own-messages';
import { withReadableErrors } from './requests';
import type { Workspace } from './workspace';

/** Several operations share a refusal, and not each of them takes the input that gets past it. */
function isOpenTo(name: OperationName, way: Way): boolean {
  if (way.kind === 'command') return true;
  const keys = [...Object.keys(way.input ?? {}), way.asks?.key ?? [], way.picks?.key ?? []].flat();
  return keys.every((key) => key in CONTRACTS[name]().shape);
}

/** Runs the operations that the client's commands ask for. */
export function serveOperations(connection: Connection, workspace: Workspace): void {
  onRequest(connection, OPERATE, async ({ cwd, name, input, dryRun, sendsOutput }, token) => {
    const cancelled = new AbortController();
    const stop = () => cancelled.abort();
    token.onCancellationRequested(stop);
    // An agent has a process group of its own, and would outlive us.
    process.once('exit', stop);
    const progress = (text: string) => sendNotification(connection, PROGRESS, text);
    try {
      if (!Object.hasOwn(CONTRACTS, name)) throw new UsageError(`There is no operation ${name}.`);
      return await withReadableErrors(
        () =>
          dispatch(name, input, {
            cwd,
            dryRun,
            env: process.env,
            trusted: workspace.trusted,
            signal: cancelled.signal,
            progress,
            output: sendsOutput ? (text) => sendNotification(connection, OUTPUT, text) : undefined,
            findSecret,
          }),
        (ways) => ({ root: cwd, ways: ways.filter((way) => isOpenTo(name, way)) }),
      );
    } catch (error) {
      throw error instanceof UsageError
        ? new ResponseError(LSPErrorCodes.RequestFailed, inEditorWords(error.message))
        : error;
    } finally {
      process.off('exit', stop);
      // So that the client's next request sees what this one did.
      if (!dryRun) await workspace.reload();
    }
  });

  /** When the editor cannot give a token, the tracker's other sources are still tried. */
  async function findSecret(type: string, site: string): Promise<string | undefined> {
    if (!workspace.ownClient) return undefined;
    try {
      return (await sendRequest(connection, SECRET, { type, site })) ?? undefined;
    } catch (error) {
      connection.console.warn(`Reading the editor's token for ${site} failed: ${messageOf(error)}`);
      return undefined;
    }
  }
}
