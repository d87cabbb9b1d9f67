import * as vscode from 'vscode';
import { inEditorWords } from '../../core/protocol';
import type { Previews } from '../previews';
import type { TerminalPath } from '../terminal-path';
import type { Commands } from './register';

export const setupCommands = (previews: Previews, terminalPath: TerminalPath): Commands => ({
  async doctor(invocation) {
    const root = await invocation.rootToSetUp();
    const { markdown } = await invocation.run({ root }, 'doctor', {
      addedToTerminal: terminalPath.isOn,
    });
    previews.showReport({
      root,
      name: 'Doctor',
      markdown: inEditorWords(markdown),
      command: 'specrill.doctor',
    });
  },
  addToPath: () => terminalPath.add(),
  async removeFromPath() {
    await terminalPath.remove();
    vscode.window.setStatusBarMessage('New terminals no longer have the specrill command.', 4000);
  },
});
