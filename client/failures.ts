import * as vscode from 'vscode';
import { ResponseError } from 'vscode-languageclient/node';
import type { RefusalData } from '../core/protocol';
import { Cancelled, withoutLinks } from './prompts';

/** Shows why a command stopped, unless the user cancelled it. */
export function showFailure(error: unknown): void {
  if (error instanceof Cancelled) return;
  void vscode.window.showWarningMessage(
    withoutLinks(error instanceof Error ? error.message : String(error)),
  );
}

/** Whether the server refused an operation with this code. */
export const isRefusal = (error: unknown, code: string): error is Error =>
  isFromServer(error) && error.data?.code === code;

const isFromServer = (error: unknown): error is ResponseError<RefusalData | undefined> =>
  error instanceof ResponseError;
