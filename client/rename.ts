import * as vscode from 'vscode';
import type { RenameMiddleware } from 'vscode-languageclient/node';
import { showFailure } from './failures';

/** What the client library throws when the server has no answer, as on a heading. Markdown may have one. */
const NOT_OURS = "The element can't be renamed.";

/**
 * When a rename provider throws, VS Code asks the next one. Markdown's takes `[R1, R3]` for a link
 * and replaces the whole list. So a refusal is shown here, and VS Code gets an answer that does nothing.
 */
export const keepRefusals: RenameMiddleware = {
  async prepareRename(document, position, token, next) {
    try {
      return await next(document, position, token);
    } catch (error) {
      if (error instanceof Error && error.message === NOT_OURS) throw error;
      if (!token.isCancellationRequested) {
        showFailure(error);
        // Ends the rename before it asks for a name. If it still asks, the name is refused below.
        await vscode.commands.executeCommand('editor.cancelOperation');
      }
      // VS Code ignores an answer without text.
      const range = document.getWordRangeAtPosition(position);
      return {
        range: range ?? new vscode.Range(position, position),
        placeholder: range ? document.getText(range) : ' ',
      };
    }
  },

  async provideRenameEdits(document, position, newName, token, next) {
    try {
      return await next(document, position, newName, token);
    } catch (error) {
      if (!token.isCancellationRequested) showFailure(error);
      return new vscode.WorkspaceEdit();
    }
  },
};
