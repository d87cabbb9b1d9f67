import * as vscode from 'vscode';
import { AGENT_SETTING, CHAT, chooseAgent, OPEN_SETTING } from '../agent-setting';
import { AgentTerminals, type Assignment } from '../agent-terminal';
import { Failure, showFailure } from '../failures';
import { withoutIcons } from '../prompts';
import type { TerminalPath } from '../terminal-path';
import type { Commands } from './register';

/** A longer anchor goes in a file. On Windows each does, since a `.cmd` shim cuts an argument at a line break. */
const MAX_INLINE = process.platform === 'win32' ? 0 : 24_000;

export const agentCommands = (
  { storageUri, globalStorageUri }: vscode.ExtensionContext,
  agents: Agents,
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
    const assignment = { root, name: task };
    if (agents.showRunning(assignment)) return;
    // A refusal comes first. It also covers a workspace that is not trusted.
    if (!isListed) await invocation.dryRun(subject, 'task.start', { task, resume: true });
    else if (!vscode.workspace.isTrusted)
      throw new Error('An agent is a program, so it needs a trusted workspace. Trust it first.');

    const prepare = async () => {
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
      return `${order}${MAX_INLINE > 0 ? '\n\n' : ' '}${anchor}`;
    };
    const release = () => vscode.commands.executeCommand('specrill.releaseTask', { subject });
    await agents.start(assignment, prepare, isListed ? {} : { 'Release Task': release });
  },
});

/** Starts the user's agent, and never a second one on the same work. */
export class Agents {
  private readonly terminals: AgentTerminals;
  private readonly starting = new Map<string, Promise<void>>();

  constructor(context: vscode.ExtensionContext, terminalPath: TerminalPath) {
    this.terminals = new AgentTerminals(context, terminalPath);
  }

  showRunning(assignment: Assignment): boolean {
    if (!this.terminals.showRunning(assignment)) return false;
    const text = `An agent already has ${assignment.name}. Close its terminal to start another.`;
    vscode.window.setStatusBarMessage(withoutIcons(text), 8000);
    return true;
  }

  /** `prepare` gives the prompt, and runs only once the agent is known to be there. `buttons` are for its failure. */
  start(
    assignment: Assignment,
    prepare: () => Promise<string> | string,
    buttons: Failure['buttons'] = {},
  ): Promise<void> {
    const key = JSON.stringify(assignment);
    const started =
      this.starting.get(key) ??
      this.launch(assignment, prepare, buttons).finally(() => this.starting.delete(key));
    this.starting.set(key, started);
    return started;
  }

  private async launch(...[assignment, prepare, buttons]: Parameters<Agents['start']>) {
    if (this.showRunning(assignment)) return;
    const [program, ...args] = await chooseAgent(assignment.root);
    const prompt = await prepare();
    if (program === undefined)
      await vscode.commands.executeCommand(CHAT, { query: prompt, isPartialQuery: true });
    else
      this.terminals.start(assignment, [program, ...args, prompt], (code) => {
        const message = `The agent on ${assignment.name} stopped with exit code ${code}. See its terminal for why. Its command is set in "${AGENT_SETTING}".`;
        showFailure(new Failure(message, { ...buttons, ...OPEN_SETTING }));
      });
  }
}
