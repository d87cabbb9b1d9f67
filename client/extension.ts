import type * as vscode from 'vscode';
import type { Row } from '../core/views/row';
import { agentCommands, Agents } from './commands/agent';
import { INBOX_COMMANDS } from './commands/inbox';
import { KNOWLEDGE_COMMANDS } from './commands/knowledge';
import { criterionCommands } from './commands/criteria';
import { loopCommands } from './commands/loops';
import { prCommands } from './commands/pr';
import { primeCommands } from './commands/prime';
import { registerCommand, registerCommands } from './commands/register';
import { REVIEW_COMMANDS } from './commands/review';
import { RUN_COMMANDS } from './commands/runs';
import { setupCommands } from './commands/setup';
import { SPEC_COMMANDS } from './commands/specs';
import { stepCommands } from './commands/step';
import { TASK_COMMANDS } from './commands/tasks';
import { trackerCommands } from './commands/tracker';
import { whyCommands } from './commands/why';
import { provideGateTasks } from './gate-tasks';
import { showHealth } from './health';
import { lensCommands } from './lens-panel';
import { showLoading } from './loading';
import { provideMcp } from './mcp';
import { overviewCommands } from './overview-panel';
import { Previews } from './previews';
import { reveal } from './prompts';
import { Server } from './server';
import { showSidebar } from './sidebar';
import { TerminalPath } from './terminal-path';
import { showTesting } from './testing/testing';
import { Tokens } from './tokens';

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const tokens = new Tokens(context.secrets);
  const started = (server = new Server(context, tokens));
  const previews = new Previews(context.extensionUri, started);
  const terminalPath = new TerminalPath(context);
  const agents = new Agents(context, terminalPath);
  context.subscriptions.push(
    previews,
    showHealth(started),
    showLoading(started),
    showSidebar(started),
    showTesting(started),
    ...provideMcp(started, context.asAbsolutePath('dist/cli.js')),
    provideGateTasks(started, context.asAbsolutePath('dist/cli.js')),
    ...registerCommands(started, {
      ...setupCommands(previews, terminalPath),
      ...primeCommands(previews),
      ...SPEC_COMMANDS,
      ...TASK_COMMANDS,
      ...REVIEW_COMMANDS,
      ...prCommands(previews),
      ...RUN_COMMANDS,
      ...INBOX_COMMANDS,
      ...trackerCommands(tokens),
      ...KNOWLEDGE_COMMANDS,
      ...whyCommands(previews),
      ...criterionCommands,
      ...lensCommands(context, started),
      ...overviewCommands(context, started),
      ...loopCommands(context.asAbsolutePath('dist/cli.js')),
      ...agentCommands(context, agents),
      ...stepCommands(context.asAbsolutePath('dist/cli.js'), agents),
    }),
    registerCommand(started, 'specrill.open', (row: Row) => reveal(row.destination)),
    registerCommand(started, 'specrill.showLog', () => started.showLog()),
    registerCommand(started, 'specrill.restart', () => started.restart()),
  );
  await started.isInUse();
}

export const deactivate = (): Promise<void> | undefined => server?.stop();
