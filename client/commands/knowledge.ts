import * as vscode from 'vscode';
import { orCancel, openFile, withoutIcons, withoutLinks } from '../prompts';
import { hasFields, subjectOfRow } from '../subject';
import type { Commands } from './register';

export const KNOWLEDGE_COMMANDS: Commands = {
  async routeRequest(invocation) {
    const root = await invocation.root();
    const request = await invocation.ask(
      { root },
      'What do you want to do? Specrill opens the topics that match.',
    );
    const { reading, candidates, fallback, missing } = await invocation.run(
      { root },
      'knowledge.route',
      {
        request,
      },
    );
    if (missing.length > 0)
      void vscode.window.showWarningMessage(
        withoutLinks(`Missing: ${missing.map(({ reason }) => reason).join('; ')}.`),
      );
    const best = reading.find(({ id }) => id === candidates[0]?.topics.at(-1)) ?? reading.at(-1);
    if (!best?.path)
      throw new Error('No topic matches this request, and there is no fallback topic.');
    await openFile(root, best.path);
    if (fallback)
      vscode.window.setStatusBarMessage('No topic matches. Showing the fallback topic.', 8000);
    if (reading.length > 1) await offerFiles(root, 'Matching topics, in reading order', reading);
  },

  async addTopic(invocation) {
    const root = await invocation.rootToSetUp();
    const id = await invocation.ask({ root }, 'Enter an id for the topic, such as refunds');
    // Nothing is set up until every answer is in.
    await invocation.dryRunExcept(['no-knowledge', 'no-project'], { root }, 'knowledge.add', {
      id,
    });
    const phrases = (
      await invocation.ask(
        { root },
        'Which phrases in a request should select this topic? Separate them with commas.',
      )
    )
      .split(/[,，、]/)
      .flatMap((phrase) => phrase.trim() || []);
    await invocation.run({ root }, 'knowledge.init', {});
    await invocation.change({ root }, 'knowledge.add', { id, phrases });
    const { topics } = await invocation.run({ root }, 'knowledge.list', {});
    const path = topics.find((topic) => topic.id === id)?.path;
    if (path) await openFile(root, path);
  },

  async removeTopic(invocation) {
    const invokedOn = await invocation.subject();
    const subject = hasFields(invokedOn, 'topic')
      ? invokedOn
      : subjectOfRow(await invocation.pick('topics', 'There are no topics yet.'), 'topic');
    const id = subject.topic;
    const { files } = await invocation.dryRun(subject, 'knowledge.rm', { id });
    const detail = `These files will be changed or deleted:\n${files.join('\n')}`;
    orCancel(
      await vscode.window.showWarningMessage(
        `Remove the topic ${id}?`,
        { modal: true, detail },
        'Remove',
      ),
    );
    await invocation.change(subject, 'knowledge.rm', { id });
  },

  async resume(invocation) {
    const root = await invocation.root();
    const message = await invocation.ask(
      { root },
      'What were you working on? Leave this empty to list all unfinished work.',
      { optional: true },
    );
    const { matches } = await invocation.run({ root }, 'resume', { message });
    if (matches.length === 0) throw new Error('No unfinished work matches.');
    const files = matches.map(({ title, path, remaining, next }) => ({
      id: title,
      path,
      reason: remaining[0] ?? next,
    }));
    await offerFiles(root, invocation.title, files);
  },
};

export async function offerFiles(
  root: string,
  title: string,
  files: readonly { id: string; reason: string; path: string | null }[],
): Promise<void> {
  const items = files.map(({ id, reason, path }) => ({
    label: withoutIcons(id),
    description: withoutIcons(reason),
    path,
  }));
  const { path } = orCancel(await vscode.window.showQuickPick(items, { title }));
  if (path) await openFile(root, path);
}
