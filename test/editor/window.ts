import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { onTestFinished, vi } from 'vitest';
import { outside } from '../support/isolate';
import { PACKAGE } from '../support/repo';
import type { CodeServer } from './code-server';

export interface WindowOptions {
  /** Or a `.code-workspace` file. */
  readonly folder: string;
  readonly settings?: object;
  /** Added to the environment of the extension host and the terminals. */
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
  'editor.cursorBlinking': 'solid',
  'workbench.reduceMotion': 'on',
  'files.autoSave': 'off',
  'git.enabled': false,
  'terminal.integrated.enablePersistentSessions': false,
  'typescript.disableAutomaticTypeAcquisition': true,
};

/** A window with a fresh profile. It closes with the test, and leaves a picture if that failed. */
export async function openWindow(server: CodeServer, options: WindowOptions): Promise<Page> {
  const { address, browser, profile } = server;
  const env = { HOME: process.env.HOME, ...options.env };
  resetProfile(profile, {
    ...SETTINGS,
    'terminal.integrated.env.linux': env,
    'terminal.integrated.env.osx': env,
    ...options.settings,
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
    try {
      // Leaving the page ends its extension host. One whose browser just went would wait for it to come back.
      await page.goto('about:blank');
      await vi.waitUntil(() => findProcess(server, '--type=extensionHost') === undefined, 60_000);
    } finally {
      await window.close();
    }
  });
  await options.beforeLoad?.(page);
  const payload = Object.entries(options.payload ?? {}).map(([key, file]) => [
    key,
    `vscode-remote://${address}${file}`,
  ]);
  payload.push(['extensionEnvironment', JSON.stringify(env)]);
  await page.goto(
    `http://${address}/?${new URLSearchParams({ [options.folder.endsWith('.code-workspace') ? 'workspace' : 'folder']: options.folder, payload: JSON.stringify(payload) }).toString()}`,
  );
  return page;
}

/** The rest of a window's state is in its browser, which is new each time. */
function resetProfile(profile: string, settings: object): void {
  for (const name of ['globalStorage', 'workspaceStorage', 'History'])
    fs.rmSync(path.join(profile, name), { recursive: true, force: true, maxRetries: 5 });
  fs.mkdirSync(profile, { recursive: true });
  fs.writeFileSync(path.join(profile, 'settings.json'), JSON.stringify(settings));
}

/** By a part of its command line, and only below this code-server, so that no other editor's is found. */
export function findProcess(server: CodeServer, part: string): number | undefined {
  const rows = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => {
      const [pid, parent] = line.trim().split(/\s+/).map(Number);
      return { pid, parent, line };
    });
  const below = (pid: number | undefined): typeof rows =>
    rows.filter(({ parent }) => parent === pid).flatMap((row) => [row, ...below(row.pid)]);
  return below(server.pid).find(({ line }) => line.includes(part))?.pid;
}

export const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** Saves a picture in `test-results/`. */
export async function photograph(page: Page, name: string): Promise<void> {
  await page.screenshot({ path: path.join(PACKAGE, 'test-results', `${name}.png`) });
}
