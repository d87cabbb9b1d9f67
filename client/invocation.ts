import * as vscode from 'vscode';
import type { Input, OperationName } from '../core/operations/contracts';
import {
  FIND,
  LIST,
  SUBJECT,
  SUMMARY,
  type OperateParams,
  type OperationReturning,
  type Outputs,
} from '../core/protocol';
import type { ListName, Row, Subject } from '../core/views/row';
import { isRefusal } from './failures';
import {
  askText,
  Cancelled,
  orCancel,
  pickFolder,
  pickRow,
  reveal,
  withoutIcons,
  type TextOptions,
} from './prompts';
import { operateWithProgress } from './progress';
import { chooseRetry, inputOf } from './retries';
import type { Server } from './server';
import { hasFields, subjectOfRow, type SpecSubject, type TaskSubject } from './subject';

/** A tree row and a lens give a subject, the editor's menu gives a file, and the palette gives nothing. */
export type Argument = Partial<Row> | vscode.Uri | undefined;

/** What outlasts one run of a command. */
export interface Shared {
  /** What was typed into each prompt of a command that then was cancelled or refused. */
  readonly drafts: Map<string, string>;
  /** The long operations that are at work. */
  readonly running: Set<string>;
}

/** One run of a command: what it acts on, and its way to the server. */
export class Invocation {
  private readonly asked = new Set<string>();
  /** By operation, the input that got past a refusal. A choice made in a dry run holds for the real one. */
  private readonly granted = new Map<OperationName, object>();

  constructor(
    readonly server: Server,
    readonly title: string,
    private readonly argument: Argument,
    private readonly shared: Shared,
    private readonly isForEveryFormat: boolean,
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

  /** Without the specs and tasks of other formats, unless the command works on those or was given one. */
  async list(list: ListName, within?: Subject): Promise<Row[]> {
    const rows = await this.server.request(LIST, { list, within });
    if (this.isForEveryFormat || within?.spec) return rows;
    return rows.filter(({ context = '' }) => !/^(?:spec|task) listed/.test(context));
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

  /** What is typed is offered again the next time, until the command has used it. */
  ask({ root, spec, task }: Subject, prompt: string, options: TextOptions = {}): Promise<string> {
    const { drafts } = this.shared;
    const key = JSON.stringify([this.title, root, spec, task, prompt]);
    this.asked.add(key);
    return askText(this.title, prompt, {
      ...options,
      value: drafts.get(key) || options.value,
      onType: (text) => drafts.set(key, text),
    });
  }

  dropDrafts(): void {
    for (const key of this.asked) this.shared.drafts.delete(key);
  }

  run<Name extends OperationName>(
    subject: Subject,
    name: Name,
    input: Input<Name>,
  ): Promise<Outputs[Name]> {
    return this.retrying(subject, name, input, (params) => this.server.operate(params));
  }

  /** Writes nothing. A command calls it before it prompts, so that a refusal comes before the typing. */
  dryRun<Name extends OperationName>(
    subject: Subject,
    name: Name,
    input: Input<Name>,
  ): Promise<Outputs[Name]> {
    return this.retrying(subject, name, input, (params) =>
      this.server.operate({ ...params, dryRun: true }),
    );
  }

  /** A dry run that lets the refusals with these codes wait for the real one. */
  async dryRunExcept<Name extends OperationName>(
    codes: readonly string[],
    subject: Subject,
    name: Name,
    input: Input<Name>,
  ): Promise<void> {
    await this.retrying(subject, name, input, (params) =>
      this.server.operate({ ...params, dryRun: true }).catch((error: unknown) => {
        if (!codes.some((code) => isRefusal(error, code))) throw error;
      }),
    );
  }

  /** Runs an operation behind a notification, which shows the progress and can cancel it. Never twice at once. */
  runLong<Name extends OperationName>(
    subject: Subject,
    name: Name,
    input: Input<Name>,
  ): Promise<Outputs[Name]> {
    const { running } = this.shared;
    const key = JSON.stringify([subject.root, subject.spec, subject.task, name]);
    return this.retrying(subject, name, input, async (params) => {
      if (running.has(key)) {
        vscode.window.setStatusBarMessage(`${this.title} is already running.`, 4000);
        throw new Cancelled();
      }
      running.add(key);
      return operateWithProgress(this.server, this.title, params).finally(() =>
        running.delete(key),
      );
    });
  }

  /**
   * Operations work on saved files, so unsaved ones of the same spec are saved first, with consent.
   * A refusal that a person may get past is shown with its buttons.
   */
  private async retrying<Name extends OperationName, Result>(
    subject: Subject,
    name: Name,
    input: Input<Name>,
    send: (params: OperateParams<Name>) => Promise<Result>,
  ): Promise<Result> {
    for (;;) {
      await this.saveFirst(subject.root, ({ spec }) => spec === subject.spec);
      const granted = this.granted.get(name);
      try {
        return await send({ cwd: subject.root, name, input: { ...input, ...granted } });
      } catch (error) {
        const retry = await chooseRetry(error);
        const more = await inputOf(retry, (prompt) =>
          this.ask(subject, prompt, { optional: true }),
        );
        if (retry.first) await this.run(subject, retry.first.operation, retry.first.input);
        this.granted.set(name, { ...granted, ...more });
      }
    }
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
    this.dropDrafts();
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
