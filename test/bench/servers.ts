import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import {
  createProtocolConnection,
  StreamMessageReader,
  StreamMessageWriter,
  type ProtocolConnection,
  type PublishDiagnosticsParams,
} from 'vscode-languageserver/node';

export interface Server {
  readonly command: readonly [string, ...string[]];
  readonly env?: NodeJS.ProcessEnv;
  /** A line that this server reports, and whose message quotes `token`. */
  readonly mistake: (token: string) => string;
  /** The line is put above the first that this matches, by default the first R-ID's. */
  readonly above?: RegExp;
  /** What is retyped, by default a malformed R-ID. */
  readonly token?: (version: number) => string;
  readonly edits: number;
  /** Requests to time, at the first R-ID. */
  readonly requests?: readonly string[];
}

export interface Measured {
  readonly startMs: number;
  readonly editMs: readonly number[];
  readonly requestMs: Readonly<Record<string, number[]>>;
  readonly peakMb: number;
}

/** A fast typist's gap between keys. */
const PAUSE_MS = 60;

/** Opens the file with a mistake in it, then retypes that line. Each time it waits for that mistake. */
export async function measureServer(server: Server, root: string, file: string): Promise<Measured> {
  const uri = pathToFileURL(file).href;
  const lines = fs.readFileSync(file, 'utf8').split('\n');
  const line = lines.findIndex((each) => (server.above ?? /^- \*\*R1/).test(each));
  const { token = (version: number) => `R-${7000 + version}` } = server;
  const text = (version: number) =>
    lines.toSpliced(line, 0, server.mistake(token(version))).join('\n');

  const spawned = performance.now();
  const [program, ...args] = server.command;
  const child = spawn(program, args, {
    cwd: root,
    env: { ...process.env, ...server.env },
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const connection = createProtocolConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  const reported = (version: number) =>
    new Promise<void>((resolve, reject) => {
      const timer = setTimeout(
        () => reject(new Error(`${program} did not report edit ${version}`)),
        120_000,
      );
      connection.onNotification(
        'textDocument/publishDiagnostics',
        (params: PublishDiagnosticsParams) => {
          if (!JSON.stringify(params.diagnostics).toUpperCase().includes(token(version))) return;
          clearTimeout(timer);
          resolve();
        },
      );
    });
  connection.listen();
  try {
    const folder = pathToFileURL(root).href;
    const first = reported(1);
    await connection.sendRequest('initialize', {
      processId: process.pid,
      rootUri: folder,
      workspaceFolders: [{ uri: folder, name: 'corpus' }],
      capabilities: {},
    });
    await connection.sendNotification('initialized', {});
    await connection.sendNotification('textDocument/didOpen', {
      textDocument: { uri, languageId: 'markdown', version: 1, text: text(1) },
    });
    await first;
    const startMs = performance.now() - spawned;

    const editMs: number[] = [];
    const requestMs: Record<string, number[]> = {};
    for (let version = 2; version < server.edits + 2; version++) {
      await sleep(PAUSE_MS);
      const contentChanges = [{ text: text(version) }];
      const shown = reported(version);
      const start = performance.now();
      await connection.sendNotification('textDocument/didChange', {
        textDocument: { uri, version },
        contentChanges,
      });
      await shown;
      editMs.push(performance.now() - start);
      for (const name of version % 10 === 0 ? (server.requests ?? []) : []) {
        const asked = performance.now();
        const params = {
          textDocument: { uri },
          position: { line: line + 1, character: 5 },
          context: { includeDeclaration: true },
        };
        if (!(await connection.sendRequest(`textDocument/${name}`, params)))
          throw new Error(`${name} found nothing`);
        (requestMs[name] ??= []).push(performance.now() - asked);
      }
    }
    // A server may put off its scan of the whole project until typing stops.
    await sleep(2000);
    const peakKb = /VmHWM:\s*(\d+)/.exec(
      fs.readFileSync(`/proc/${child.pid ?? 0}/status`, 'utf8'),
    )?.[1];
    await shutDown(connection, child);
    return { startMs, editMs, requestMs, peakMb: Number(peakKb) / 1024 };
  } finally {
    connection.dispose();
    child.kill('SIGKILL');
  }
}

/** As an editor does. Node saves its compile cache on exit, so a server that is killed never has one. */
async function shutDown(connection: ProtocolConnection, child: ChildProcess): Promise<void> {
  const exited = once(child, 'exit');
  const asked = connection.sendRequest('shutdown').then(() => connection.sendNotification('exit'));
  await Promise.race([asked.then(() => exited), sleep(3000, undefined, { ref: false })]);
}
