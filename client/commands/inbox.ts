import * as vscode from 'vscode';
import { orCancel } from '../prompts';
import { hasFields } from '../subject';
import type { Commands } from './register';

/** Only a row of the Inbox offers these. */
export const INBOX_COMMANDS: Commands = {
  async decideCriterion(invocation) {
    const subject = await invocation.subject();
    if (!hasFields(subject, 'spec', 'criterion')) throw new Error(NO_ROW);
    const { spec, criterion: id } = subject;
    const { name } = orCancel(
      await vscode.window.showInformationMessage(
        `${id} of ${spec} has changed since its work was done.`,
        {
          modal: true,
          detail:
            'Accept the new wording if the work still meets it. Reopening adds a task for it.',
        },
        { title: 'Accept the New Wording', name: 'criterion.accept' as const },
        { title: 'Reopen', name: 'criterion.reopen' as const },
      ),
    );
    await invocation.change(subject, name, { spec, id });
  },

  async deleteCopies(invocation) {
    if (!vscode.workspace.isTrusted) throw new Error('Trust the workspace first.');
    const subject = await invocation.subject();
    if (!hasFields(subject, 'folder')) throw new Error(NO_ROW);
    orCancel(
      await vscode.window.showWarningMessage(
        'Delete the copies of what the loop undid?',
        {
          modal: true,
          detail: `If the changes were yours, ${subject.folder} is all that is left of them.`,
        },
        'Delete',
      ),
    );
    const folder = vscode.Uri.joinPath(vscode.Uri.file(subject.root), subject.folder);
    await vscode.workspace.fs.delete(folder, { recursive: true });
  },
};

const NO_ROW = 'Run this from its row in the Inbox.';
