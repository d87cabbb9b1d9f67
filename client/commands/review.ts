import * as vscode from 'vscode';
import type { Input } from '../../core/operations/contracts';
import type { Subject } from '../../core/views/row';
import { isRefusal } from '../failures';
import type { Invocation } from '../invocation';
import { orCancel, withoutLinks } from '../prompts';
import type { Commands } from './register';

export const REVIEW_COMMANDS: Commands = {
  async reviewPlan(invocation) {
    const subject = await invocation.spec();
    await review(invocation, subject, { kind: 'plan', id: subject.spec });
  },
  async reviewTask(invocation) {
    const subject = await invocation.task('in_progress');
    await review(invocation, subject, { kind: 'impl', id: subject.task });
  },
  async reviewCompletion(invocation) {
    const subject = await invocation.spec();
    await review(invocation, subject, { kind: 'completion', id: subject.spec });
  },
};

const BACKENDS = {
  codex: 'Codex',
  claude: 'Claude Code',
  copilot: 'GitHub Copilot CLI',
  cursor: 'Cursor Agent',
  rp: 'RepoPrompt',
};

export async function review(
  invocation: Invocation,
  subject: Subject,
  input: Input<'review'>,
): Promise<void> {
  try {
    const { verdict, message } = await invocation.runLong(subject, 'review', input);
    // The view is hidden until its first receipt has been seen.
    await vscode.commands.executeCommand('setContext', 'specrill.hasReceipts', true);
    await vscode.commands.executeCommand('specrill.receipts.focus');
    if (verdict === 'SHIP')
      vscode.window.setStatusBarMessage(`The review of ${input.id} passed (SHIP).`, 8000);
    else void vscode.window.showWarningMessage(withoutLinks(message));
  } catch (error) {
    if (!isRefusal(error, 'backend-unset') || input.backend) throw error;
    const choice = await vscode.window.showQuickPick(
      Object.entries(BACKENDS).map(([name, label]) => ({ name, label })),
      { title: 'Select a reviewer (set "review.backend" in .flow/config.json to skip this step)' },
    );
    await review(invocation, subject, { ...input, backend: orCancel(choice).name });
  }
}
