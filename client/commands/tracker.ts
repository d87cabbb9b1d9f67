import * as vscode from 'vscode';
import type { Output } from '../../core/dispatch';
import { inEditorWords } from '../../core/protocol';
import type { Subject } from '../../core/views/row';
import { isRefusal } from '../failures';
import type { Invocation } from '../invocation';
import { orCancel, withoutLinks } from '../prompts';
import type { Tokens } from '../tokens';
import type { Commands } from './register';

export const trackerCommands = (tokens: Tokens): Commands => ({
  setUpTracker: (invocation) => setUp(invocation, tokens),
  async linkIssue(invocation) {
    const subject = await invocation.spec();
    const issue = await invocation.ask(
      subject,
      'Enter an issue, such as #12 or WOR-12. Leave it empty to create one.',
      {
        optional: true,
      },
    );
    showSyncResult(
      await invocation.runLong(subject, 'tracker.link', {
        spec: subject.spec,
        issue: issue || undefined,
      }),
    );
  },
  async importIssue(invocation) {
    const root = await invocation.root();
    const issue = await invocation.ask({ root }, 'Enter an issue, such as #12 or WOR-12');
    const result = await invocation.runLong({ root }, 'tracker.pull', { spec: issue });
    showSyncResult(result);
    await invocation.open({ root, spec: result.specs[0]?.spec });
  },
  syncTracker: (invocation) => syncWithTracker(invocation, 'tracker.sync'),
  pushToTracker: (invocation) => syncWithTracker(invocation, 'tracker.push'),
  pullFromTracker: (invocation) => syncWithTracker(invocation, 'tracker.pull'),
  async openIssue(invocation) {
    const subject = await invocation.spec();
    const url = (
      await invocation.run({ root: subject.root }, 'tracker.status', { spec: subject.spec })
    ).links[0]?.url;
    // The address comes from a file of the repository.
    if (!url || !/^https?:/.test(url))
      throw new Error(
        `${subject.spec} is not linked to an issue. Run "Specrill: Link Spec to Issue".`,
      );
    await vscode.env.openExternal(vscode.Uri.parse(url));
  },
  async settleConflict(invocation) {
    const named = await invocation.subject();
    const subject = named?.spec
      ? named
      : (await invocation.pick('conflicts', 'No spec has a sync conflict.')).subject;
    if (subject) await resolveConflict(invocation, subject);
  },
});

/** On a row, that spec. From the palette, every linked one. */
async function syncWithTracker(
  invocation: Invocation,
  name: 'tracker.sync' | 'tracker.push' | 'tracker.pull',
) {
  const subject = (await invocation.subject()) ?? { root: await invocation.root() };
  if (!subject.spec) await invocation.saveFirst(subject.root);
  showSyncResult(await invocation.runLong(subject, name, { spec: subject.spec }));
}

function showSyncResult({ ok, specs, message }: Output<'tracker.sync'>): void {
  const notes = specs.flatMap(({ spec, conflicts, failure, warnings }) =>
    [
      ...conflicts.map((text) => `${text} Resolve it from the Inbox.`),
      ...(failure ? [failure.message] : []),
      ...warnings,
    ].map((text) => `${spec}: ${text}`),
  );
  if (ok && notes.length === 0)
    vscode.window.setStatusBarMessage(specs.length > 1 ? 'Synced.' : inEditorWords(message), 4000);
  else void vscode.window.showWarningMessage(withoutLinks(inEditorWords(notes.join(' '))));
}

async function resolveConflict(invocation: Invocation, subject: Subject): Promise<void> {
  const { root, spec } = subject;
  const [link] = (await invocation.run({ root }, 'tracker.status', { spec })).links;
  if (!link) return;
  if (link.trackerSide)
    await vscode.commands.executeCommand(
      'vscode.diff',
      vscode.Uri.file(link.trackerSide),
      vscode.Uri.joinPath(vscode.Uri.file(root), `.flow/specs/${link.spec}.md`),
      `${link.identifier ?? 'Issue'} ↔ ${link.spec}`,
    );
  const choice = orCancel(
    await vscode.window.showWarningMessage(
      withoutLinks(
        `${link.conflicts.map(({ text }) => text).join(' ')}${link.trackerSide ? " You can edit the spec first. The text that you do not keep is saved in the spec's Sync Log." : ''}`,
      ),
      'Keep the Spec',
      'Keep the Issue',
    ),
  );
  showSyncResult(
    await invocation.runLong(subject, 'tracker.sync', {
      spec,
      keep: choice === 'Keep the Spec' ? 'flow' : 'tracker',
    }),
  );
}

async function setUp(invocation: Invocation, tokens: Tokens): Promise<void> {
  const subject = { root: await invocation.root() };
  const { signals, trackers, configured } = await invocation.run(subject, 'tracker.discover', {});
  const items = trackers.map((tracker) => ({
    tracker,
    label: tracker.name,
    description: tracker.type === configured ? 'set up' : undefined,
    detail: signals
      .filter(({ type }) => type === tracker.type)
      .map(({ name, present }) => `${present ? '$(check) Present' : '$(dash) Absent'}: ${name}`)
      .join('   '),
  }));
  const { tracker } = orCancel(
    await vscode.window.showQuickPick(items, { title: invocation.title }),
  );
  const url =
    tracker.urlIsFixed && tracker.url
      ? tracker.url
      : await invocation.ask(subject, "The tracker's address", {
          value: tracker.url ?? undefined,
        });
  const project = await invocation.ask(subject, tracker.projectHint, {
    value: tracker.project ?? undefined,
  });
  orCancel(
    await vscode.window.showInformationMessage(
      `Sync with ${project}?`,
      {
        modal: true,
        detail: `Your ${tracker.name} token will be sent to ${url}. The tracker settings will be saved in .flow/config.json.`,
      },
      'Confirm',
    ),
  );
  const confirm = () =>
    invocation.change(subject, 'tracker.setup', { type: tracker.type, url, project });
  await confirm().catch(async (error: unknown) => {
    if (!isRefusal(error, 'tracker-auth')) throw error;
    await tokens.renew(invocation.title, tracker.type, url);
    await confirm();
  });
}
