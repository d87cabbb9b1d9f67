import * as vscode from 'vscode';
import { contributes } from '../../package.json';
import { showFailure } from '../failures';
import { Invocation, type Argument } from '../invocation';
import type { Server } from '../server';

/** By command id, without `specrill.`. */
export type Commands = Readonly<Record<string, (invocation: Invocation) => Promise<unknown>>>;

/** Whatever stops a command is shown with its reason. */
export function registerCommands(server: Server, commands: Commands): vscode.Disposable[] {
  return Object.entries(commands).map(([name, run]) => {
    const id = `specrill.${name}`;
    const title =
      contributes.commands.find(({ command }) => command === id)?.title.replace('…', '') ?? name;
    return registerCommand(server, id, async (argument: Argument) => {
      try {
        await run(new Invocation(server, title, argument));
      } catch (error) {
        showFailure(error);
      }
    });
  });
}

/** Each run is noted in the log. The editor tests read it too, to find commands that no test runs. */
export function registerCommand<Given>(
  server: Server,
  id: string,
  run: (argument: Given) => unknown,
): vscode.Disposable {
  return vscode.commands.registerCommand(id, (argument: Given) => {
    server.log(`Running command ${id}`);
    return run(argument);
  });
}
