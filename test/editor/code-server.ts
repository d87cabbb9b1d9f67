import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import type { TestProject } from 'vitest/node';
import { createSandbox, findProgram } from '../support/sandbox';
import { findTool } from '../support/tools';
import { packExtension } from '../support/vsix';

/** VS Code's workbench and extension host, served on loopback and shown in Chromium. */
export interface CodeServer {
  readonly pid: number;
  readonly address: string;
  /** The folder of the user's settings and of the extensions' storage. */
  readonly profile: string;
  /** The folder of every window's logs. */
  readonly logs: string;
  readonly browser: string;
}

declare module 'vitest' {
  interface ProvidedContext {
    codeServer?: CodeServer;
    /** No filter leaves out any of the editor's tests. */
    isWholeProject?: boolean;
  }
}

const FLAGS = [
  '--auth=none',
  '--bind-addr=127.0.0.1:0',
  '--disable-telemetry',
  '--disable-update-check',
  '--disable-workspace-trust',
];

/** The editor project's global setup: one code-server for all its tests, with the packed extension installed. */
export default async function startCodeServer(
  project: TestProject,
): Promise<(() => Promise<void>) | undefined> {
  const browser = findProgram('chromium');
  const program = browser && findTool('code-server', process.env);
  if (!browser || !program) return undefined;

  const sandbox = createSandbox();
  const inSandbox = (name: string) => path.join(sandbox.folder, name);
  const env = {
    ...sandbox.env,
    // It needs its own Node, and the shell tools that its start script calls.
    PATH: [path.dirname(program), sandbox.env.PATH, linkShellTools(inSandbox('tools'))].join(
      path.delimiter,
    ),
    EXTENSIONS_GALLERY: '{}',
    NODE_COMPILE_CACHE: path.join(project.config.root, 'node_modules/.cache/code-server'),
  };
  const folders = ['--user-data-dir', inSandbox('data'), '--extensions-dir', inSandbox('ext')];
  const vsix = inSandbox('specrill.vsix');
  packExtension(vsix);
  execFileSync(program, [...folders, '--install-extension', vsix], { env, stdio: 'pipe' });

  const server = spawn(program, [...folders, ...FLAGS], {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  await once(server, 'spawn');
  const { pid } = server;
  if (!pid) throw new Error('code-server did not start');
  const exited = once(server, 'exit');
  const kill = () => server.exitCode ?? server.signalCode ?? process.kill(-pid, 'SIGKILL');
  // Ctrl+C does not reach its process group, and skips the teardown.
  process.once('exit', kill);

  const address = await new Promise<string>((resolve, reject) => {
    server.stdout.on('data', (chunk: Buffer) => {
      const found = /listening on http:\/\/([\d.:]+)/.exec(chunk.toString())?.[1];
      if (found) resolve(found);
    });
    void exited.then(() => reject(new Error('code-server stopped before it listened')));
  });
  project.provide('codeServer', {
    pid,
    address,
    profile: inSandbox('data/User'),
    logs: inSandbox('data/logs'),
    browser,
  });
  project.provide('isWholeProject', await isWhole(project));

  return async () => {
    kill();
    await exited;
    fs.rmSync(sandbox.folder, { recursive: true, force: true, maxRetries: 5 });
  };
}

async function isWhole(project: TestProject): Promise<boolean> {
  const { config, state } = project.vitest;
  const { testFiles } = await project.globTestFiles();
  const chosen = state.getPaths();
  return (
    !config.testNamePattern && !config.shard && testFiles.every((file) => chosen.includes(file))
  );
}

function linkShellTools(folder: string): string {
  fs.mkdirSync(folder);
  for (const name of ['readlink', 'realpath', 'basename', 'uname']) {
    const program = findProgram(name);
    if (program) fs.symlinkSync(program, path.join(folder, name));
  }
  return folder;
}
