import fs from 'node:fs';
import { expect, test } from 'vitest';
import { expectRefusal } from '../support/refusals';
import { Repo } from '../support/repo';
import { DIM, Guarded } from './guarded';

const RUN = '.git/specrill/runs/fn-1-lamp.1.json';

function after(program: 'cp' | 'mv', { root }: Repo, to = new Repo().path('there')): Guarded {
  if (program === 'mv') fs.renameSync(root, to);
  else fs.cpSync(root, to, { recursive: true, preserveTimestamps: true });
  return new Guarded(to);
}

/** Rewrites the records as the first release kept them. `tree` is the work tree of the run. */
function asVersion1(repo: Guarded, tree: Repo = repo): Guarded {
  const run = JSON.parse(repo.read(RUN)) as { repositories: object[]; scope: { paths: string[] } };
  const { root } = tree;
  const claim = { version: 1, task: 'fn-1-lamp.1', root, file: repo.path(RUN) };
  tree.write(`${tree.git('rev-parse', '--git-dir')}/specrill/claim.json`, JSON.stringify(claim));
  const repositories = [{ ...run.repositories[0], top: root }];
  const scope = { paths: run.scope.paths, patterns: [] };
  const old = { ...run, version: 1, workTree: undefined, root, repositories, scope };
  return repo.write(RUN, JSON.stringify(old));
}

const VERSIONS = [
  [2, (repo: Guarded) => repo],
  [1, asVersion1],
] as const;

test.for(VERSIONS)('version %i: a copy has a run of its own', ([, stored]) => {
  const original = stored(Guarded.opened());
  const copy = after('cp', original).write(DIM, 'dims');
  expect([copy.test().stage, copy.checksRun, original.checksRun]).toEqual(['TEST', 1, 0]);
  expect(copy.read(RUN) + copy.read('.git/specrill/claim.json')).not.toMatch(/"\/|"version": ?1/);
  copy.must('run', 'cancel', '--reason', 'A copy.');
  expect([copy.attempt('a.js'), original.attempt('a.js')]).toEqual([
    undefined,
    expect.stringContaining('outside the scope'),
  ]);
});

test.for(VERSIONS)('version %i: a run moves with its repository', ([, stored]) => {
  const moved = after('mv', stored(Guarded.opened().tested()));
  expect([moved.attempt(DIM), moved.attempt('a.js')]).toEqual([
    undefined,
    expect.stringContaining('outside the scope'),
  ]);
  expect(moved.status()).toMatchObject({ stale: [], changed: [DIM] });
});

test.for(VERSIONS)('version %i: a linked work tree is moved, then removed', ([, stored]) => {
  const repo = Guarded.planned();
  const linked = repo.worktree('side');
  linked.must('run', 'open', 'fn-1.1');
  stored(repo, linked);
  const moved = new Guarded(new Repo().path('moved'));
  repo.git('worktree', 'move', linked.root, moved.root);
  moved.write(DIM, 'dims');
  expect([repo.status('fn-1.1').changed, repo.attempt('a.js')]).toEqual([[DIM], undefined]);
  for (const copy of [after('cp', repo), after('cp', moved)])
    expect(copy.step('cancel', '--reason', 'A copy.').code).toBe('run-unknown');
  expect(after('cp', repo).step('status', 'fn-1.1').code).toBe('run-elsewhere');

  repo.git('worktree', 'remove', '--force', moved.root);
  for (const verb of ['status', 'advance', 'open'])
    expect(expectRefusal(repo, ['run', verb, 'fn-1.1'], 'run-elsewhere')).toContain('run cancel');
  expect(repo.run(['anchor', 'fn-1.1'])).toMatchObject({ code: 0, stderr: '' });
  repo.must('run', 'cancel', 'fn-1.1', '--reason', 'Removed.');
  expect(repo.status('fn-1.1').stage).toBe('CANCELLED');
  expect(repo.step('open', 'fn-1.1').stage).toBe('IMPLEMENT');
});

test('a second repository is found when both move, and a copy of the first leaves its claim', () => {
  const folder = new Repo();
  const api = after('mv', Guarded.planned(), folder.path('api'));
  const shop = after('mv', Guarded.planned(), folder.path('shop'));
  shop.must('run', 'open', 'fn-1.1', '--repo', 'api=../api');
  after('cp', shop, folder.path('copy')).must('run', 'cancel', '--reason', 'A copy.');
  expect(after('cp', api, folder.path('api2')).attempt('a.js')).toBeUndefined();
  const moved = after('mv', folder);
  expect(new Guarded(moved.path('api')).attempt('a.js')).toContain('api::a.js is outside');
  fs.rmSync(moved.path('api'), { recursive: true });
  expect(new Guarded(moved.path('shop')).step('status').code).toBe('run-elsewhere');
});
