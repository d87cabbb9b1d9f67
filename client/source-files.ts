import * as vscode from 'vscode';
import {
  DefinitionRequest,
  DidChangeTextDocumentNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  HoverRequest,
  State,
  type LanguageClient,
} from 'vscode-languageclient/node';

/** Every citation has this, and most source does not. */
const MAY_CITE = /\bR\d|\d_[rR]\d/;
/** A line that may cite in another format. Many do, so its file is sent only when it is asked about. */
const MAY_NAME = /\d[._]\d|(?:[Ff][Rr]|[Ss][Cc])[-_]?\d|\w(?:[:/#]| >) ?["'`]?\p{L}|[Tt]est_\w/u;
const PAUSE_MS = 300;

/**
 * Citations in the files of other languages. These stay out of the client's selector, which would
 * send each keystroke, and make us a rival for their rename and their colours. A file is sent only
 * if it may cite, once typing pauses, and we add only a hover and a definition to what its language gives.
 */
export class SourceFiles {
  /** The version that the server has. */
  private readonly sent = new Map<vscode.TextDocument, number>();
  private readonly pending = new Set<vscode.TextDocument>();
  private timer: NodeJS.Timeout | undefined;
  private whileRunning: vscode.Disposable | undefined;
  private readonly watching: { dispose(): void };

  constructor(
    private readonly client: LanguageClient,
    private readonly ownFiles: vscode.DocumentSelector,
  ) {
    this.watching = client.onDidChangeState(({ newState }) => {
      this.stop();
      if (newState === State.Running) this.start();
    });
  }

  /** Sends what has been typed. Any request may end in an edit of these files. */
  async flush(): Promise<void> {
    const documents = [...this.pending];
    this.pending.clear();
    await Promise.allSettled(documents.map((document) => this.send(document)));
  }

  dispose(): void {
    this.stop();
    this.watching.dispose();
  }

  private start(): void {
    const { client } = this;
    const { workspace, languages } = vscode;
    const [toServer, toEditor] = [client.code2ProtocolConverter, client.protocol2CodeConverter];
    const placeOf = async (document: vscode.TextDocument, position: vscode.Position) => {
      const line = this.isSource(document) ? document.lineAt(position).text : '';
      if (!MAY_CITE.test(line) && !MAY_NAME.test(line)) return undefined;
      // The server reads a saved file from the disk.
      if (document.isDirty) await this.send(document, true);
      return toServer.asTextDocumentPositionParams(document, position);
    };
    this.whileRunning = vscode.Disposable.from(
      workspace.onDidOpenTextDocument((document) => this.open(document)),
      workspace.onDidChangeTextDocument(({ document }) => this.note(document)),
      workspace.onDidCloseTextDocument((document) => this.close(document)),
      languages.registerHoverProvider(ANY_FILE, {
        async provideHover(document, position, token) {
          const place = await placeOf(document, position);
          return (
            place && toEditor.asHover(await client.sendRequest(HoverRequest.type, place, token))
          );
        },
      }),
      languages.registerDefinitionProvider(ANY_FILE, {
        async provideDefinition(document, position, token) {
          const place = await placeOf(document, position);
          const found = place && (await client.sendRequest(DefinitionRequest.type, place, token));
          return toEditor.asDefinitionResult(found, token);
        },
      }),
    );
    for (const document of workspace.textDocuments) this.open(document);
  }

  private stop(): void {
    clearTimeout(this.timer);
    this.whileRunning?.dispose();
    this.whileRunning = undefined;
    this.sent.clear();
    this.pending.clear();
  }

  private isSource(document: vscode.TextDocument): boolean {
    return document.uri.scheme === 'file' && vscode.languages.match(this.ownFiles, document) === 0;
  }

  /** At once: an edit may remove the citations that the server would still find on disk. */
  private open(document: vscode.TextDocument): void {
    if (this.isSource(document)) void Promise.allSettled([this.send(document, document.isDirty)]);
  }

  private note(document: vscode.TextDocument): void {
    if (!this.pending.has(document) && !this.isSource(document)) return;
    this.pending.add(document);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.flush(), PAUSE_MS);
  }

  private async send(document: vscode.TextDocument, always = false): Promise<void> {
    const { client } = this;
    const known = this.sent.get(document);
    if (known === document.version) return;
    if (known === undefined && !always && !MAY_CITE.test(document.getText())) return;
    this.sent.set(document, document.version);
    const convert = client.code2ProtocolConverter;
    await (known === undefined
      ? client.sendNotification(
          DidOpenTextDocumentNotification.type,
          convert.asOpenTextDocumentParams(document),
        )
      : client.sendNotification(
          DidChangeTextDocumentNotification.type,
          convert.asChangeTextDocumentParams(document),
        ));
  }

  private async close(document: vscode.TextDocument): Promise<void> {
    this.pending.delete(document);
    if (!this.sent.delete(document)) return;
    await this.client.sendNotification(
      DidCloseTextDocumentNotification.type,
      this.client.code2ProtocolConverter.asCloseTextDocumentParams(document),
    );
  }
}

const ANY_FILE = { scheme: 'file' };
