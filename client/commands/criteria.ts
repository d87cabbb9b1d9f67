import * as vscode from 'vscode';
import { DELETE_CRITERION, INSERT_CRITERION } from '../../core/protocol';
import type { Commands } from './register';

export const criterionCommands: Commands = {
  async insertCriterion() {
    const { editor, line } = await applyAction(INSERT_CRITERION);
    // Its stand-in words are selected, so that typing replaces them.
    const { text, range } = editor.document.lineAt(line);
    editor.selection = new vscode.Selection(line, text.search(/\p{L}/u), line, range.end.character);
  },
  deleteCriterion: () => applyAction(DELETE_CRITERION),
};

/** Applies the server's first action of this kind at the caret. `line` is where its edit of the list starts. */
async function applyAction(kind: string) {
  const editor = vscode.window.activeTextEditor;
  const [action] = editor
    ? await vscode.commands.executeCommand<vscode.CodeAction[]>(
        'vscode.executeCodeActionProvider',
        editor.document.uri,
        new vscode.Range(editor.selection.active, editor.selection.active),
        kind,
        1,
      )
    : [];
  if (!editor || !action?.edit)
    throw new Error(
      "Put the caret in a criterion of a Kiro spec. The numbers of its list must rise, and the spec's files must have no merge conflict.",
    );
  const lines = action.edit.get(editor.document.uri).map(({ range }) => range.start.line);
  if (!(await vscode.workspace.applyEdit(action.edit, { isRefactoring: true })))
    throw new Error('The files changed in the meantime, so nothing was edited. Try again.');
  return { editor, line: Math.min(...lines) };
}
