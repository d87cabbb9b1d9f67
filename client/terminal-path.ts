import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';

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
    const words = [process.execPath, this.context.asAbsolutePath('dist/cli.js')];
    const inShell = words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ');
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(
      path.join(folder, 'specrill'),
      `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${inShell} "$@"\n`,
      {
        mode: 0o755,
      },
    );
    if (process.platform === 'win32') {
      const inBatch = words.map((word) => `"${word.replaceAll('%', '%%')}"`).join(' ');
      const lines = [
        '@echo off',
        'setlocal',
        'chcp 65001 >nul',
        'set ELECTRON_RUN_AS_NODE=1',
        `${inBatch} %*`,
        '',
      ];
      fs.writeFileSync(path.join(folder, 'specrill.cmd'), lines.join('\r\n'));
    }
    return folder;
  }
}
