import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { dispatch } from '../../core/dispatch';
import type { Probe } from '../../core/prime/plan';
import { runProbes } from '../../core/prime/probe';
import { loadSurvey } from '../../core/prime/survey';
import {
  BUILD,
  callerIn,
  env,
  folderOf,
  hasMake,
  library,
  prime,
  repoOf,
  type Files,
} from './folders';

const WELL_KEPT: Files = {
  'README.md': 'Run `npm run build`.\n',
  'AGENTS.md': '```sh\nnpm run build\n```\n',
  'docs/design.md': '# Design\n',
  'eslint.config.js': '',
  'tsconfig.json': '{}',
  '.prettierrc': '{}',
  '.nvmrc': '20\n',
  '.github/workflows/ci.yml': '',
};
const below = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([file, text]) => [`${folder}/${file}`, text]));

/** Starts a child that would live on, and notes its process id. */
const DAEMON = `${BUILD} const child = require('child_process').spawn('sleep', ['600']); fs.writeFileSync('dist/pid', String(child.pid));`;
const isRunning = (pid: string) =>
  /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid]).stdout.toString());

test('a well-kept library is at its ceiling, and its suite is not run', () => {
  const repo = repoOf({ ...library(), ...WELL_KEPT });
  const { code, statuses, message, maturity } = prime(repo, '--yes');
  expect([code, ...statuses]).toEqual([0, 'passed', 'passed', 'passed']);
  expect(message).toContain('Operability: tier 2/2 at ceiling');
  expect(maturity).toMatchObject({ level: 4, capped: false, provisional: false });
  expect([repo.has('dist/built'), repo.has('suite-ran')]).toEqual([true, false]);
});

test('without consent nothing runs, and nothing passes', () => {
  const repo = repoOf({ ...library(), ...WELL_KEPT });
  const report = prime(repo);
  expect(report).toMatchObject({ code: 0, ran: false, tier: 0, maturity: { provisional: true } });
  expect(report.statuses).toEqual(['not-probed', 'not-probed', 'not-probed']);
  expect(report.nextMove).toContain('--yes');
  expect(repo.has('dist')).toBe(false);
});

test('a monorepo has a tier for each member, and the weakest deployable one is the headline', async () => {
  const repo = repoOf({
    'package.json': { private: true, workspaces: ['packages/*'] },
    ...below('packages/lamp', library()),
    ...below('packages/api', {
      ...library({ start: 'node server.js' }, { name: 'api', exports: undefined }),
      'server.js': `${DAEMON} require('http').createServer().listen(0, '127.0.0.1', () => console.log('Listening on a port'));`,
    }),
    ...below('packages/tool', {
      'package.json': { name: 'tool', bin: 'cli.js', scripts: { build: 'node cli.js' } },
      'cli.js': "console.log('usage: tool [--help]');",
    }),
  });
  const report = prime(repo, '--yes');
  expect(report.classification.topology.monorepo.value).toBe(true);
  expect(
    report.surfaces.map(({ folder, tier, ceiling }) => `${folder} ${tier}/${ceiling}`),
  ).toEqual(['packages/api 3/3', 'packages/lamp 2/2', 'packages/tool 1/3']);
  expect(report).toMatchObject({ code: 0, tier: 1, ceiling: 3 });
  expect(report.nextMove).toContain('first test in packages/tool');
  await expect.poll(() => isRunning(repo.read('packages/api/dist/pid'))).toBe(false);
});

test('a prose repository fails no gate for having no code', () => {
  const report = prime(
    repoOf({ 'README.md': '# Handbook\n', 'guide/one.md': 'Words.\n' }),
    '--yes',
  );
  expect(report).toMatchObject({
    code: 0,
    tier: 0,
    ceiling: 2,
    classification: { shapes: { value: ['prose'] } },
  });
  expect(report.statuses).toEqual(['not-applicable', 'not-applicable', 'not-applicable']);
  expect(report.maturity.pillars.find(({ name }) => name === 'testing')?.criteria).toEqual([]);
  expect(report.nextMove).toContain('checks their links');
});

test.runIf(hasMake)('a Makefile is built and asked for its tests', () => {
  const Makefile = 'build:\n\t@cat book.md\nlist-tests:\n\t@cat book.md\n';
  expect(prime(repoOf({ Makefile, 'book.md': 'Words.\n' }), '--yes').message).toContain(
    '(make, prose): tier 2/2 at ceiling',
  );
});

test('a failing build is named with its error, which stays text, and caps maturity', () => {
  const build = "throw new Error('no <b>bulb</b> | [x](y)');";
  const report = prime(repoOf({ ...library(), ...WELL_KEPT, 'build.js': build }), '--yes');
  expect(report).toMatchObject({ code: 1, tier: 0, maturity: { level: 2, capped: true } });
  expect(report.message).toContain('G1 failed: npm run build: exit 1: Error: no <b>bulb</b>');
  expect(report.markdown).toContain('Error: no \\<b\\>bulb\\</b\\> \\| \\[x\\](y)');
  expect(report.nextMove).toMatch(/^Fix the build/);
});

test('a missing command in AGENTS.md fails G3 alone', () => {
  const report = prime(
    repoOf({ ...library(), ...WELL_KEPT, 'AGENTS.md': 'Run `npm run verify`.\n' }),
    '--yes',
  );
  expect(report.statuses).toEqual(['passed', 'passed', 'failed']);
  expect(report).toMatchObject({ code: 1, tier: 2, maturity: { level: 2, capped: true } });
  expect(report.nextMove).toContain(
    'AGENTS.md quotes npm run verify, but no package.json has a script "verify"',
  );
});

test('claimed tests that do not exist fail G2, and code blocks without a command do not pass G3', () => {
  const repo = repoOf({
    'package.json': { scripts: { test: 'node --test' } },
    'CLAUDE.md': '```json\n{}\n```\n',
  });
  expect(prime(repo, '--yes').statuses).toEqual(['not-applicable', 'failed', 'not-probed']);
});

test('a build that changes the work tree is void, the second time too', () => {
  const repo = repoOf({ 'package.json': { scripts: { build: 'echo x > made.txt' } } });
  for (const report of [prime(repo, '--yes'), prime(repo, '--yes')])
    expect(report).toMatchObject({
      tier: 0,
      surfaces: [{ probes: [{ status: 'void', detail: 'it changed made.txt' }] }],
    });
});

test('a build with a seeding hook, or without its dependencies, is not run', () => {
  for (const files of [
    library({ prebuild: 'node seed.js' }),
    library({}, { dependencies: { bulb: '1' } }),
  ]) {
    const repo = repoOf({ ...files, 'seed.js': BUILD });
    expect(prime(repo, '--yes').statuses[0]).toBe('not-probed');
    expect(repo.has('dist')).toBe(false);
  }
});

test('neither a changed script nor an untrusted workspace gets to run', async () => {
  const repo = repoOf(library());
  const caller = callerIn(repo.root);
  const { token } = await dispatch('prime.plan', {}, caller);
  repo.edit('package.json', 'node build.js', 'node build.js again');
  await expect(dispatch('prime', { run: true, confirm: token }, caller)).rejects.toMatchObject({
    code: 'plan-changed',
  });
  const untrusted = { ...caller, trusted: false };
  await expect(dispatch('prime', { run: true }, untrusted)).rejects.toMatchObject({
    code: 'workspace-untrusted',
  });
  expect((await dispatch('prime.classify', {}, untrusted)).lifecycle.evidence[0]).toContain(
    'not trusted',
  );
  expect(repo.has('dist')).toBe(false);
});

test('cancelling ends the build and its children', async () => {
  const repo = repoOf({ ...library(), 'build.js': DAEMON });
  const cancel = new AbortController();
  const running = dispatch(
    'prime',
    { run: true },
    { ...callerIn(repo.root), signal: cancel.signal },
  );
  await expect.poll(() => repo.has('dist/pid') && repo.read('dist/pid')).toBeTruthy();
  cancel.abort();
  await expect(running).rejects.toMatchObject({ code: 'cancelled' });
  await expect.poll(() => isRunning(repo.read('dist/pid'))).toBe(false);
});

test('at its time limit a build has failed, and a silent service is unknown', async () => {
  const survey = await loadSurvey(folderOf({ 'a.txt': '' }).root, undefined);
  const build: Probe = {
    step: 'build',
    folder: '.',
    words: ['sleep', '600'],
    leadsTo: [],
    seconds: 0.05,
  };
  const outcomes = await runProbes([build, { ...build, step: 'boot', isService: true }], {
    survey,
    git: undefined,
    env,
  });
  expect([...outcomes.values()].map(({ status }) => status)).toEqual(['failed', 'not-probed']);
});
