import * as vscode from 'vscode';
import { orCancel } from '../prompts';
import type { TerminalPath } from '../terminal-path';
import type { Commands } from './register';

/** How each CLI starts a session with a first prompt. No command means the editor's chat. */
const AGENTS = [
  { label: 'Claude Code', command: ['claude'] },
  { label: 'Codex', command: ['codex'] },
  { label: 'GitHub Copilot CLI', command: ['copilot', '--interactive'] },
  { label: 'Cursor Agent', command: ['cursor-agent'] },
  { label: "The editor's chat", command: [] },
];

/** A longer anchor goes in a file. On Windows each does, since a `.cmd` shim cuts an argument at a line break. */
const MAX_INLINE = process.platform === 'win32' ? 0 : 24_000;

export const agentCommands = (
  { storageUri, globalStorageUri }: vscode.ExtensionContext,
  terminalPath: TerminalPath,
): Commands => ({
  async copyAnchor(invocation) {
    const subject = await invocation.task();
    await vscode.env.clipboard.writeText(
      (await invocation.run(subject, 'anchor', { task: subject.task })).markdown,
    );
    vscode.window.setStatusBarMessage(
      `Copied the context of ${subject.task} to the clipboard.`,
      4000,
    );
  },

  async handToAgent(invocation) {
    const subject = await invocation.task('todo');
    const { root, task, isListed } = subject;
    // A refusal comes first. It also covers a workspace that is not trusted.
    if (!isListed) await invocation.dryRun(subject, 'task.start', { task, resume: true });
    else if (!vscode.workspace.isTrusted)
      throw new Error('An agent is a program, so it needs a trusted workspace. Trust it first.');
    const agent = await chooseAgent(root);
    if (!isListed) await invocation.change(subject, 'task.start', { task, resume: true });

    let { markdown: anchor } = await invocation.run(subject, 'anchor', { task });
    if (anchor.length > MAX_INLINE) {
      const file = vscode.Uri.joinPath(
        storageUri ?? globalStorageUri,
        `anchor-${task.replaceAll('/', '-')}.md`,
      );
      await vscode.workspace.fs.writeFile(file, Buffer.from(anchor));
      anchor = `Read all of ${file.fsPath} first. It holds the task, its spec and the state of the repository.`;
    }
    const order = isListed
      ? `Carry out task ${task}, and meet the criteria that it cites. Change only what the task covers.`
      : `Carry out task ${task}, which is already claimed for you. Change only what the task covers. When its Acceptance section is met, commit, then mark it done with "specrill done ${task}" or flowctl's "done", giving a summary and evidence.`;
    const prompt = `${order}${MAX_INLINE > 0 ? '\n\n' : ' '}${anchor}`;
    await start(agent, terminalPath, root, task, prompt);
  },
});

/** Starts the user's agent on a prompt, in a terminal of this name. */
export type HandOver = (root: string, name: string, prompt: string) => Promise<void>;

export const handOverWith =
  (terminalPath: TerminalPath): HandOver =>
  async (root, name, prompt) =>
    start(await chooseAgent(root), terminalPath, root, name, prompt.replace(/\s+/g, ' '));

async function start(
  [program, ...args]: readonly string[],
  terminalPath: TerminalPath,
  root: string,
  name: string,
  prompt: string,
): Promise<void> {
  if (!program)
    return vscode.commands.executeCommand(CHAT, { query: prompt, isPartialQuery: true });
  // The agent is the terminal's own process, so no shell reads the prompt.
  vscode.window
    .createTerminal({
      name,
      cwd: root,
      env: terminalPath.environment(),
      shellPath: program,
      shellArgs: [...args, prompt],
      iconPath: new vscode.ThemeIcon('hubot'),
    })
    .show();
}

const CHAT = 'workbench.action.chat.open';

async function chooseAgent(root: string): Promise<readonly string[]> {
  const command = await askOnce(root);
  if (command.length === 0 && !(await vscode.commands.getCommands()).includes(CHAT))
    throw new Error('This editor has no chat. Set "specrill.agent.command" to an agent CLI.');
  return command;
}

/** The answer is kept in the user's settings. */
async function askOnce(root: string): Promise<readonly string[]> {
  const settings = vscode.workspace.getConfiguration('specrill', vscode.Uri.file(root));
  const configured = settings.get<string[] | null>('agent.command');
  if (configured) return configured;
  const { command } = orCancel(
    await vscode.window.showQuickPick(AGENTS, { title: 'Select the agent to hand tasks to' }),
  );
  await settings.update('agent.command', command, vscode.ConfigurationTarget.Global);
  return command;
}
