import * as vscode from 'vscode';
import { ResponseError } from 'vscode-languageclient/node';
import type { Detour, Way } from '../core/base/ways';
import type { RefusalData } from '../core/protocol';
import { Cancelled, withoutLinks } from './prompts';

/** A failure with buttons, by label. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly buttons: Readonly<Record<string, () => unknown>>,
  ) {
    super(message);
  }
}

/** Shows why a command stopped, with any way forward, unless the user cancelled it. */
export function showFailure(error: unknown): void {
  if (error instanceof Cancelled) return;
  const buttons = error instanceof Failure ? error.buttons : detoursOf(error);
  void vscode.window
    .showWarningMessage(
      withoutLinks(error instanceof Error ? error.message : String(error)),
      ...Object.keys(buttons),
    )
    .then((label) => label && buttons[label]?.());
}

const detoursOf = (error: unknown): Failure['buttons'] =>
  Object.fromEntries(
    waysOf(error).flatMap((way) =>
      way.kind === 'command' ? [[way.label, () => takeDetour(error, way)]] : [],
    ),
  );

export function takeDetour(refusal: unknown, { command, spec, task }: Detour): Thenable<unknown> {
  const root = dataOf(refusal)?.root;
  return vscode.commands.executeCommand(
    `specrill.${command}`,
    root && { subject: { root, spec, task } },
  );
}

/** Whether the server refused an operation with this code. */
export const isRefusal = (error: unknown, code: string): error is Error =>
  dataOf(error)?.code === code;

export const waysOf = (error: unknown): readonly Way[] => dataOf(error)?.ways ?? [];

const dataOf = (error: unknown) =>
  error instanceof ResponseError ? (error.data as RefusalData | undefined) : undefined;
