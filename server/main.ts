import {
  createConnection,
  TextDocumentSyncKind,
  type ServerCapabilities,
} from 'vscode-languageserver/node';
import { dispatch } from '../core/dispatch';
import { RESCAN, UNSAVED, type InitializationOptions, type UnsavedSource } from '../core/protocol';
import { version } from '../package.json';
import { serveAnnotations } from './annotations';
import { serveCodeActions } from './code-actions';
import { serveCompletion } from './completion';
import { serveNavigation } from './navigation';
import { serveOverview } from './overview';
import { servePreviews } from './previews';
import { serveReviewFindings } from './review-findings';
import { serveSymbols } from './symbols';
import { serveViews } from './views';
import { Workspace } from './workspace';

const FEATURES = [
  serveCodeActions,
  serveNavigation,
  serveCompletion,
  serveAnnotations,
  serveSymbols,
  serveViews,
  serveOverview,
  serveReviewFindings,
  servePreviews,
];

const connection = createConnection();
const workspace = new Workspace(connection);

connection.onInitialize((params) => {
  const { capabilities } = params;
  const options = params.initializationOptions as InitializationOptions | null | undefined;
  workspace.trusted = options?.trusted !== false;
  workspace.ownClient = options?.ownClient === true;
  const features: ServerCapabilities = {};
  for (const serve of FEATURES) Object.assign(features, serve(connection, workspace, capabilities));

  connection.onInitialized(() => {
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- Clients without folders send only this.
    const folders = params.workspaceFolders?.map(({ uri }) => uri) ?? [params.rootUri ?? []].flat();
    workspace.changeFolders(folders);
    if (workspace.ownClient)
      dispatch(
        'launcher.refresh',
        {},
        { cwd: process.cwd(), env: process.env, trusted: workspace.trusted },
      ).catch((error: unknown) =>
        connection.console.warn(`The hook's launcher was not updated: ${String(error)}`),
      );
    if (!capabilities.workspace?.workspaceFolders) return;
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      workspace.changeFolders(
        added.map(({ uri }) => uri),
        removed.map(({ uri }) => uri),
      );
    });
  });

  return {
    serverInfo: { name: 'specrill', version },
    capabilities: {
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
      ...features,
      workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
    },
  };
});

connection.onDidChangeWatchedFiles(() => workspace.rescan());
connection.onNotification(RESCAN, () => workspace.rescan());
connection.onNotification(UNSAVED, (source: UnsavedSource) => workspace.setUnsaved(source));
connection.listen();
