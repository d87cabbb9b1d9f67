import path from 'node:path';
import * as vscode from 'vscode';
import { SUMMARY } from '../core/protocol';
import { cliTask, contains, placeOf } from './cli-task';
import type { Server } from './server';

/** Each gate in `.flow/specrill.json` as a task, which runs `specrill gate run` on the editor's own Node. */
export function provideGateTasks(server: Server, cli: string): vscode.Disposable {
  function taskOf(gate: string, root: string): vscode.Task {
    const task = cliTask(cli, { type: 'specrill', gate }, root, ['gate', 'run', '--gate', gate]);
    task.name = server.names.label(`gate ${gate}`, root);
    task.group = vscode.TaskGroup.Test;
    return task;
  }

  return vscode.tasks.registerTaskProvider('specrill', {
    async provideTasks() {
      if (!vscode.workspace.isTrusted || !(await server.isInUse())) return [];
      const { gates } = await server.request(SUMMARY, {});
      return gates.map(({ root, gate }) => taskOf(gate, root));
    },
    async resolveTask({ definition, scope }) {
      const { gate, project } = definition;
      if (!vscode.workspace.isTrusted || typeof scope !== 'object' || typeof gate !== 'string')
        return undefined;
      const { roots } = await server.request(SUMMARY, {});
      const root = findProject(scope.uri.fsPath, project, roots);
      if (root === undefined) return undefined;
      const { name, execution } = taskOf(gate, root);
      // VS Code wants the very definition that it gave.
      const task = new vscode.Task(definition, scope, name, 'specrill', execution, []);
      return Object.assign(task, { group: vscode.TaskGroup.Test });
    },
  });
}

/** That of an entry in `tasks.json`. It is never a guess between two, and never one that merely encloses the named folder. */
function findProject(folder: string, named: unknown, roots: readonly string[]): string | undefined {
  if (typeof named === 'string')
    return roots.find((root) => path.relative(root, path.resolve(folder, named)) === '');
  const around = roots.filter((root) => contains(root, folder)).sort((a, b) => b.length - a.length);
  const [only, other] = roots.filter((root) => placeOf(root).folder?.uri.fsPath === folder);
  return around[0] ?? (other ? undefined : only);
}
