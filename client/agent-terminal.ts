import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import type { TerminalPath } from './terminal-path';

/** One piece of work that an agent is given. */
export interface Assignment {
  readonly root: string;
  /** The terminal's name. */
  readonly name: string;
  /** Tells it from other work under that name. */
  readonly key?: string;
}

/** Names the file that takes a failed agent's exit code. It also marks the terminal as that of its assignment. */
const FAILURE_FILE = 'SPECRILL_FAILURE_FILE';

/**
 * A terminal closes with its process, and the editor then shows the whole command line. So a shell
 * waits after a failure. It gets the prompt as an argument, and never reads it. 130 is Ctrl+C.
 */
const KEEP_OPEN = `trap : INT
"$@"
code=$?
if [ $code != 0 ] && [ $code != 130 ]; then
  echo $code > "$${FAILURE_FILE}"
  printf '\\nThe agent stopped with exit code %s. Press Enter to close this terminal.' $code
  read -r _
fi
exit 0`;

/** The terminals that agents run in: at most one for each assignment. */
export class AgentTerminals {
  private readonly folder: string;

  constructor(
    { storageUri, globalStorageUri }: vscode.ExtensionContext,
    private readonly terminalPath: TerminalPath,
  ) {
    this.folder = (storageUri ?? globalStorageUri).fsPath;
  }

  /** Shows the terminal of an agent that is still at this work, if there is one. */
  showRunning(assignment: Assignment): boolean {
    const file = this.failureFile(assignment);
    const terminal = fs.existsSync(file) ? undefined : findTerminal(file);
    terminal?.show();
    return terminal !== undefined;
  }

  start(
    assignment: Assignment,
    [program, ...args]: readonly [string, ...string[]],
    onFailure: (code: string) => void,
  ): void {
    const file = this.failureFile(assignment);
    findTerminal(file)?.dispose();
    fs.mkdirSync(this.folder, { recursive: true });
    fs.rmSync(file, { force: true });
    const terminal = vscode.window.createTerminal({
      name: assignment.name,
      cwd: assignment.root,
      env: { ...this.terminalPath.environment(), [FAILURE_FILE]: file },
      ...(process.platform === 'win32'
        ? { shellPath: program, shellArgs: args }
        : { shellPath: '/bin/sh', shellArgs: ['-c', KEEP_OPEN, 'sh', program, ...args] }),
      iconPath: new vscode.ThemeIcon('hubot'),
      // A revived terminal would start the agent again, unasked.
      isTransient: true,
    });
    terminal.show();
    watch(terminal, file, onFailure);
  }

  private failureFile({ root, name, key }: Assignment): string {
    const digest = createHash('sha256').update(JSON.stringify([root, name, key]));
    return path.join(this.folder, `agent-${digest.digest('hex').slice(0, 16)}.failed`);
  }
}

const findTerminal = (file: string) =>
  vscode.window.terminals.findLast(
    ({ creationOptions: options, exitStatus }) =>
      !exitStatus && 'env' in options && options.env?.[FAILURE_FILE] === file,
  );

function watch(terminal: vscode.Terminal, file: string, onFailure: (code: string) => void): void {
  const written = () => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8').trim() : '');
  const end = (code: string) => {
    clearInterval(timer);
    closing.dispose();
    if (code) onFailure(code);
  };
  const timer = setInterval(() => {
    const code = written();
    if (code) end(code);
  }, 500);
  const closing = vscode.window.onDidCloseTerminal((closed) => {
    if (closed !== terminal) return;
    const { code, reason } = closed.exitStatus ?? {};
    end(reason === vscode.TerminalExitReason.Process ? written() || String(code || '') : '');
  });
}
