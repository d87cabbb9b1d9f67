import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { onTestFinished } from 'vitest';
import { outside } from '../support/isolate';
import { findTool } from '../support/tools';
import { PACKAGE, Repo } from '../support/repo';
import { findProgram } from '../support/sandbox';

/** VS Code's workbench and extension host, served on loopback and shown in Chromium. */
export interface CodeServer {
  readonly program: string;
  readonly browser: string;
}

export function findCodeServer(): CodeServer | undefined {
  const browser = findProgram('chromium', outside.PATH);
  const program = browser && findTool('code-server', outside);
  return browser && program ? { program, browser } : undefined;
}

export interface WindowOptions {
  readonly folder: string;
  readonly vsix?: string;
  readonly settings?: object;
  readonly untrusted?: boolean;
  readonly env?: Readonly<Record<string, string>>;
  /** Pairs for the workbench, such as `openFile`. Each value is a path. */
  readonly payload?: Readonly<Record<string, string>>;
  readonly beforeLoad?: (page: Page) => Promise<unknown>;
}

const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.tips.enabled': false,
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'files.autoSave': 'off',
  'git.enabled': false,
  'typescript.disableAutomaticTypeAcquisition': true,
};

/** A window with a fresh profile. It closes with the test, and leaves a picture if that failed. */
export async function openWindow(
  { program, browser }: CodeServer,
  options: WindowOptions,
): Promise<Page> {
  const profile = new Repo().write(
    'data/User/settings.json',
    JSON.stringify({ ...SETTINGS, ...options.settings }),
  );
  const env = {
    ...process.env,
    ...options.env,
    // It needs its own Node, and the shell tools that its start script calls.
    PATH: [path.dirname(program), process.env.PATH, shellTools()].join(path.delimiter),
    XDG_CONFIG_HOME: profile.path('config'),
    XDG_DATA_HOME: profile.path('share'),
    EXTENSIONS_GALLERY: '{}',
    NODE_COMPILE_CACHE: path.join(PACKAGE, 'node_modules/.cache/code-server'),
  };
  const folders = [
    '--user-data-dir',
    profile.path('data'),
    '--extensions-dir',
    profile.path('ext'),
  ];
  if (options.vsix)
    execFileSync(program, [...folders, '--install-extension', options.vsix], {
      env,
      stdio: 'pipe',
    });

  const flags = [
    '--auth=none',
    '--bind-addr=127.0.0.1:0',
    '--disable-telemetry',
    '--disable-update-check',
    ...(options.untrusted ? [] : ['--disable-workspace-trust']),
  ];
  const server = spawn(program, [...folders, ...flags], {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exited = once(server, 'exit');
  onTestFinished(async () => {
    if (server.pid && server.exitCode === null) process.kill(-server.pid, 'SIGKILL');
    await exited;
  });
  const address = await new Promise<string>((resolve, reject) => {
    server.stdout.on('data', (chunk: Buffer) => {
      const found = /listening on http:\/\/([\d.:]+)/.exec(chunk.toString())?.[1];
      if (found) resolve(found);
    });
    void exited.then(() => reject(new Error('code-server stopped before it listened')));
  });

  const window = await chromium.launch({ executablePath: browser, args: OFFLINE });
  const page = await window.newPage({
    viewport: { width: 1200, height: 720 },
    // Or code-server would spend seconds compressing the workbench for each window.
    extraHTTPHeaders: { 'Accept-Encoding': 'identity' },
  });
  page.setDefaultTimeout(outside.CI ? 90_000 : 30_000);
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail')
      await photograph(page, `failed ${task.name}`.replace(/\W+/g, '-'));
    await window.close();
  });
  await options.beforeLoad?.(page);
  const payload = Object.entries(options.payload ?? {}).map(([key, file]) => [
    key,
    `vscode-remote://${address}${file}`,
  ]);
  await page.goto(
    `http://${address}/?${new URLSearchParams({ folder: options.folder, payload: JSON.stringify(payload) }).toString()}`,
  );
  return page;
}

export const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

function shellTools(): string {
  const folder = new Repo().root;
  for (const name of ['bash', 'dirname', 'readlink', 'realpath', 'basename', 'uname']) {
    const program = findProgram(name, outside.PATH);
    if (program) fs.symlinkSync(program, path.join(folder, name));
  }
  return folder;
}

/** Saves a picture in `test-results/`. */
export async function photograph(page: Page, name: string): Promise<void> {
  await page.screenshot({ path: path.join(PACKAGE, 'test-results', `${name}.png`) });
}
