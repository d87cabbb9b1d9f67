import path from 'node:path';
import * as vscode from 'vscode';
import which from 'which';
import { Failure } from './failures';
import { orCancel } from './prompts';

/** How each CLI starts a session with a first prompt. No command means the editor's chat. */
const AGENTS = [
  { label: 'Claude Code', command: ['claude'] },
  { label: 'Codex', command: ['codex'] },
  { label: 'GitHub Copilot CLI', command: ['copilot', '--interactive'] },
  { label: 'Cursor Agent', command: ['cursor-agent'] },
  { label: "The editor's chat", command: [] },
];

export const CHAT = 'workbench.action.chat.open';
export const AGENT_SETTING = 'specrill.agent.command';

export const OPEN_SETTING = {
  'Open the Setting': () =>
    vscode.commands.executeCommand('workbench.action.openSettings', AGENT_SETTING),
};

/** The user's agent, which is known to be there. They are asked once, and only an answer that works is kept. */
export async function chooseAgent(root: string): Promise<readonly string[]> {
  const settings = vscode.workspace.getConfiguration(undefined, vscode.Uri.file(root));
  const configured = settings.get<unknown>(AGENT_SETTING) ?? undefined;
  const command = configured === undefined ? await pickAgent(root) : requireWords(configured);
  const [program] = command;
  if (program === undefined && !(await vscode.commands.getCommands()).includes(CHAT))
    throw new Failure(
      `This editor has no chat. Set "${AGENT_SETTING}" to an agent CLI.`,
      OPEN_SETTING,
    );
  if (program !== undefined && !isInstalled(root, program))
    throw new Failure(
      `The agent "${program}" was not found. Install it, or give its full path in "${AGENT_SETTING}".`,
      OPEN_SETTING,
    );
  if (configured === undefined)
    await settings.update(AGENT_SETTING, command, vscode.ConfigurationTarget.Global);
  return command;
}

function requireWords(value: unknown): readonly string[] {
  if (Array.isArray(value) && value.every((word) => typeof word === 'string')) return value;
  const example =
    typeof value === 'string' && value.trim() ? value.trim().split(/\s+/) : ['claude'];
  throw new Failure(
    `The setting "${AGENT_SETTING}" must be a list of words, such as ${JSON.stringify(example)}.`,
    OPEN_SETTING,
  );
}

async function pickAgent(root: string): Promise<readonly string[]> {
  const items = AGENTS.map(({ label, command }) => ({
    label,
    command,
    description: command[0] && !isInstalled(root, command[0]) ? 'not installed' : undefined,
  }));
  const title = 'Select the agent to hand tasks to';
  return orCancel(await vscode.window.showQuickPick(items, { title })).command;
}

/** A path is taken from the project, where the agent starts. */
const isInstalled = (root: string, program: string) =>
  which.sync(/[/\\]/.test(program) ? path.resolve(root, program) : program, { nothrow: true }) !==
  null;
