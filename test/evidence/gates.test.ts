import fs from 'node:fs';
import { expect, test } from 'vitest';
import type { Row } from '../../core/views/row';
import { EditorClient } from '../support/editor-client';
import { FROZEN_LAMP, SPEC } from '../support/lamp';
import { expectRefusal } from '../support/refusals';
import { Repo } from '../support/repo';

const UNIT = ['--gate', 'unit', '--command', 'npm test'];
const hoursAgo = (hours: number) => new Date(Date.now() - hours * 3_600_000).toISOString();

interface Break {
  readonly change?: (repo: Repo, receipt: string) => unknown;
  readonly fields?: object;
  readonly args?: string[];
  readonly env?: NodeJS.ProcessEnv;
}

test.for<[string, Break, number, string]>([
  ['nothing', {}, 0, 'HONORED'],
  [
    'bookkeeping, and 23 hours',
    { change: (repo) => repo.write(SPEC, ''), fields: { timestamp: hoursAgo(23) } },
    0,
    'HONORED',
  ],
  [
    'HEAD',
    { change: (repo) => repo.git('commit', '-q', '--allow-empty', '-m', 'Next') },
    1,
    'no green receipt for this commit',
  ],
  ['the full hash', { fields: { head_sha: '0'.repeat(40) } }, 1, 'another commit'],
  ['the command', { args: ['--command', 'npm test '] }, 1, 'another command'],
  [
    'a dirty tree',
    { change: (repo) => repo.write('deep/new.ts', '') },
    1,
    'changes in deep/new.ts',
  ],
  [
    '.flow/config.json',
    { change: (repo) => repo.write('.flow/config.json', '{}') },
    1,
    'changes in .flow/config.json',
  ],
  [
    '.flow/bin/',
    { change: (repo) => repo.write('.flow/bin/flowctl', '') },
    1,
    'changes in .flow/bin/flowctl',
  ],
  ['age', { fields: { timestamp: hoursAgo(24.1) } }, 1, 'over 24 hours'],
  ['a future time', { fields: { timestamp: hoursAgo(-1) } }, 1, 'in the future'],
  [
    'a time without a zone',
    { fields: { timestamp: hoursAgo(1).replace('Z', '') } },
    1,
    'cannot be read',
  ],
  ['the schema', { fields: { schema: 2 } }, 1, 'another schema'],
  [
    'a symlink',
    {
      change: (repo, receipt) =>
        fs.symlinkSync(
          'real',
          repo
            .write('.flow/tmp/green-receipts/real', repo.read(receipt))
            .remove(receipt)
            .path(receipt),
        ),
    },
    1,
    'symbolic link',
  ],
  ['CI', { env: { CI: 'true' } }, 1, 'never used in CI'],
  ['no repository', { change: (repo) => repo.remove('.git') }, 1, 'no commit'],
  ['a git failure', { change: (repo) => repo.write('.git/index', 'junk') }, 2, 'git status failed'],
  ['the gate id', { args: ['--gate', '../unit'] }, 2, 'not a gate id'],
])('gate check, with %s changed', ([, { change, fields, args = [], env }, code, message]) => {
  const repo = Repo.of(FROZEN_LAMP);
  const receipt = repo.must('gate', 'receipt', ...UNIT).path as string;
  repo.write(receipt, JSON.stringify({ ...(JSON.parse(repo.read(receipt)) as object), ...fields }));
  change?.(repo, receipt);
  const result = repo.run(['gate', 'check', ...UNIT, ...args], { env });
  expect([result.code, result.stdout + result.stderr]).toEqual([
    code,
    expect.stringContaining(message),
  ]);
});

test('gate run runs a named gate once, then skips it loudly, and the view says why', async () => {
  const repo = Repo.of(FROZEN_LAMP).write('.flow/specrill.json', '{"gates": {"unit": "echo ran"}}');
  const run = () => repo.run(['gate', 'run', '--gate', 'unit']);
  expect(run()).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^ran\nGATE_PASSED:unit \w{8}\n$/) as string,
  });
  expect(run()).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^GATE_SKIPPED:unit:green-receipt \w{8} /) as string,
  });

  const client = await EditorClient.start(repo);
  const shown = async () =>
    (
      await client.request<Row[]>('specrill/rows', { view: 'receipts', path: [repo.root, 'gates'] })
    ).map(({ description }) => description);
  expect(await shown()).toEqual(['used']);
  repo.commit();
  await expect.poll(shown).toEqual(['not used: the receipt is for another commit']);
});

test.for([
  ['exit 7', 1, 'GATE_FAILED:unit exited with 7'],
  ['echo > made.ts', 0, 'no receipt: the tree changed while it ran'],
  ['git commit -q --allow-empty -m x', 0, 'no receipt: the tree changed while it ran'],
] as const)('%s earns no receipt', ([command, code, message]) => {
  const repo = Repo.of(FROZEN_LAMP);
  expect(repo.run(['gate', 'run', '--gate', 'unit', '--command', command])).toMatchObject({
    code,
    stdout: expect.stringContaining(message) as string,
  });
  expect(repo.has('.flow/tmp')).toBe(false);
});

const MANIFEST = '{\n  "version": "1.0.0",\n  "main": "a.js"\n}\n';

function changed(files: Record<string, string>): Repo {
  const repo = Repo.of(FROZEN_LAMP).write('package.json', MANIFEST).write('CHANGELOG.md', 'Old\n');
  repo.commit();
  repo.git('switch', '-qc', 'work');
  repo.writeAll(Object.entries(files)).commit();
  return repo;
}

test.for<[Record<string, string>, number, number]>([
  [{}, 1, 1],
  [{ 'README.md': 'x', 'docs/a b.md': 'x' }, 0, 0],
  [{ 'requirements.txt': 'x' }, 1, 1],
  [{ 'docs/requirements.txt': 'x' }, 1, 1],
  [{ 'docs/conf.py': 'x' }, 1, 1],
  [{ 'yarn.lock': 'x', 'dist/a.js': 'x' }, 0, 1],
  [{ 'yarn.lock': 'x', 'README.md': 'x' }, 1, 1],
  [{ [SPEC]: 'x' }, 1, 0],
  [{ 'package.json': MANIFEST.replace('1.0', '1.1'), 'CHANGELOG.md': 'New\nOld\n' }, 0, 1],
  [{ 'package.json': MANIFEST.replace('a.js', 'b.js') }, 1, 1],
  [{ 'CHANGELOG.md': 'Rewritten\n' }, 1, 0],
])('%j: triage-skip exits %i, gate classify %i', ([files, triage, classify]) => {
  const repo = changed(files);
  expect([
    repo.run(['triage-skip', '--no-llm', '--receipt', '.flow/r.json']).code,
    repo.run(['gate', 'classify', '--base', 'main']).code,
  ]).toEqual([triage, classify]);
  expect(repo.has('.flow/r.json')).toBe(triage === 0);
});

test('gate classify counts uncommitted work too', () => {
  expect(
    changed({ 'README.md': 'x' }).write('a.ts', '').json('gate', 'classify', '--base', 'main'),
  ).toMatchObject({ tier: 'full', reason: 'a.ts changed' });
});

test.for(['SPECRILL_AGENT', 'FLOW_AUTONOMOUS', 'FLOW_RALPH'])(
  'with %s set, nothing passes on the word of the caller',
  (marker) => {
    const repo = Repo.of(FROZEN_LAMP);
    const env = { [marker]: '1' };
    expectRefusal(repo, ['gate', 'receipt', ...UNIT], 'person-only', env);
    for (const kind of ['plan', 'completion']) {
      const set = ['spec', `set-${kind}-review-status`, 'fn-1', '--status'];
      expectRefusal(repo, [...set, 'ship'], 'person-only', env);
      expect(repo.run([...set, 'needs_work'], { env }).code).toBe(0);
    }
  },
);

test.for(['FLOW_AUTONOMOUS', 'FLOW_RALPH'])(
  'with %s set, a gate runs despite its green receipt',
  (marker) => {
    const repo = Repo.of(FROZEN_LAMP);
    const failing = ['--gate', 'unit', '--command', 'exit 7'];
    repo.must('gate', 'receipt', ...failing);
    expect(repo.run(['gate', 'run', ...failing]).stdout).toContain('GATE_SKIPPED:unit');
    expect(repo.run(['gate', 'run', ...failing], { env: { [marker]: '1' } })).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('GATE_FAILED:unit') as string,
    });
  },
);
