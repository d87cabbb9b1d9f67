import * as vscode from 'vscode';
import { contributes } from '../../package.json';
import { showFailure } from '../failures';
import { Invocation, type Argument, type Shared } from '../invocation';
import type { Server } from '../server';

/** By command id, without `specrill.`. */
export type Commands = Readonly<Record<string, (invocation: Invocation) => Promise<unknown>>>;

/** The others work only on `.flow/`. */
const FOR_EVERY_FORMAT = new Set([
  'goTo',
  'showLens',
  'copyAnchor',
  'handToAgent',
  'finishTask',
  'resetTask',
]);

const DOUBLE_CLICK_MS = 700;

export function registerCommands(server: Server, commands: Commands): vscode.Disposable[] {
  const shared: Shared = { drafts: new Map(), running: new Set() };
  return Object.entries(commands).map(([name, run]) => {
    const id = `specrill.${name}`;
    const title =
      contributes.commands.find(({ command }) => command === id)?.title.replace('…', '') ?? name;
    const runOnce = ignoringSecondClick(async (argument) => {
      const invocation = new Invocation(
        server,
        title,
        argument,
        shared,
        FOR_EVERY_FORMAT.has(name),
      );
      await run(invocation);
      invocation.dropDrafts();
      await tickStep(name);
    });
    return registerCommand(server, id, runOnce);
  });
}

/**
 * The walkthrough's `onCommand` would also tick a step that was refused, so it waits for this key.
 * It sees only a change, and never again one that it missed, so the key does not stay on.
 */
async function tickStep(name: string): Promise<void> {
  for (const isOn of [true, false])
    await vscode.commands.executeCommand('setContext', `specrill.succeeded.${name}`, isOn);
}

/** A double click runs a button's command twice. The second does nothing while the first is at work. */
function ignoringSecondClick(run: (argument: Argument) => Promise<void>) {
  let latest: { target: string; at: number } | undefined;
  return async (argument: Argument) => {
    const target = JSON.stringify([argument instanceof vscode.Uri ? argument : argument?.subject]);
    if (latest?.target === target && performance.now() - latest.at < DOUBLE_CLICK_MS) return;
    const own = (latest = { target, at: performance.now() });
    try {
      await run(argument);
    } finally {
      if (latest === own) latest = undefined;
    }
  };
}

/**
 * Whatever stops a command is shown with its reason. Each run is noted in the log, which the editor
 * tests read too, to find commands that no test runs.
 */
export function registerCommand(
  server: Server,
  id: string,
  run: (argument: never) => unknown,
): vscode.Disposable {
  return vscode.commands.registerCommand(id, async (argument: never) => {
    server.log(`Running command ${id}`);
    try {
      await run(argument);
    } catch (error) {
      showFailure(error);
    }
  });
}
