import * as vscode from 'vscode';
import type { Input, OperationName } from '../core/operations/contracts';
import {
  FIND,
  LIST,
  SUBJECT,
  SUMMARY,
  type OperationReturning,
  type Outputs,
} from '../core/protocol';
import type { ListName, Row, Subject } from '../core/views/row';
import {
  Cancelled,
  orCancel,
  pickFolder,
  pickRow,
  reveal,
  withoutIcons,
  withoutLinks,
} from './prompts';
import type { Server } from './server';
import { hasFields, subjectOfRow, type SpecSubject, type TaskSubject } from './subject';

/** A tree row and a lens give a subject, the editor's menu gives a file, and the palette gives nothing. */
export type Argument = Partial<Row> | vscode.Uri | undefined;

/** One run of a command: what it acts on, and its way to the server. */
export class Invocation {
  constructor(
    readonly server: Server,
    readonly title: string,
    private readonly argument: Argument,
  ) {}

  /** What the command was invoked on, if anything. */
  async subject(): Promise<Subject | undefined> {
    return this.argument instanceof vscode.Uri
      ? this.subjectOf(this.argument)
      : this.argument?.subject;
  }

  /** The file that the command was invoked on, else the one in the active editor. */
  get file(): vscode.Uri | undefined {
    return this.argument instanceof vscode.Uri
      ? this.argument
      : vscode.window.activeTextEditor?.document.uri;
  }

  async root(): Promise<string> {
    const { roots } = await this.server.request(SUMMARY, {});
    const [only, ...others] = roots;
    if (!only)
      throw new Error(
        'This workspace has no .flow folder. Run "Specrill: Initialise Project" first.',
      );
    return (
      (await this.subject())?.root ??
      (others.length === 0
        ? only
        : orCancel(await vscode.window.showQuickPick(roots, { title: this.title })))
    );
  }

  /** A project, else a folder of the workspace. */
  async rootToSetUp(): Promise<string> {
    const { roots } = await this.server.request(SUMMARY, {});
    return roots.length > 0 ? this.root() : pickFolder();
  }

  async spec(): Promise<SpecSubject> {
    const subject = await this.subject();
    if (hasFields(subject, 'spec')) return subject;
    const row = await this.pick('specs', 'There are no specs yet. Run "Specrill: New Spec".');
    return subjectOfRow(row, 'spec');
  }

  /** Tasks with the likeliest status are listed first. The others are listed too, and say why not if chosen. */
  async task(likelyStatus?: string): Promise<TaskSubject> {
    const subject = await this.subject();
    if (hasFields(subject, 'spec', 'task')) return subject;
    const whenEmpty = 'There are no tasks yet. Run "Specrill: New Task".';
    return subjectOfRow(await this.pick('tasks', whenEmpty, subject, likelyStatus), 'spec', 'task');
  }

  list(list: ListName, within?: Subject): Promise<Row[]> {
    return this.server.request(LIST, { list, within });
  }

  find(text: string): Promise<Row[]> {
    return this.server.request(FIND, { text });
  }

  /** What belongs to the active editor comes first. */
  async pick(
    list: ListName,
    whenEmpty: string,
    within?: Subject,
    likelyStatus?: string,
  ): Promise<Row> {
    const uri = vscode.window.activeTextEditor?.document.uri;
    const [rows, active] = await Promise.all([this.list(list, within), uri && this.subjectOf(uri)]);
    const rank = ({ subject, context }: Row) =>
      4 * Number(likelyStatus !== undefined && isLikely(context, likelyStatus)) +
      (active && subject?.root === active.root
        ? 2 * Number(subject.spec === active.spec) + Number(subject.task === active.task)
        : 0);
    return pickRow(
      this.title,
      rows.sort((a, b) => rank(b) - rank(a)),
      whenEmpty,
    );
  }

  /** Operations work on saved files, so unsaved ones of the same spec are saved first, with consent. */
  async run<Name extends OperationName>(
    { root, spec }: Subject,
    name: Name,
    input: Input<Name>,
    { dryRun, token }: { dryRun?: boolean; token?: vscode.CancellationToken } = {},
  ): Promise<Outputs[Name]> {
    await this.saveFirst(root, (subject) => subject.spec === spec);
    return this.server.operate({ cwd: root, name, input, dryRun }, token);
  }

  /** Writes nothing. A command calls it before it prompts, so that a refusal comes before the typing. */
  dryRun<Name extends OperationName>(
    subject: Subject,
    name: Name,
    input: Input<Name>,
  ): Promise<Outputs[Name]> {
    return this.run(subject, name, input, { dryRun: true });
  }

  /** Runs an operation behind a notification, which shows the progress and can cancel it. */
  async runLong<Name extends OperationName>(
    subject: Subject,
    name: Name,
    input: Input<Name>,
  ): Promise<Outputs[Name]> {
    const options = {
      location: vscode.ProgressLocation.Notification,
      title: this.title,
      cancellable: true,
    };
    return vscode.window.withProgress(options, async (progress, token) => {
      const listener = this.server.onProgress((text) =>
        progress.report({ message: withoutLinks(text) }),
      );
      try {
        return await this.run(subject, name, input, { token });
      } catch (error) {
        throw token.isCancellationRequested ? new Cancelled() : error;
      } finally {
        listener.dispose();
      }
    });
  }

  async saveFirst(
    root: string,
    matters: (subject: Subject) => boolean = () => true,
  ): Promise<void> {
    const modified = vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty);
    const subjects = await Promise.all(modified.map(({ uri }) => this.subjectOf(uri)));
    const unsaved = modified.filter(
      (_, index) => subjects[index]?.root === root && matters(subjects[index]),
    );
    if (unsaved.length > 0) {
      const detail = unsaved.map(({ uri }) => vscode.workspace.asRelativePath(uri)).join('\n');
      orCancel(
        await vscode.window.showWarningMessage(
          `Save these files before running "${this.title}"?`,
          { modal: true, detail },
          'Save and continue',
        ),
      );
      for (const document of unsaved)
        if (!(await document.save())) throw new Error(`${document.fileName} could not be saved.`);
    }
  }

  /** Runs an operation, and shows its message for a moment. */
  async change<Name extends OperationReturning<{ message: string }>>(
    subject: Subject,
    name: Name,
    input: Input<Name>,
  ): Promise<Outputs[Name]> {
    const result = await this.run(subject, name, input);
    vscode.window.setStatusBarMessage(withoutIcons(result.message.replace(/\n.*/s, '')), 4000);
    return result;
  }

  async open(subject: Subject): Promise<void> {
    const rows = await this.list(subject.task ? 'tasks' : 'specs', subject);
    await reveal(rows.find((row) => row.subject?.task === subject.task)?.destination);
  }

  private async subjectOf(uri: vscode.Uri): Promise<Subject | undefined> {
    return (await this.server.request(SUBJECT, { uri: uri.toString() })) ?? undefined;
  }
}

/** A task in a list is either ticked or not. */
const isLikely = (context: string | undefined, status: string) =>
  context === `task ${status}` ||
  context === `task listed ${status === 'done' ? 'ticked' : 'unticked'} box`;
