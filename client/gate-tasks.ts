import * as vscode from 'vscode';
import { SUMMARY } from '../core/protocol';
import { cliTask } from './cli-task';
import type { Server } from './server';

/** Each gate in `.flow/specrill.json` as a task, which runs `specrill gate run` on the editor's own Node. */
export function provideGateTasks(server: Server, cli: string): vscode.Disposable {
  function taskOf(definition: vscode.TaskDefinition, cwd: string): vscode.Task {
    const gate = String(definition.gate);
    const task = cliTask(cli, definition, cwd, ['gate', 'run', '--gate', gate], `gate ${gate}`);
    return Object.assign(task, { group: vscode.TaskGroup.Test });
  }

  return vscode.tasks.registerTaskProvider('specrill', {
    async provideTasks() {
      if (!vscode.workspace.isTrusted || !(await server.isInUse())) return [];
      const { gates } = await server.request(SUMMARY, {});
      return gates.map(({ root, gate }) => taskOf({ type: 'specrill', gate }, root));
    },
    resolveTask: ({ definition, scope }) =>
      vscode.workspace.isTrusted && typeof scope === 'object' && definition.gate
        ? taskOf(definition, scope.uri.fsPath)
        : undefined,
  });
}
