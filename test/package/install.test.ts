import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { beforeAll, expect, test } from 'vitest';
import { readProjectFile } from '../support/generated';
import { outside } from '../support/isolate';
import { FROZEN_LAMP, INSERTION, SPEC } from '../support/lamp';
import { PACKAGE, Repo } from '../support/repo';
import { findProgram } from '../support/sandbox';
import { settings } from '../trace/proving';
import { finish, shop, SPEC as CART, taskFile } from '../trace/shop';

const prefix = new Repo(new Repo().path('pré fix'));
const PAGE = readProjectFile('docs/install.md');

/** With the installed package and npm's own programs on the PATH. It never asks a registry. */
function shell(cwd: string, line: string) {
  const env = {
    ...process.env,
    PATH: [prefix.path('bin'), process.env.PATH].join(path.delimiter),
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
  };
  return spawnSync('sh', ['-c', line], { cwd, env, encoding: 'utf8' });
}

let archive = '';

beforeAll(() => {
  fs.mkdirSync(prefix.path('bin'), { recursive: true });
  for (const name of ['npm', 'npx'])
    fs.symlinkSync(findProgram(name, outside.PATH) ?? name, prefix.path(`bin/${name}`));
  // A copy without scripts, since some versions of npm would rebuild dist under the other tests.
  const copy = new Repo();
  for (const name of [
    'dist',
    'docs',
    'schemas',
    'core',
    '.npmignore',
    '.gitignore',
    'LICENSE',
    'README.md',
  ])
    fs.cpSync(path.join(PACKAGE, name), copy.path(name), { recursive: true });
  copy.write(
    'package.json',
    JSON.stringify({ ...(JSON.parse(readProjectFile('package.json')) as object), scripts: {} }),
  );
  archive = copy.path(shell(copy.root, 'npm pack --silent').stdout.trim());
  expect(
    shell(copy.root, `npm install --global --prefix '${prefix.root}' '${archive}'`),
  ).toMatchObject({ status: 0 });
});

test('the npm package runs outside the checkout, and holds no source', () => {
  const { root } = Repo.of(FROZEN_LAMP).edit(SPEC, ...INSERTION);
  expect(shell(root, 'specrill check')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('rid-renumbered') as string,
  });
  expect(shell(root, 'specrill lens spec fn-1').stdout).toContain('Wrote');
  expect(shell(root, 'specrill doctor').stdout).toMatch(/^ok +specrill/m);
  expect(fs.readdirSync(prefix.path('lib/node_modules/specrill'))).toEqual([
    'LICENSE',
    'README.md',
    'dist',
    'docs',
    'package.json',
    'schemas',
  ]);
});

test("the manual's hook stops a renumbering, and lets other commits through", () => {
  const repo = Repo.of(FROZEN_LAMP).write(
    '.git/hooks/pre-commit',
    /#!\/bin\/sh[^`]+/.exec(PAGE)?.[0] ?? '',
  );
  fs.chmodSync(repo.path('.git/hooks/pre-commit'), 0o755);
  repo.edit(SPEC, 'dims.', 'dims slowly.');
  expect(shell(repo.root, 'git commit -am Reword').status).toBe(0);
  repo.edit(SPEC, 'dims slowly.', 'dims.').edit(SPEC, ...INSERTION);
  expect(shell(repo.root, 'git commit -am Renumber')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('rid-renumbered') as string,
  });
});

test("the manual's workflow writes a summary, and fails on what the branch broke or did not prove", () => {
  const origin = settings(shop()).write('.gitignore', 'out/\nnode_modules/\n');
  origin.write('test/cart.test.mjs', "import test from 'node:test';\ntest('fn-1:R1', () => {});");
  origin.commit();
  const clone = new Repo();
  execFileSync('git', ['clone', '-q', origin.root, clone.root]);
  expect(
    shell(clone.write('package.json', '{}').root, `npm install --save-dev '${archive}'`).status,
  ).toBe(0);
  const workflow = /```yaml\n([^`]+)/.exec(readProjectFile('docs/ci.md'))?.[1] ?? '';
  const { jobs } = parse(workflow) as { jobs: { specs: { steps: { run?: string }[] } } };
  const scripts = jobs.specs.steps.flatMap(({ run = '' }) => (run.includes('specrill') ? run : []));
  const runJob = () => {
    clone.write('out/summary.md', '').commit();
    const start = 'set -e; BASE=origin/main GITHUB_STEP_SUMMARY=out/summary.md';
    const steps = scripts.map((script) => shell(clone.root, `${start}\n${script}`));
    return {
      codes: steps.map(({ status }) => status),
      log: steps.map(({ stdout }) => stdout).join(''),
      summary: clone.read('out/summary.md'),
    };
  };

  const commit = clone.git('rev-parse', 'HEAD').trim();
  finish(clone, 1, commit);
  const good = runJob();
  expect(good.codes).toEqual([0, 0, 0]);
  expect(good.summary).toContain('This branch finishes 1, and proves 1 of them.');

  finish(clone, 2, commit)
    .edit(CART, 'in cents', 'in <b>pence | cents')
    .edit(taskFile(3), 'R3', 'R9');
  const bad = runJob();
  expect(bad.codes).toEqual([0, 1, 1]);
  expect(bad.log).toMatch(/^::error file=\.flow\/tasks\/fn-1-cart\.3\.md/m);
  expect(bad.summary).toMatch(/^## Changed criteria\n[^]+\n## Findings\n[^]+\n## Proof\n/);
  expect(bad.summary).toContain('| error | .flow/tasks/fn-1-cart.3.md:2 |');
  expect(bad.summary).toContain('| **Fails the job** | fn-1-cart R2 |');
  expect(bad.summary).toContain('| Totals are in \\<b\\>pence \\| cents. | none |');
});
