import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import which from 'which';

/** A `specrill` that runs this extension's CLI on the editor's own Node, so that it needs no install. */
export class TerminalPath {
  constructor(private readonly context: vscode.ExtensionContext) {
    // An update moves the extension, and the editor remembers the PATH.
    if (this.isOn) this.writeScripts();
    void vscode.commands.executeCommand('setContext', 'specrill.onPath', this.isOn);
  }

  get isOn(): boolean {
    return this.context.environmentVariableCollection.get('PATH') !== undefined;
  }

  async add(): Promise<void> {
    const variables = this.context.environmentVariableCollection;
    variables.description = 'Puts `specrill` on the PATH.';
    // A login shell may set the PATH anew, so it is added after that too.
    variables.append('PATH', path.delimiter + this.writeScripts(), {
      applyAtProcessCreation: true,
      applyAtShellIntegration: true,
    });
    await vscode.commands.executeCommand('setContext', 'specrill.onPath', true);
    void vscode.window.showInformationMessage(
      'New terminals will have the specrill command on their PATH.',
    );
  }

  async remove(): Promise<void> {
    this.context.environmentVariableCollection.clear();
    await vscode.commands.executeCommand('setContext', 'specrill.onPath', false);
  }

  /** For one terminal, whatever the user has chosen for the others. */
  environment(): Record<string, string> {
    return { PATH: [process.env.PATH, this.writeScripts()].join(path.delimiter) };
  }

  /** Returns their folder. */
  private writeScripts(): string {
    const folder = path.join(this.context.globalStorageUri.fsPath, 'bin');
    fs.mkdirSync(folder, { recursive: true });
    writeScript(path.join(folder, 'specrill'), this.context.asAbsolutePath('dist/cli.js'));
    // The agents' hooks and MCP entries run `node`. This folder comes last, so a real one always wins.
    if (which.sync('node', { nothrow: true }) === null) writeScript(path.join(folder, 'node'));
    return folder;
  }
}

/** A script that runs the editor's own Node with these arguments, and then its own. */
function writeScript(file: string, ...args: string[]): void {
  const words = [process.execPath, ...args];
  const inShell = words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ');
  fs.writeFileSync(file, `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${inShell} "$@"\n`, {
    mode: 0o755,
  });
  if (process.platform !== 'win32') return;
  const inBatch = words.map((word) => `"${word.replaceAll('%', '%%')}"`).join(' ');
  const lines = [
    '@echo off',
    'setlocal',
    'chcp 65001 >nul',
    'set ELECTRON_RUN_AS_NODE=1',
    `${inBatch} %*`,
    '',
  ];
  fs.writeFileSync(`${file}.cmd`, lines.join('\r\n'));
}
