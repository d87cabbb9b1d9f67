import * as vscode from 'vscode';

/** A task that runs our CLI on the editor's own Node. */
export const cliTask = (
  cli: string,
  definition: vscode.TaskDefinition,
  cwd: string,
  args: readonly string[],
  name = args.join(' '),
): vscode.Task =>
  new vscode.Task(
    definition,
    vscode.workspace.getWorkspaceFolder(vscode.Uri.file(cwd)) ?? vscode.TaskScope.Workspace,
    name,
    'specrill',
    new vscode.ProcessExecution(process.execPath, [cli, ...args], {
      cwd,
      env: { ELECTRON_RUN_AS_NODE: '1' },
    }),
    [],
  );

/** Runs git in a terminal, where its output and its hooks' can be read. Throws if it fails. */
export async function runGit(cwd: string, args: readonly string[]): Promise<void> {
  const name = `git ${args[0] ?? ''}`;
  const task = new vscode.Task(
    { type: 'process' },
    vscode.workspace.getWorkspaceFolder(vscode.Uri.file(cwd)) ?? vscode.TaskScope.Workspace,
    name,
    'specrill',
    new vscode.ProcessExecution('git', [...args], { cwd }),
    [],
  );
  task.presentationOptions = { reveal: vscode.TaskRevealKind.Silent };
  const isOurs = ({ task: ended }: vscode.TaskExecution) =>
    ended.name === name && ended.source === task.source;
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
