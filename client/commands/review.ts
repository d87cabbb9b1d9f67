import * as vscode from 'vscode';
import type { Input } from '../../core/operations/contracts';
import type { Subject } from '../../core/views/row';
import type { Invocation } from '../invocation';
import { withoutLinks } from '../prompts';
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

export async function review(
  invocation: Invocation,
  subject: Subject,
  input: Input<'review'>,
): Promise<void> {
  // A step may name a task beside the spec that is reviewed, and it is still the same review.
  const reviewed = { ...subject, task: input.kind === 'impl' ? input.id : undefined };
  const { verdict, message, warning } = await invocation.runLong(reviewed, 'review', input);
  // The view is hidden until its first receipt has been seen.
  await vscode.commands.executeCommand('setContext', 'specrill.hasReceipts', true);
  await vscode.commands.executeCommand('specrill.receipts.focus');
  if (verdict === 'SHIP' && !warning)
    vscode.window.setStatusBarMessage(`The review of ${input.id} passed (SHIP).`, 8000);
  else void vscode.window.showWarningMessage(withoutLinks([message, warning].join(' ').trim()));
}
