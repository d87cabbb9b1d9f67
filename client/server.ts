import * as vscode from 'vscode';
import {
  CancellationToken,
  LanguageClient,
  State,
  TransportKind,
  type Location,
  type Position,
} from 'vscode-languageclient/node';
import type { OperationName } from '../core/operations/contracts';
import {
  CHANGED,
  FINDING_SOURCE,
  HEALTH,
  inEditorWords,
  OPERATE,
  OUTPUT,
  PROGRESS,
  RESCAN,
  SECRET,
  SHOW_TASKS,
  type ClientRequests,
  UNSAVED,
  type Health,
  type InitializationOptions,
  type OperateParams,
  type Outputs,
  type ServerNotifications,
  type ServerRequests,
} from '../core/protocol';
import { ProjectNames } from './project-names';
import { FIRST_FILES, hasProject, isProjectFile, OWN_FILES } from './projects';
import { keepRefusals } from './rename';
import { SourceFiles } from './source-files';
import type { Tokens } from './tokens';
import { followUnsavedSources } from './unsaved-sources';

/** The language server's process, started once there is something for it to do. */
export class Server {
  private readonly client: LanguageClient;
  /** Our own, since the client would close its log at each restart. */
  private readonly output = vscode.window.createOutputChannel('Specrill', { log: true });
  private readonly healthChanged = new vscode.EventEmitter<Health | undefined>();
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly progressed = new vscode.EventEmitter<string>();
  private readonly printed = new vscode.EventEmitter<string>();
  private starting: Promise<void> | undefined;

  names = new ProjectNames();

  /** Fires with nothing when the server has stopped. */
  readonly onHealth = this.healthChanged.event;

  readonly onChange = this.changed.event;
  readonly onProgress = this.progressed.event;
  readonly onOutput = this.printed.event;

  constructor(context: vscode.ExtensionContext, tokens: Tokens) {
    this.client = new LanguageClient(
      'specrill',
      'Specrill',
      { module: context.asAbsolutePath('dist/server.js'), transport: TransportKind.ipc },
      {
        documentSelector: OWN_FILES,
        outputChannel: this.output,
        middleware: {
          ...keepRefusals,
          async sendRequest(type, params, token, next) {
            await sourceFiles.flush();
            return next(type, params, token);
          },
          handleDiagnostics(uri, diagnostics, next) {
            // A reviewer's finding is in the reviewer's words.
            for (const each of diagnostics)
              if (each.source !== FINDING_SOURCE) each.message = inEditorWords(each.message);
            next(uri, diagnostics);
          },
          executeCommand: (command, args, next) =>
            command === SHOW_TASKS
              ? this.showTasks(...(args as [string, Position, Location[]]))
              : (next(command, args) as unknown),
        },
        initializationOptions: (): InitializationOptions => ({
          trusted: vscode.workspace.isTrusted,
          ownClient: true,
        }),
      },
    );
    const sourceFiles: SourceFiles = new SourceFiles(this.client, OWN_FILES);
    const newProjects = vscode.workspace.createFileSystemWatcher(FIRST_FILES, false, false, true);
    context.subscriptions.push(
      sourceFiles,
      this.changed,
      this.progressed,
      this.onNotification(PROGRESS, (text) => this.progressed.fire(text)),
      this.printed,
      this.onNotification(OUTPUT, (text) => this.printed.fire(text)),
      this.onRequest(SECRET, async ({ type, site }) => (await tokens.find(type, site)) ?? null),
      // Any saved file may make a receipt stale.
      vscode.workspace.onDidSaveTextDocument(async () => {
        if (this.client.isRunning()) await this.client.sendNotification(RESCAN);
      }),
      followUnsavedSources((source) => {
        if (this.client.isRunning()) void this.client.sendNotification(UNSAVED, source);
      }),
      this.onNotification(CHANGED, () => this.changed.fire()),
      this.healthChanged,
      this.onNotification(HEALTH, (health) => {
        this.names = new ProjectNames(health.projects);
        this.healthChanged.fire(health);
      }),
      this.client.onDidChangeState(({ newState }) => {
        if (newState === State.Stopped) this.healthChanged.fire(undefined);
      }),
      vscode.workspace.onDidOpenTextDocument(async (document) => {
        if (isProjectFile(document)) await this.start();
      }),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.isInUse()),
      newProjects,
      newProjects.onDidCreate(() => this.isInUse()),
      // A spec of Spec Kit's is known only once it has a requirement.
      newProjects.onDidChange(() => this.isInUse()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.starting && this.restart()),
      vscode.window.onDidChangeWindowState(async ({ focused }) => {
        if (focused && this.client.isRunning()) await this.client.sendNotification(RESCAN);
      }),
    );
  }

  /** Starts the server if the workspace has a project. */
  async isInUse(): Promise<boolean> {
    if (this.starting || (await hasProject())) await this.start();
    return this.starting !== undefined;
  }

  async request<Method extends Exclude<keyof ClientRequests, typeof OPERATE>>(
    method: Method,
    params: ClientRequests[Method]['params'],
  ): Promise<ClientRequests[Method]['result']> {
    await this.start();
    return this.client.sendRequest(method, params);
  }

  /** The result's type follows from the operation's name. */
  async operate<Name extends OperationName>(
    params: OperateParams<Name>,
    token?: vscode.CancellationToken,
  ): Promise<Outputs[Name]> {
    await this.start();
    return this.client.sendRequest(OPERATE, params, token ?? CancellationToken.None);
  }

  start(): Promise<void> {
    return (this.starting ??= this.client.start());
  }

  /** Requests made meanwhile wait for the new process. */
  restart(): Promise<void> {
    return (this.starting = this.stop().then(() => this.client.start()));
  }

  async stop(): Promise<void> {
    // Whoever started it has been told of a failure.
    await Promise.allSettled([this.starting]);
    if (this.client.isRunning()) await this.client.stop();
  }

  showLog(): void {
    this.output.show();
  }

  log(message: string): void {
    this.output.info(message);
  }

  logError(message: string, error: unknown): void {
    this.client.error(message, error, false);
  }

  private onNotification<Method extends keyof ServerNotifications>(
    method: Method,
    handle: (...params: ServerNotifications[Method]) => void,
  ): vscode.Disposable {
    return this.client.onNotification(method, handle);
  }

  private onRequest<Method extends keyof ServerRequests>(
    method: Method,
    handle: (params: ServerRequests[Method]['params']) => Promise<ServerRequests[Method]['result']>,
  ): vscode.Disposable {
    return this.client.onRequest(method, handle);
  }

  private async showTasks(uri: string, position: Position, locations: Location[]): Promise<void> {
    const convert = this.client.protocol2CodeConverter;
    await vscode.commands.executeCommand(
      'editor.action.goToLocations',
      convert.asUri(uri),
      convert.asPosition(position),
      await convert.asReferences(locations),
      'peek',
      'No task satisfies this criterion yet.',
    );
  }
}
