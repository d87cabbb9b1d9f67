import { expect, it } from 'vitest';
import { openGit, type Git } from '../../core/host/git';
import { readProject, sessionAt } from '../../core/session/session';
import { parseMessage } from '../../core/trace/commits/message';
import { loadTaskCommits } from '../../core/trace/commits/task-commits';
import type { Repo } from '../support/repo';
import { finish, shallowClone, shop, source } from './shop';

async function links({ root }: Repo, git: Git = openGit(root)) {
  const project = await readProject(sessionAt(root, { cwd: root, env: {}, trusted: true }));
  return (await loadTaskCommits(project, git)).links.map(({ task, via, files }) =>
    [task.shortId, via, ...files].join(' '),
  );
}

it('links commits by evidence, by message and by the Done summary', async () => {
  const repo = shop();
  finish(repo, 1, repo.write('a.js', 'a').commit('Save').slice(0, 8)).commit('Records');
  repo.write('b é.js', 'b').commit('Guard\n\nTask: fn-1-cart.2');
  finish(repo, 3).write('c.js', 'c').commit('Add up');
  repo.write('d.js', 'd').commit('Read utf-8.1 as fn-1.30 and fn-11.1 do');
  expect(await links(repo)).toEqual([
    'fn-1.1 evidence a.js',
    'fn-1.1 summary',
    'fn-1.2 message b é.js',
    'fn-1.3 summary c.js',
  ]);
});

it('gives an edit of a summary, or a move of its file, to no task', async () => {
  const repo = shop();
  finish(repo, 1).write('a.js', 'a').commit();
  repo.edit('.flow/tasks/fn-1-cart.1.md', 'Built it.', 'Built it well.').write('b.js', '').commit();
  for (const kind of ['md', 'json'])
    repo.git('mv', `.flow/tasks/fn-1-cart.1.${kind}`, `.flow/tasks/fn-1-cart.4.${kind}`);
  repo.write('c.js', 'c').commit();
  expect(await links(repo)).toEqual(['fn-1.4 summary a.js']);
});

it('follows renames, also past a branch that used the old name, but not to a new file of that name', async () => {
  const repo = shop();
  repo.write('a.js', source('a')).commit('Save (fn-1.1)');
  repo.git('branch', 'side');
  repo.git('mv', 'a.js', 'b.js');
  repo.commit();
  repo.git('checkout', '-q', 'side');
  repo.edit('a.js', '= 6', '= 7').commit('Guard (fn-1.2)');
  repo.git('checkout', '-q', 'main');
  repo.git('merge', '-q', '--no-edit', 'side');
  repo.write('a.js', 'other').commit('Add up (fn-1.3)');
  expect(await links(repo)).toEqual([
    'fn-1.1 message b.js',
    'fn-1.2 message b.js',
    'fn-1.3 message a.js',
  ]);
});

it('reads only what is new, and forgets what HEAD has left behind', async () => {
  const repo = shop();
  const first = repo.write('a.js', 'a').commit('Save (fn-1.1)');
  const real = openGit(repo.root);
  const calls: string[] = [];
  const note = (args: readonly string[], input = '') => calls.push(`${args[0] ?? ''} ${input}`);
  const git: Git = {
    run: (args, input) => (note(args, input), real.run(args, input)),
    bytes: (args, input) => (note(args, input), real.bytes(args, input)),
    text: (args, input) => (note(args, input), real.text(args, input)),
  };
  await links(repo);
  repo.git('pack-refs', '--all');
  expect(await links(repo, git)).toEqual(['fn-1.1 message a.js']);
  expect(calls).toEqual([]);

  const second = repo.write('b.js', 'b').commit('Guard (fn-1.2)');
  expect(await links(repo, git)).toHaveLength(2);
  expect(calls.at(-1)).toBe(`log ${second}\n^${first}\n`);

  repo.git('commit', '-q', '--amend', '-m', 'Add up (fn-1.3)');
  expect(await links(repo)).toEqual(['fn-1.1 message a.js', 'fn-1.3 message b.js']);
});

it('gives no task every file where a shallow clone ends, and learns more when it is deepened', async () => {
  const repo = shop();
  finish(repo, 1).write('a.js', 'a').commit();
  repo.write('b.js', 'b').commit('Guard (fn-1.2)');
  const clone = shallowClone(repo, 1);
  expect(await links(clone)).toEqual(['fn-1.2 message']);
  clone.git('fetch', '-q', '--unshallow');
  expect(await links(clone)).toEqual(['fn-1.1 summary a.js', 'fn-1.2 message b.js']);
});

it.each([
  ['feat(FN-7.2): log in', ['fn-7.2']],
  ['Log in (fn-7.1/.3, fn-8).', ['fn-7.1', 'fn-7.3', 'fn-8']],
  ['Finish fn-7.1-3', ['fn-7.1', 'fn-7.2', 'fn-7.3']],
  ['Log in\r\n\r\nUnlike fn-2.1.\r\n\r\nTask: fn-7-login.2\r\n', ['fn-7-login.2']],
])('reads what %j is for', (message, claimed) => {
  expect(parseMessage(message).claimed).toEqual(claimed);
});
