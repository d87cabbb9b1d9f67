import path from 'node:path';
import { downloadAndUnzipVSCode, runTests } from '@vscode/test-electron';
import { buildSync } from 'esbuild';
import { expect, inject, test, type TestContext } from 'vitest';
import { outside, scratch } from '../support/isolate';
import { FROZEN_LAMP, SPEC } from '../support/lamp';
import { PACKAGE, Repo } from '../support/repo';
import { openWindow } from './window';

test('the in-host suite passes in a real VS Code', { timeout: 600_000 }, async (context) => {
  const settings = { 'specrill.agent.command': [process.execPath, '--eval', '0'] };
  const workspace = Repo.of(FROZEN_LAMP).write('.vscode/settings.json', JSON.stringify(settings));
  const { code, log } = await runSuite(workspace, context);
  expect(code, log).toBe(0);
});

test('a failing assertion in the host fails the run', { timeout: 600_000 }, async (context) => {
  const { code } = await runSuite(Repo.of(FROZEN_LAMP).write(SPEC, '# Not the lamp\n'), context);
  expect(code).toBe(1);
});

async function runSuite(
  workspace: Repo,
  context: TestContext,
): Promise<{ code: number; log: string }> {
  const suite = path.join(scratch(), 'suite.js');
  buildSync({
    entryPoints: [path.join(__dirname, 'in-host.ts')],
    outfile: suite,
    bundle: true,
    platform: 'node',
    external: ['vscode'],
  });
  const paths = { extensionDevelopmentPath: PACKAGE, extensionTestsPath: suite };
  const codeServer = inject('codeServer');
  if (!codeServer) return runInElectron(workspace, paths, context);

  let log = '';
  const code = await new Promise<number>((resolve, reject) => {
    openWindow(codeServer, {
      folder: workspace.root,
      payload: paths,
      async beforeLoad(page) {
        await page.exposeFunction(
          'codeAutomationLog',
          (_type: string, args: unknown[]) => (log += `${args.join(' ')}\n`),
        );
        await page.exposeFunction('codeAutomationExit', resolve);
      },
    }).catch(reject);
  });
  return { code, log };
}

async function runInElectron(
  workspace: Repo,
  paths: { extensionDevelopmentPath: string; extensionTestsPath: string },
  context: TestContext,
) {
  const vscodeExecutablePath = await downloadAndUnzipVSCode().catch((error: unknown) => {
    if (outside.CI) throw error;
    return context.skip('there is no code-server, and VS Code could not be downloaded');
  });
  const { DISPLAY, WAYLAND_DISPLAY, XAUTHORITY, XDG_RUNTIME_DIR } = outside;
  if (process.platform === 'linux' && !DISPLAY && !WAYLAND_DISPLAY && !outside.CI)
    context.skip('there is no display');
  const code = await runTests({
    ...paths,
    vscodeExecutablePath,
    extensionTestsEnv: { DISPLAY, WAYLAND_DISPLAY, XAUTHORITY, XDG_RUNTIME_DIR },
    launchArgs: [workspace.root, `--user-data-dir=${scratch()}`, `--extensions-dir=${scratch()}`],
  }).catch(() => 1);
  return { code, log: 'See the output of VS Code above.' };
}
