import path from 'node:path';
import {
  TextDocuments,
  type CancellationToken,
  type Connection,
  type TextDocumentPositionParams,
} from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { relativePath } from '../core/base/paths';
import { FolderWatcher } from '../core/host/folder-watcher';
import type { Cursor, Document } from '../core/language/cursor';
import { HEALTH, type Health, type UnsavedSource } from '../core/protocol';
import { findCitations } from '../core/trace/citations/find-citations';
import { projectName } from '../core/views/project-name';
import {
  findAnyRoot,
  findRoots,
  isInFlowFolder,
  isSourcePath,
  KNOWLEDGE,
  layoutOf,
  SPECS,
} from '../core/workspace/layout';
import { SPEC_FOLDERS } from '../core/workspace/spec-folders';
import type { LiveProject } from './live-project';
import { sendNotification } from './own-messages';
import { Publisher } from './publisher';
import { stopIfCancelled } from './requests';
import { isCopyIn, openRoot, type Root } from './root';
import { Translator, type Identify } from './translate';

/** A document as the language features take it, and the way back to the protocol. */
export interface OpenDocument extends Document {
  readonly live: LiveProject;
  readonly translate: Translator;
}

/** The projects in the client's folders, and those of any other file that it opens. */
export class Workspace {
  trusted = true;
  ownClient = false;
  readonly publisher: Publisher;

  private readonly documents = new TextDocuments(TextDocument);
  /** Absolute path to the URI that the client opened it under. */
  private readonly uris = new Map<string, string>();
  private readonly roots = new Map<string, Root>();
  private readonly watcher = new FolderWatcher(() => this.discover());
  private readonly listeners: ((live: LiveProject, edited?: string) => void)[] = [];
  /** By absolute path, the edited source files of a client that does not open them here. */
  private readonly unsaved = new Map<string, string>();
  private readonly sourceListeners: ((live: LiveProject, typed?: string) => void)[] = [];
  private folders: readonly string[] = [];
  private lastHealth = '';

  constructor(private readonly connection: Connection) {
    this.publisher = new Publisher(connection);
    this.documents.onDidChangeContent(({ document }) =>
      this.setBuffer(document.uri, document.getText()),
    );
    this.documents.onDidClose(({ document }) => this.setBuffer(document.uri, undefined));
    this.documents.onDidSave(() => this.rescan());
    this.documents.listen(connection);
  }

  /** Each project once. A work tree's copy of one is loaded while a file of it is open, but is not listed. */
  get projects(): LiveProject[] {
    return [...this.roots.values()].flatMap(({ live, isCopy }) => (isCopy ? [] : live));
  }

  /** The project at this root, though it may be a copy. */
  projectAt(root: string): LiveProject | undefined {
    return this.roots.get(root)?.live;
  }

  private get loaded(): LiveProject[] {
    return [...this.roots.values()].map(({ live }) => live);
  }

  changeFolders(added: readonly string[], removed: readonly string[] = []): void {
    const gone = removed.map(pathOf);
    this.folders = [
      ...this.folders.filter((folder) => !gone.includes(folder)),
      ...added.flatMap((uri) => pathOf(uri) ?? []),
    ];
    this.discover();
  }

  rescan(): void {
    this.discover();
    for (const live of this.loaded) live.hint();
  }

  /** Resolves once the disk as it is now has been read. */
  async reload(): Promise<void> {
    this.discover();
    await Promise.all(this.loaded.map((live) => live.refresh()));
  }

  /** Nothing for a file that is in no project. */
  async open(uri: string, token: CancellationToken): Promise<OpenDocument | undefined> {
    const found = this.locate(uri);
    if (!found) return undefined;
    const { live } = found;
    await live.whenLoaded(found.file);
    stopIfCancelled(token);
    const { project, history } = live;
    const file = project.snapshot.file(found.file);
    return file && { live, project, history, file, translate: this.translator(live) };
  }

  async cursor(
    { textDocument, position }: TextDocumentPositionParams,
    token: CancellationToken,
  ): Promise<(OpenDocument & Cursor) | undefined> {
    const document = await this.open(textDocument.uri, token);
    return document && { ...document, offset: document.translate.offset(document.file, position) };
  }

  /** Like `cursor`, for a project's file that its snapshot does not hold. */
  async sourceCursor(
    { textDocument, position }: TextDocumentPositionParams,
    token: CancellationToken,
  ): Promise<(OpenDocument & Cursor) | undefined> {
    const found = this.locateSource(textDocument.uri);
    if (!found) return undefined;
    const { live } = found.root;
    await live.whenLoaded('');
    stopIfCancelled(token);
    const { project, history } = live;
    const file = live.sources.file(project, found.file);
    const translate = this.translator(live);
    return (
      file && { live, project, history, file, translate, offset: translate.offset(file, position) }
    );
  }

  /** `edited` is the buffer that changed. Without it, anything in that project may have. */
  onChange(listener: (live: LiveProject, edited?: string) => void): void {
    this.listeners.push(listener);
  }

  /** `typed` is the absolute path of a buffer that changed. Without it, some source file was written. */
  onSourceChange(listener: (live: LiveProject, typed?: string) => void): void {
    this.sourceListeners.push(listener);
  }

  setUnsaved({ uri, text }: UnsavedSource): void {
    const absolute = pathOf(uri);
    if (!absolute || text === (this.unsaved.get(absolute) ?? null)) return;
    if (text === null) this.unsaved.delete(absolute);
    else this.unsaved.set(absolute, text);
    this.typedIn(absolute);
  }

  /** Any file's text in the editor, if it has one. */
  textOf({ layout }: LiveProject, file: string): string | undefined {
    const absolute = path.resolve(layout.root, file);
    return this.unsaved.get(absolute) ?? this.documents.get(this.identify(absolute).uri)?.getText();
  }

  private typedIn(absolute: string): void {
    for (const live of this.loaded)
      for (const listener of this.sourceListeners) listener(live, absolute);
  }

  translator(live: LiveProject): Translator {
    return new Translator(live, this.identify);
  }

  private readonly identify: Identify = (absolute) => {
    const uri = this.uris.get(absolute) ?? URI.file(absolute).toString();
    return { uri, version: this.documents.get(uri)?.version ?? null };
  };

  private setBuffer(uri: string, text: string | undefined): void {
    const absolute = pathOf(uri);
    if (!absolute) return;
    if (text === undefined) this.uris.delete(absolute);
    else this.uris.set(absolute, uri);
    const found = this.locate(uri);
    found?.live.setBuffer(found.file, text);
    const source = found ? undefined : this.locateSource(uri, text);
    source?.root.live.sources.setBuffer(source.file, text);
    source?.root.inSource.invalidate(source.file);
    this.typedIn(absolute);
    // A copy's diagnostics go with its tabs.
    if (text === undefined && this.loaded.length > this.projects.length) this.discover();
  }

  /** A project that is not loaded yet is loaded only for a `text` that cites. */
  private locateSource(uri: string, text = ''): { root: Root; file: string } | undefined {
    const absolute = pathOf(uri);
    const folder = absolute && findAnyRoot(path.dirname(absolute));
    if (!absolute || !folder) return undefined;
    const file = relativePath(folder, absolute);
    if (isInFlowFolder(file) || file.startsWith('.git/')) return undefined;
    if (!this.roots.has(folder) && findCitations(text).length > 0) this.add(folder);
    const root = this.roots.get(folder);
    return root && !isSourcePath(root.live.layout, file) ? { root, file } : undefined;
  }

  private locate(uri: string): { live: LiveProject; file: string } | undefined {
    const absolute = pathOf(uri);
    if (!absolute) return undefined;
    const root = findAnyRoot(path.dirname(absolute));
    if (!root) return undefined;
    const file = relativePath(root, absolute);
    const layout = this.roots.get(root)?.live.layout ?? layoutAt(root);
    return isSourcePath(layout, file) ? { live: this.add(root), file } : undefined;
  }

  private discover(): void {
    this.watcher.watch(
      this.folders.flatMap((folder) =>
        [SPECS, KNOWLEDGE, ...SPEC_FOLDERS.map((each) => each.path)].map((awaited) => ({
          folder: path.join(folder, awaited),
        })),
      ),
    );
    const wanted = new Set(
      this.folders.flatMap(findRoots).filter((root) => !isCopyIn(this.folders, root)),
    );
    for (const [folder, root] of [...this.roots]) {
      const { live } = root;
      const isOpen =
        live.project.snapshot.buffers.size > 0 ||
        (live.sources.hasBuffers && findAnyRoot(folder) === folder);
      const stays = wanted.has(folder) || isOpen;
      if (stays && !live.hasMoved && root.isCopy === isCopyIn(this.folders, folder)) continue;
      root.dispose();
      this.roots.delete(folder);
      if (stays) this.add(folder);
      for (const listener of this.listeners) listener(live);
    }
    for (const root of wanted) this.add(root);
    this.reportHealth();
  }

  private add(folder: string): LiveProject {
    const known = this.roots.get(folder);
    if (known) return known.live;
    const root = openRoot(layoutAt(folder), isCopyIn(this.folders, folder), {
      connection: this.connection,
      publisher: this.publisher,
      identify: this.identify,
      trusted: this.trusted,
      changed: (live, edited) => {
        if (edited === undefined) this.reportHealth();
        for (const listener of this.listeners) listener(live, edited);
      },
      sourceChanged: (live, verdicts) => {
        for (const listener of verdicts ? this.listeners : this.sourceListeners) listener(live);
      },
      moved: () => this.discover(),
    });
    this.roots.set(folder, root);
    const { live } = root;
    for (const [absolute, uri] of this.uris) {
      const text = this.documents.get(uri)?.getText();
      const file = relativePath(folder, absolute);
      if (text === undefined || findAnyRoot(path.dirname(absolute)) !== folder) continue;
      if (isSourcePath(live.layout, file)) live.setBuffer(file, text);
      else if (this.locateSource(uri)) live.sources.setBuffer(file, text);
    }
    return live;
  }

  private reportHealth(): void {
    const roots = this.projects.map(({ layout }) => layout.root);
    const health: Health = {
      projects: this.projects.map(({ layout, history }) => ({
        root: layout.root,
        name: projectName(layout.root, roots),
        notChecked: history.notChecked,
      })),
    };
    if (JSON.stringify(health) === this.lastHealth) return;
    this.lastHealth = JSON.stringify(health);
    sendNotification(this.connection, HEALTH, health);
    for (const { root, notChecked } of health.projects) {
      if (notChecked)
        this.connection.console.warn(`Renumbering is not fully checked in ${root}: ${notChecked}.`);
    }
  }
}

const layoutAt = (root: string) => ({ ...layoutOf(root, process.env), everyFormat: true });

function pathOf(uri: string): string | undefined {
  const parsed = URI.parse(uri);
  return parsed.scheme === 'file' ? path.resolve(parsed.fsPath) : undefined;
}
