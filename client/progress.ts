import * as vscode from 'vscode';
import type { OperationName } from '../core/operations/contracts';
import type { OperateParams, Outputs } from '../core/protocol';
import { Cancelled, withoutLinks } from './prompts';
import type { Server } from './server';

/** Runs an operation behind a notification, which shows the progress and can cancel it. */
export async function operateWithProgress<Name extends OperationName>(
  server: Server,
  title: string,
  params: OperateParams<Name>,
): Promise<Outputs[Name]> {
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return vscode.window.withProgress(options, async (progress, token) => {
    const listener = server.onProgress((text) => progress.report({ message: withoutLinks(text) }));
    try {
      return await server.operate(params, token);
    } catch (error) {
      throw token.isCancellationRequested ? new Cancelled() : error;
    } finally {
      listener.dispose();
    }
  });
}
