import * as vscode from 'vscode';
import { pickFound } from '../pick-found';
import { confirmLoss, orCancel, pickNewFolder, pickRow, pickRows, reveal } from '../prompts';
import { hasFields, subjectOfRow } from '../subject';
import type { Commands } from './register';

const RETIREMENTS = [
  { retire: 'superseded', label: 'Superseded', detail: 'Another spec takes its place' },
  { retire: 'moot', label: 'Moot', detail: 'It is no longer needed' },
  {
    retire: 'delivered-elsewhere',
    label: 'Delivered elsewhere',
    detail: 'Other work has done what it asks',
  },
] as const;

export const SPEC_COMMANDS: Commands = {
  async init(invocation) {
    const root = (await invocation.subject())?.root ?? (await pickNewFolder(invocation.title));
    await invocation.change({ root }, 'init', {});
  },

  async newSpec(invocation) {
    const root = await invocation.root();
    const { id } = await invocation.change({ root }, 'spec.create', {
      title: await invocation.ask({ root }, 'What is the feature called?'),
    });
    await invocation.open({ root, spec: id });
  },

  async addCriterion(invocation) {
    const subject = await invocation.spec();
    const { criterion } = await invocation.dryRun(subject, 'spec.add-criterion', {
      spec: subject.spec,
      text: 'x',
    });
    await invocation.change(subject, 'spec.add-criterion', {
      spec: subject.spec,
      text: await invocation.ask(subject, `${criterion}: what must be true?`),
    });
  },

  async numberCriteria(invocation) {
    const subject = await invocation.spec();
    await invocation.change(subject, 'spec.number', { spec: subject.spec });
  },

  async markReady(invocation) {
    const subject = await invocation.spec();
    await invocation.change(subject, 'spec.ready', { spec: subject.spec, ready: true });
  },

  async markUnready(invocation) {
    const subject = await invocation.spec();
    await invocation.change(subject, 'spec.ready', { spec: subject.spec, ready: false });
  },

  async closeSpec(invocation) {
    const subject = await invocation.spec();
    const { spec } = subject;
    await invocation.dryRunExcept(['not-established'], subject, 'spec.close', { spec });
    const { losses } = await invocation.run(subject, 'spec.losses', { spec });
    await confirmLoss(`Close ${spec}?`, losses, 'Close Spec');
    await invocation.change(subject, 'spec.close', { spec });
  },

  async retireSpec(invocation) {
    const subject = await invocation.spec();
    const { root, spec } = subject;
    const { title } = invocation;
    await invocation.dryRun(subject, 'spec.close', { spec, retire: 'moot' });
    const { retire } = orCancel(await vscode.window.showQuickPick(RETIREMENTS, { title }));
    const by =
      retire === 'superseded'
        ? (
            await pickRows(
              'Which specs take its place?',
              (await invocation.list('specs', { root })).filter(
                (row) => row.subject?.spec !== spec,
              ),
            )
          ).flatMap((row) => row.subject?.spec ?? [])
        : retire === 'delivered-elsewhere'
          ? [
              await invocation.ask(subject, 'Which spec or pull request delivered it?', {
                optional: true,
              }),
            ]
          : [];
    await invocation.change(subject, 'spec.close', { spec, retire, by: by.filter(Boolean) });
  },

  async reopenSpec(invocation) {
    const invokedOn = await invocation.subject();
    const closed = async () =>
      (await invocation.list('specs')).filter(({ context }) => !context?.startsWith('spec open'));
    const subject = hasFields(invokedOn, 'spec')
      ? invokedOn
      : subjectOfRow(await pickRow(invocation.title, await closed(), 'No spec is closed.'), 'spec');
    await invocation.change(subject, 'spec.reopen', { spec: subject.spec });
  },

  async startWithoutPlan(invocation) {
    const subject = await invocation.spec();
    const { spec } = subject;
    const { title } = await invocation.run(subject, 'show', { id: spec });
    const task = { spec, title: `Implement ${title}`, requireEmptySpec: true };
    await invocation.dryRun(subject, 'task.create', task);
    await invocation.run(subject, 'spec.no-plan', { spec, skipsPlan: true });
    const { id } = await invocation.run(subject, 'task.create', task);
    await invocation.open({ ...subject, task: id });
    await invocation.change(subject, 'task.start', { task: id });
  },

  async renumberSpec(invocation) {
    const { root, spec } = await invocation.spec();
    // Any spec may mention this one.
    await invocation.saveFirst(root);
    const plan = await invocation.dryRun({ root }, 'spec.renumber', { spec });
    orCancel(
      await vscode.window.showWarningMessage(
        `Renumber ${spec} as ${plan.id}?`,
        {
          modal: true,
          detail: `${plan.files_renamed} files are renamed, and mentions of the spec follow. The branch keeps its name, ${plan.branch_name}.`,
        },
        'Renumber',
      ),
    );
    const {
      id,
      message,
      mentions_left: left,
    } = await invocation.change({ root }, 'spec.renumber', { spec });
    await invocation.open({ root, spec: id });
    if (left.length > 0)
      await vscode.window.showTextDocument(
        await vscode.workspace.openTextDocument({ content: message }),
        vscode.ViewColumn.Beside,
      );
  },

  async addDependency(invocation) {
    const rows = async () =>
      [...(await invocation.list('specs')), ...(await invocation.list('tasks'))].filter(
        ({ context }) => !context?.includes('closed'),
      );
    const invokedOn = await invocation.subject();
    const { root, spec, task } = hasFields(invokedOn, 'spec')
      ? invokedOn
      : subjectOfRow(
          await pickRow(
            'Add a dependency to which spec or task?',
            await rows(),
            'There are no open specs.',
          ),
          'spec',
        );
    const others = (
      await invocation.list(task ? 'tasks' : 'specs', task ? { root, spec } : { root })
    ).filter((row) => (row.subject?.task ?? row.subject?.spec) !== (task ?? spec));
    const other = await pickRow(
      `${task ?? spec} depends on…`,
      others,
      'There is nothing else that it could depend on.',
    );
    if (task)
      await invocation.change({ root, spec }, 'task.add-dep', {
        task,
        on: subjectOfRow(other, 'task').task,
      });
    else
      await invocation.change({ root, spec }, 'spec.add-dep', {
        spec,
        on: subjectOfRow(other, 'spec').spec,
      });
  },

  async askQuestion(invocation) {
    const subject = await invocation.spec();
    await invocation.dryRun(subject, 'question.ask', { spec: subject.spec, text: 'x' });
    await invocation.change(subject, 'question.ask', {
      spec: subject.spec,
      text: await invocation.ask(
        subject,
        'Enter the question. Work on the spec waits until it is answered.',
      ),
    });
  },

  async answerQuestion(invocation) {
    const subject = await invocation.subject();
    const chosen = (await invocation.list('questions', subject)).find(
      (row) => row.subject?.spec === subject?.spec && row.subject?.question === subject?.question,
    );
    const row = chosen ?? (await invocation.pick('questions', 'There are no open questions.'));
    const { root, spec, question: id } = subjectOfRow(row, 'spec', 'question');
    await invocation.change({ root, spec }, 'question.answer', {
      spec,
      id,
      answer: await invocation.ask({ root, spec }, row.label),
    });
  },

  async goTo(invocation) {
    const subject = await invocation.subject();
    if (subject) return invocation.open(subject);
    const all = [...(await invocation.list('specs')), ...(await invocation.list('tasks'))];
    const row = await pickFound(invocation.title, all, (text) => invocation.find(text));
    await reveal(row.destination);
  },

  async showVerdicts(invocation) {
    await reveal(
      (
        await pickRow(
          'Verdicts, newest first',
          await invocation.list('verdicts'),
          'No loop has reported a verdict yet.',
        )
      ).destination,
    );
  },
};
