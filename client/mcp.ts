import * as vscode from 'vscode';
import { SUMMARY } from '../core/protocol';
import type { Server } from './server';

/** The part of VS Code 1.101's API that we use. Older editors and forks lack it. */
interface McpApi {
  readonly lm?: {
    registerMcpServerDefinitionProvider?: (
      id: string,
      provider: {
        onDidChangeMcpServerDefinitions: vscode.Event<void>;
        provideMcpServerDefinitions(): Promise<object[]>;
      },
    ) => vscode.Disposable;
  };
  readonly McpStdioServerDefinition: new (
    label: string,
    command: string,
    args: string[],
    env: object,
  ) => { cwd?: vscode.Uri };
}

/** Offers one MCP server for each project to the editor's own agent. */
export function provideMcp(server: Server, cli: string): vscode.ExtensionContext['subscriptions'] {
  const api = vscode as unknown as McpApi;
  const changed = new vscode.EventEmitter<void>();
  let knownRoots: string | undefined;
  const roots = async () =>
    vscode.workspace.isTrusted && (await server.isInUse())
      ? (await server.request(SUMMARY, {})).roots
      : [];
  const registration = api.lm?.registerMcpServerDefinitionProvider?.('specrill', {
    onDidChangeMcpServerDefinitions: changed.event,
    provideMcpServerDefinitions: async () =>
      (await roots()).map((root) =>
        Object.assign(
          new api.McpStdioServerDefinition(
            server.names.label('Specrill', root),
            process.execPath,
            [cli, 'mcp'],
            { ELECTRON_RUN_AS_NODE: '1' },
          ),
          { cwd: vscode.Uri.file(root) },
        ),
      ),
  });
  const subscription = server.onHealth((health) => {
    const currentRoots = health?.projects.map(({ root }) => root).join();
    if (currentRoots !== knownRoots) changed.fire();
    knownRoots = currentRoots;
  });
  return [changed, subscription, ...(registration ? [registration] : [])];
}
