import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

/** Runs inside the extension host, on a workspace that holds the frozen lamp. */
export async function run(): Promise<void> {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  assert.ok(folder);
  const uri = vscode.Uri.joinPath(folder, '.flow/specs/fn-1-lamp.md');
  const editor = await vscode.window.showTextDocument(uri);
  const { document } = editor;
  const errors = () =>
    vscode.languages
      .getDiagnostics(uri)
      .filter(({ severity }) => severity === vscode.DiagnosticSeverity.Error);

  const at = document.getText().indexOf('R2:** Lamp dims.');
  assert.ok(at >= 0, 'the workspace holds the lamp');
  await editor.edit((edit) =>
    edit.replace(
      new vscode.Range(document.positionAt(at), document.positionAt(at + 2)),
      'R2:** A timer switches it off.\n- **R3',
    ),
  );
  await until('the error shows', () => errors().length === 1);
  const [error] = errors();
  assert.match(error?.message ?? '', /^R2 was renumbered to R3/);

  // VS Code drops a request for actions while other providers are still starting.
  const fix = await until('the fix is offered', async () => {
    const actions = await vscode.commands.executeCommand<vscode.CodeAction[]>(
      'vscode.executeCodeActionProvider',
      uri,
      error?.range,
      'quickfix',
    );
    return actions.find(({ title }) => title === 'Restore the frozen numbers')?.edit;
  });
  assert.ok(await vscode.workspace.applyEdit(fix));
  await until('the fix clears it', () => errors().length === 0);

  await vscode.commands.executeCommand('specrill.restart');
  await until('a restarted server reads the buffer', () =>
    vscode.languages
      .getDiagnostics(uri)
      .some(({ message }) => message.startsWith('No task satisfies R3')),
  );

  const commands = await vscode.commands.getCommands();
  const manifest = vscode.extensions.getExtension('specrill.specrill')?.packageJSON as {
    contributes: { commands: { command: string }[] };
  };
  assert.deepEqual(
    manifest.contributes.commands.filter(({ command }) => !commands.includes(command)),
    [],
  );
  await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  await handOver(folder);
}

/** The editor revives a terminal that is not transient when it restarts, which would start the agent unasked. */
async function handOver(folder: vscode.Uri): Promise<void> {
  const subject = { root: folder.fsPath, spec: 'fn-1-lamp', task: 'fn-1-lamp.1' };
  const opened: vscode.Terminal[] = [];
  const opening = vscode.window.onDidOpenTerminal((terminal) => opened.push(terminal));
  await vscode.commands.executeCommand('specrill.handToAgent', { subject });
  const options: vscode.TerminalOptions = await until("the agent's terminal opens", () =>
    opened.map(({ creationOptions }) => creationOptions).find(({ name }) => name === subject.task),
  );
  opening.dispose();
  assert.equal(options.isTransient, true, "the agent's terminal is transient");
}

async function until<T>(what: string, find: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(20)) {
    const found = await find();
    if (found) return found;
  }
  assert.fail(`Timed out until ${what}`);
}
