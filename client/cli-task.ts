import path from 'node:path';
import * as vscode from 'vscode';

/** A task that runs our CLI in a project, on the editor's own Node. */
export function cliTask(
  cli: string,
  definition: vscode.TaskDefinition,
  root: string,
  args: readonly string[],
  name = args.join(' '),
): vscode.Task {
  const { folder, project } = placeOf(root);
  return new vscode.Task(
    // Two tasks with one definition in one folder are the same task to VS Code.
    project ? { ...definition, project } : definition,
    folder ?? vscode.TaskScope.Workspace,
    nameIn(root, name),
    'specrill',
    new vscode.ProcessExecution(process.execPath, [cli, ...args], {
      cwd: root,
      env: { ELECTRON_RUN_AS_NODE: '1' },
    }),
    [],
  );
}

/** The workspace folder that a project is in, with its path from there, or else a folder that is in the project. */
export function placeOf(root: string): { folder?: vscode.WorkspaceFolder; project?: string } {
  const around = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(root));
  if (!around)
    return {
      folder: vscode.workspace.workspaceFolders?.find(({ uri }) => contains(root, uri.fsPath)),
    };
  const project = path.relative(around.uri.fsPath, root).split(path.sep).join('/');
  return { folder: around, project };
}

export function contains(folder: string, file: string): boolean {
  const way = path.relative(folder, file);
  return way.split(path.sep)[0] !== '..' && !path.isAbsolute(way);
}

/** VS Code names a task's workspace folder, but not a project below it. */
function nameIn(root: string, name: string): string {
  const { project } = placeOf(root);
  return project ? `${name} (${project})` : name;
}

/** Runs git in a terminal, where its output and its hooks' can be read. Throws if it fails. */
export async function runGit(cwd: string, args: readonly string[]): Promise<void> {
  const name = nameIn(cwd, `git ${args[0] ?? ''}`);
  const { folder } = placeOf(cwd);
  const task = new vscode.Task(
    { type: 'process' },
    folder ?? vscode.TaskScope.Workspace,
    name,
    'specrill',
    new vscode.ProcessExecution('git', [...args], { cwd }),
    [],
  );
  task.presentationOptions = { reveal: vscode.TaskRevealKind.Silent };
  const isOurs = ({ task: ended }: vscode.TaskExecution) =>
    ended.name === name &&
    ended.source === task.source &&
    (typeof ended.scope !== 'object' || !folder || ended.scope.uri.fsPath === folder.uri.fsPath);
  const listeners: vscode.Disposable[] = [];
  const code = await new Promise<number | undefined>((resolve, reject) => {
    listeners.push(
      vscode.tasks.onDidEndTaskProcess(({ execution, exitCode }) => {
        if (isOurs(execution)) resolve(exitCode);
      }),
      // A task whose process never started sends only this.
      vscode.tasks.onDidEndTask(({ execution }) => {
        if (isOurs(execution)) resolve(undefined);
      }),
    );
    vscode.tasks.executeTask(task).then(undefined, reject);
  }).finally(() => {
    vscode.Disposable.from(...listeners).dispose();
  });
  if (code !== 0) throw new Error(`"${name}" failed. The terminal has its output.`);
}
