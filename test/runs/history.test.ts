import { expect, test } from 'vitest';
import { Repo } from '../support/repo';
import { DIM, Guarded } from './guarded';

const THEIRS = 'src/dim/theirs.js';

/** A run on `work`, while `main` gains a commit in scope and out of it. */
function behindMain(): Guarded {
  const repo = Guarded.planned();
  repo.git('switch', '-qc', 'work');
  repo.write('earlier.js', 'before the run').commit('Earlier');
  repo.must('run', 'open', 'fn-1.1', '--profile', 'light');
  const main = new Repo();
  repo.git('worktree', 'add', '-q', main.root, 'main');
  main.write(THEIRS, '').write('src/other.js', 'theirs').commit('Theirs');
  return repo;
}

function prune(repo: Repo): void {
  repo.git('reflog', 'expire', '--expire=now', '--all');
  repo.git('gc', '-q', '--prune=now');
}

function deliveredCommits(repo: Guarded): string[] {
  expect(repo.tested().step('advance').stage).toBe('DONE');
  const { commits } = repo.must('show', 'fn-1.1').evidence as { commits: string[] };
  return commits.map((commit) => repo.git('log', '-1', '--format=%s', commit));
}

test.for<[string, (repo: Guarded) => unknown]>([
  ['a rebase', (repo) => repo.git('rebase', '-q', 'main')],
  ['a merge', (repo) => repo.git('merge', '-q', '--no-edit', 'main')],
  ['a rebase and a prune', (repo) => [repo.git('rebase', '-q', 'main'), prune(repo)]],
])("after %s only the task's own changes and commits count, all of them", ([, rewrite]) => {
  const repo = behindMain();
  repo.write(DIM, 'dims').test();
  repo.write('stray.js', '').commit('Mine');
  rewrite(repo);
  expect(repo.write('loose.js', '').test().code).toBe('history-conflict');
  expect(repo.decide('accept-history')).toMatchObject({
    conflict: null,
    changed: ['loose.js', DIM, 'stray.js'],
    unexplained: ['loose.js', 'stray.js'],
    criteria: [{ proof: 'stale' }, { proof: 'stale' }],
  });
  repo.remove('loose.js', 'stray.js').commit('Tidy');
  expect(deliveredCommits(repo)).toEqual(['Mine', 'Tidy']);
});

test('a fast-forward is no work of the task, and it voids a proof', () => {
  const repo = Guarded.opened('--profile', 'light').tested();
  repo.worktree('side').write(THEIRS, '').commit('Theirs');
  repo.git('merge', '-q', 'side');
  expect(repo.decide('accept-history')).toMatchObject({
    changed: [DIM],
    criteria: [{ proof: 'stale' }, { proof: 'stale' }],
  });
  repo.commit('Mine');
  expect(deliveredCommits(repo)).toEqual(['Mine']);
});

test('a file that is slipped into a merge commit counts', () => {
  const repo = behindMain();
  repo.git('merge', '-q', '--no-commit', 'main');
  repo.write('stray.js', '').commit('Merge');
  expect(repo.decide('accept-history').changed).toEqual(['stray.js']);
});

test.for([false, true])('amending the first commit forgives nothing (pruned: %s)', (pruned) => {
  const repo = Guarded.planned().write('notes.txt', 'mine');
  repo.must('run', 'open', 'fn-1.1', '--profile', 'light');
  repo.write(DIM, 'dims').write('src/other.js', 'stray').git('commit', '-qa', '--amend', '-mAll');
  if (pruned) prune(repo);
  expect(repo.decide('accept-history').changed).toEqual([DIM, 'src/other.js']);
  expect(deliveredCommits(repo.write('src/other.js', 'other\n'))).toEqual(['All']);
  expect(repo.git('for-each-ref', 'refs/specrill')).toBe('');
});

test('commits stay its own on a new branch, and a rewind is no change', () => {
  const repo = behindMain();
  repo.write('stray.js', '').commit('Mine');
  repo.git('switch', '-qc', 'side');
  repo.write('more.js', '').commit('More');
  expect(repo.decide('accept-history').changed).toEqual(['more.js', 'stray.js']);
  repo.git('reset', '-q', '--hard', 'HEAD~3');
  expect(repo.decide('accept-history').changed).toEqual([]);
});

test('a run whose first commit is lost says so, and can be cancelled', () => {
  const repo = Guarded.opened();
  repo.git('update-ref', '-d', repo.git('for-each-ref', '--format=%(refname)', 'refs/specrill'));
  repo.git('commit', '-q', '--amend', '-m', 'Reworded');
  prune(repo);
  expect(repo.status().next?.command).toContain('run cancel');
  expect(repo.decide('accept-history').code).toBe('history-conflict');
  repo.must('run', 'cancel', '--reason', 'Lost.');
});

test('a change inside a submodule voids a proof, and the hook guards from in there', () => {
  const library = Repo.of().write('deep/a.js', 'one');
  library.commit();
  const repo = Guarded.planned();
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'src/dim/lib');
  repo.git('config', '-f', '.gitmodules', 'submodule.src/dim/lib.ignore', 'all');
  repo.commit();
  repo.must('run', 'open', 'fn-1.1');
  const inner = new Guarded(repo.path('src/dim/lib'));
  for (const [file, text] of [
    ['deep/new.js', ''],
    ['deep/a.js', 'two'],
    ['deep/a.js', 'six'],
  ] as const) {
    expect(repo.write(DIM, 'dims').test().criteria[0]?.proof).toBe('current');
    inner.write(file, text);
    expect(repo.status().criteria[0]?.proof, `${file} ${text}`).toBe('stale');
  }
  expect([inner.attempt('b.js'), repo.status().blocker]).toEqual([undefined, null]);
  const tool_input = { file_path: '/elsewhere.js' };
  expect(inner.hook('claude', { tool_name: 'Write', tool_input })).toContain('outside');
});
