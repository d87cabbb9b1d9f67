import * as vscode from 'vscode';
import { inEditorWords } from '../../core/protocol';
import type { Previews } from '../previews';
import type { TerminalPath } from '../terminal-path';
import type { Commands } from './register';

export const setupCommands = (previews: Previews, terminalPath: TerminalPath): Commands => ({
  async doctor(invocation) {
    const { markdown } = await invocation.run({ root: await invocation.rootToSetUp() }, 'doctor', {
      addedToTerminal: terminalPath.isOn,
    });
    await previews.show('Doctor', inEditorWords(markdown));
  },
  addToPath: () => terminalPath.add(),
  async removeFromPath() {
    await terminalPath.remove();
    vscode.window.setStatusBarMessage('New terminals no longer have the specrill command.', 4000);
  },
});
