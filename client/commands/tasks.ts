import * as vscode from 'vscode';
import type { Invocation } from '../invocation';
import { confirmLoss, orCancel, pickRows, withoutIcons } from '../prompts';
import type { TaskSubject } from '../subject';
import { offerFiles } from './knowledge';
import type { Commands } from './register';

export const TASK_COMMANDS: Commands = {
  async newTask(invocation) {
    const subject = await invocation.spec();
    const { spec, criterion } = subject;
    await invocation.dryRun(subject, 'task.create', { spec, title: 'x' });
    const title = await invocation.ask(
      subject,
      criterion ? `What has to be done for ${criterion}?` : 'What has to be done?',
    );
    const satisfies = criterion
      ? [criterion]
      : (
          await pickRows(
            'Which criteria does it satisfy?',
            await invocation.list('criteria', subject),
          )
        ).flatMap((row) => row.subject?.criterion ?? []);
    const { id } = await invocation.change(subject, 'task.create', { spec, title, satisfies });
    await invocation.open({ ...subject, task: id });
  },

  async startTask(invocation) {
    const subject = await invocation.task('todo');
    await invocation.change(subject, 'task.start', { task: subject.task });
  },

  async finishTask(invocation) {
    const subject = await invocation.task('in_progress');
    const { task } = subject;
    if (subject.isListed) {
      await invocation.change(subject, 'task.tick', { task });
      return;
    }
    // The evidence is judged once it has been typed.
    await invocation.dryRunExcept(['not-established'], subject, 'task.done', { task });
    const summary = await invocation.ask(subject, 'What was done?');
    const commits = await pickCommits(invocation, subject);
    const tests = await invocation.ask(
      subject,
      'Which test command did you run? Leave this empty if none.',
      { optional: true },
    );
    const { outdated } = await invocation.change(subject, 'task.done', {
      task,
      summary,
      evidence: { commits, tests: tests ? [tests] : [], prs: [] },
    });
    if (outdated.length > 0)
      await offerFiles(
        subject.root,
        'Task done. These topics and memory entries may need updating',
        outdated,
      );
  },

  async blockTask(invocation) {
    const subject = await invocation.task('in_progress');
    await invocation.dryRun(subject, 'task.block', { task: subject.task, reason: 'x' });
    await invocation.change(subject, 'task.block', {
      task: subject.task,
      reason: await invocation.ask(subject, 'Why is the task blocked?'),
    });
  },

  async unblockTask(invocation) {
    const subject = await invocation.task('blocked');
    await invocation.change(subject, 'task.unblock', { task: subject.task });
  },

  async releaseTask(invocation) {
    const subject = await invocation.task('in_progress');
    await invocation.change(subject, 'task.release', { task: subject.task });
  },

  async resetTask(invocation) {
    const subject = await invocation.task('done');
    const { task } = subject;
    // A tick is all that a listed task has.
    if (!subject.isListed) {
      await invocation.dryRun(subject, 'task.reset', { task });
      const { losses } = await invocation.run(subject, 'task.losses', { task });
      await confirmLoss(`Reset ${task}?`, losses, 'Reset');
    }
    await invocation.change(subject, 'task.reset', { task });
  },
};

/** Oldest first. Those that name the task are chosen to begin with. */
async function pickCommits(invocation: Invocation, subject: TaskSubject): Promise<string[]> {
  const { commits } = await invocation.run(subject, 'task.commits', { task: subject.task });
  if (commits.length === 0) return [];
  const items = commits.map(({ id, subject: words, isOwn }) => ({
    id,
    label: withoutIcons(words),
    description: `${id.slice(0, 7)}${isOwn ? ' · names this task' : ''}`,
    picked: isOwn,
  }));
  const picked = orCancel(
    await vscode.window.showQuickPick(items, {
      title: 'Which commits contain the work?',
      placeHolder: 'Tick them, or leave all unticked if there are none',
      canPickMany: true,
      matchOnDescription: true,
      ignoreFocusOut: true,
    }),
  );
  return items.flatMap((item) => (picked.includes(item) ? item.id : [])).reverse();
}
