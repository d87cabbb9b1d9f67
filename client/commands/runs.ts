import * as vscode from 'vscode';
import type { Decision } from '../../core/runs/blockers';
import type { Invocation } from '../invocation';
import { askText, orCancel, withoutLinks } from '../prompts';
import { hasFields, subjectOfRow } from '../subject';
import type { Commands } from './register';

const LABELS: Record<Decision, string> = {
  'allow-once': 'Allow once',
  expand: 'Expand the scope',
  reject: 'Reject',
  release: 'Let the run continue',
  confirm: 'Confirm',
  simplify: 'Ask for a simpler change',
  'accept-history': 'Accept the changed git history',
};

export const RUN_COMMANDS: Commands = {
  async openRun(invocation) {
    const subject = await invocation.task('todo');
    await invocation.change(subject, 'run.open', { task: subject.task });
  },

  decide: (invocation) => decide(invocation),
  allowOnce: (invocation) => decide(invocation, 'allow-once'),

  async cancelRun(invocation) {
    const subject = await invocation.task('in_progress');
    await invocation.dryRun(subject, 'run.cancel', { task: subject.task, reason: 'x' });
    await invocation.change(subject, 'run.cancel', {
      task: subject.task,
      reason: await askText(invocation.title, 'Why cancel the run? Its changes to files are kept.'),
    });
  },

  async setUpHost(invocation) {
    const root = await invocation.root();
    const hosts = [
      { host: 'claude', label: 'Claude Code' },
      { host: 'codex', label: 'Codex' },
      { host: 'cursor', label: 'Cursor' },
      { host: 'copilot', label: 'GitHub Copilot' },
      { host: 'deepseek', label: 'DeepSeek Harness' },
    ] as const;
    const { message } = await invocation.run({ root }, 'setup', {
      host: orCancel(await vscode.window.showQuickPick(hosts, { title: invocation.title })).host,
    });
    // It may name a step without which the guard stays off, so it must not fade.
    const warning = /^The guard is not on.*/m.exec(message)?.[0];
    if (warning) void vscode.window.showWarningMessage(withoutLinks(warning), { modal: true });
    void vscode.window.showInformationMessage(withoutLinks(message.replace(warning ?? '', '')));
  },
};

async function decide(invocation: Invocation, chosen?: Decision): Promise<void> {
  const invokedOn = await invocation.subject();
  const subject = hasFields(invokedOn, 'task')
    ? invokedOn
    : subjectOfRow(await invocation.pick('requests', 'No run needs a decision.'), 'task');
  const { task } = subject;
  const { blocker, conflict, action, next } = await invocation.run(subject, 'run.status', { task });
  const choices = conflict ? (['accept-history'] as const) : blocker?.choices;
  if (!choices) throw new Error('This run does not need a decision.');
  const ask = () =>
    vscode.window.showInformationMessage(
      `The run of ${task} needs a decision.`,
      { modal: true, detail: next?.why },
      ...choices.map((decision) => ({ decision, title: LABELS[decision] })),
    );
  const decision = chosen ?? orCancel(await ask()).decision;
  // The agent needs to know why it was turned down.
  const reason =
    decision === 'reject' || decision === 'simplify'
      ? await askText(invocation.title, 'Give a reason. The agent will read it.')
      : 'Decided in the editor.';
  // Sending the action that was on screen keeps this from answering a newer request.
  await invocation.change(subject, 'run.resolve', {
    task,
    decision,
    reason,
    action: subject.action ?? action,
  });
}
