import * as vscode from 'vscode';
import type { Decision } from '../../core/runs/blockers';
import type { Subject } from '../../core/views/row';
import type { Invocation } from '../invocation';
import { orCancel, withoutLinks } from '../prompts';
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
    await cancel(invocation, await invocation.task('in_progress'));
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

/** What the button that raises a budget adds. */
const MORE_COMMANDS = 5;
/** The most that `run.resolve` takes. */
const MAX_COMMANDS = 256;
const CANCEL = 'Cancel the run';

interface Choice extends vscode.MessageItem {
  readonly decision?: Decision;
  readonly maxCommands?: number;
}

async function decide(invocation: Invocation, chosen?: Decision): Promise<void> {
  const invokedOn = await invocation.subject();
  const subject = hasFields(invokedOn, 'task')
    ? invokedOn
    : subjectOfRow(await invocation.pick('requests', 'No run needs a decision.'), 'task');
  const { root, task } = subject;
  const ask = async (detail: string | undefined, ...choices: Choice[]) =>
    orCancel(
      await vscode.window.showInformationMessage(
        `The run of ${task} needs a decision.`,
        { modal: true, detail },
        ...choices,
      ),
    );
  const row = (await invocation.list('requests', { root })).find(
    (each) => each.subject?.task === task,
  );
  if (row?.context === 'request away') {
    await ask(row.tooltip, { title: CANCEL });
    return cancel(invocation, subject);
  }

  const { blocker, conflict, action, next, budget } = await invocation.run(subject, 'run.status', {
    task,
  });
  if (next?.who !== 'person') throw new Error('This run does not need a decision.');
  const more = Math.min(budget.used + MORE_COMMANDS, MAX_COMMANDS);
  const deciding = (decision: Decision) => ({ title: LABELS[decision], decision });
  // Where git has lost the run's first commit, there is nothing to accept.
  const ways = conflict
    ? next.command.includes('accept-history')
      ? [deciding('accept-history')]
      : []
    : blocker
      ? blocker.choices.map(deciding)
      : [{ title: `Allow ${more - budget.used} more commands`, maxCommands: more }];
  const { title, decision, maxCommands }: Choice = chosen
    ? deciding(chosen)
    : await ask(
        row?.tooltip ?? next.why,
        ...ways,
        ...(blocker && !conflict ? [] : [{ title: CANCEL }]),
      );
  if (title === CANCEL) return cancel(invocation, subject);
  // The agent needs to know why it was turned down.
  const reason =
    decision === 'reject' || decision === 'simplify'
      ? await invocation.ask(subject, 'Give a reason. The agent will read it.')
      : 'Decided in the editor.';
  // Sending the action that was on screen keeps this from answering a newer request.
  await invocation.change(subject, 'run.resolve', {
    task,
    decision,
    maxCommands,
    reason,
    action: subject.action ?? action,
  });
}

async function cancel(invocation: Invocation, subject: Subject & { task: string }): Promise<void> {
  await invocation.dryRun(subject, 'run.cancel', { task: subject.task, reason: 'x' });
  await invocation.change(subject, 'run.cancel', {
    task: subject.task,
    reason: await invocation.ask(subject, 'Why cancel the run? Its changes to files are kept.'),
  });
}
