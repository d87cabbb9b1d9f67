import { isRefusal } from '../failures';
import { askText, pickRows } from '../prompts';
import { offerFiles } from './knowledge';
import { withOverride } from './override';
import type { Commands } from './register';

export const TASK_COMMANDS: Commands = {
  async newTask(invocation) {
    const subject = await invocation.spec();
    const { spec, criterion } = subject;
    await invocation.dryRun(subject, 'task.create', { spec, title: 'x' });
    const title = await askText(
      invocation.title,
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
    await invocation.dryRun(subject, 'task.done', { task }).catch((error: unknown) => {
      if (!isRefusal(error, 'not-established')) throw error;
    });
    const summary = await askText(invocation.title, 'What was done?');
    const commits = await askText(
      invocation.title,
      'Which commits contain the work? Enter their hashes, or leave this empty.',
      { optional: true },
    );
    const tests = await askText(
      invocation.title,
      'Which test command did you run? Leave this empty if none.',
      { optional: true },
    );
    const { outdated } = await withOverride(invocation.title, 'Finish Anyway', (forcing) =>
      invocation.change(subject, 'task.done', {
        ...forcing,
        task,
        summary,
        evidence: {
          commits: commits.split(/[\s,]+/).filter(Boolean),
          tests: tests ? [tests] : [],
          prs: [],
        },
      }),
    );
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
      reason: await askText(invocation.title, 'Why is the task blocked?'),
    });
  },

  async unblockTask(invocation) {
    const subject = await invocation.task('blocked');
    await invocation.change(subject, 'task.unblock', { task: subject.task });
  },

  async resetTask(invocation) {
    const subject = await invocation.task('done');
    await invocation.change(subject, 'task.reset', { task: subject.task });
  },
};
