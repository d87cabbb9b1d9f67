import { expect, it } from 'vitest';
import { dispatch } from '../../core/dispatch';
import { findNearCitations } from '../../core/trace/why/near';
import { Repo } from '../support/repo';
import { finish, shallowClone, shop, source, SPEC, taskFile } from './shop';

const why = (repo: Repo, file: string, more = {}) =>
  dispatch('why', { file, ...more }, { cwd: repo.root, env: {}, trusted: true });

async function brief(repo: Repo, file: string, more = {}) {
  const { state, links } = await why(repo, file, more);
  return [state, ...links.map(({ task, criterion, via }) => `${task} ${criterion} ${via}`)];
}

/** A branch on which flowctl finished two tasks. No message names one. */
function onBranch(): Repo {
  const repo = shop();
  repo.git('checkout', '-qb', 'cart');
  finish(repo, 1, repo.write('src/save.js', source('save')).commit('Save it')).commit('Records');
  repo.edit(taskFile(2), '## Description\nTBD', '## Description\n**Files:** `src/pay.js`');
  finish(repo, 2, repo.write('src/pay.js', source('pay')).commit('Guard it')).commit('Records');
  return repo;
}

it("gives a line's task, criterion, commit and decisions", () => {
  const repo = shop();
  const commit = repo.write('src/sum.js', source('sum')).commit('Add up\n\nTask: fn-1-cart.3');
  expect(repo.must('why', 'src/sum.js:2')).toMatchObject({
    state: 'linked',
    links: [{ spec: 'fn-1-cart', task: 'fn-1-cart.3', criterion: 'R3', commit, via: 'message' }],
    decisions: [
      { text: 'No floats: they round wrongly (R3).', file: SPEC, line: 10 },
      { text: 'Local storage, because guests have no account.' },
    ],
  });
  expect(new Repo(repo.path('src')).run(['why', 'sum.js:2:7']).stdout).toMatch(
    /^fn-1-cart\.3 {2}Add up\n {2}R3 {2}Totals are in cents\.\n {2}Commit \w{7}, .*Add up \(by its message\)\n\nDecisions in fn-1-cart:\n {2}- No floats/,
  );
});

it('holds across a squash merge, with the task that lists the file first', async () => {
  const repo = onBranch();
  expect(await brief(repo, 'src/pay.js:1')).toEqual(['linked', 'fn-1-cart.2 R2 evidence']);
  repo.git('checkout', '-q', 'main');
  repo.git('merge', '-q', '--squash', 'cart');
  repo.commit('Add a cart (#12)');
  expect(await brief(shallowClone(repo, 9), 'src/pay.js:1')).toEqual([
    'linked',
    'fn-1-cart.2 R2 summary',
    'fn-1-cart.1 R1 summary',
  ]);
});

it('holds across a rebase, a rename and a change of indentation', async () => {
  const repo = onBranch();
  repo.git('checkout', '-q', 'main');
  repo.write('other.js', '').commit();
  repo.git('rebase', '-q', 'main', 'cart');
  repo.git('mv', 'src/save.js', 'src/störe.js');
  repo.edit('src/störe.js', 'export const save2', '  export const save2').commit('Tidy');
  for (const file of ['src/störe.js:2', 'src/störe.js'])
    expect(await brief(repo, file)).toEqual(['linked', 'fn-1-cart.1 R1 evidence']);

  const [{ id, file } = { id: '', file: '' }] = (await why(repo, 'src/störe.js:2')).commits;
  const caller = { cwd: repo.root, env: {}, trusted: true };
  expect((await dispatch('why.commit', { commit: id, file }, caller)).text).toMatch(
    /Save it[^]*\+export const save2/,
  );
});

it("says that a line is beyond a shallow clone's history, and blames no task for it", async () => {
  const repo = onBranch();
  repo.commit('Tidy (fn-1.3)');
  expect(await why(shallowClone(repo, 1), 'src/old.js:1')).toMatchObject({
    state: 'beyond-history',
    links: [],
    note: expect.stringContaining('git fetch --unshallow') as string,
  });
  const deeper = shallowClone(repo, 4);
  expect(await brief(deeper, 'src/pay.js:1')).toEqual(['linked', 'fn-1-cart.2 R2 evidence']);
  expect(await brief(deeper, 'src/save.js')).toEqual(['beyond-history']);
});

it('says that a line is uncommitted or unlinked, and what it was for before', async () => {
  const repo = onBranch();
  repo.edit('src/pay.js', '= 3', '= 33').write('src/new.js', 'new\n');
  for (const file of ['src/pay.js:3', 'src/new.js:1', 'src/new.js'])
    expect(await brief(repo, file)).toEqual(['uncommitted']);
  repo.commit('Fix a typo');
  expect(await why(repo, 'src/pay.js:3')).toMatchObject({
    state: 'unlinked',
    note: expect.stringContaining('"Fix a typo", which belongs to no task') as string,
    links: [],
    earlier: [{ task: 'fn-1-cart.2', criterion: 'R2' }],
  });
});

it('counts the line in unsaved text, whatever its line endings and byte order mark', async () => {
  const repo = shop();
  repo.write('a.js', '\uFEFFone\r\n').commit('fn-1.1');
  repo.write('a.js', '\uFEFFone\r\ntwo\r\n').commit('fn-1.2');
  const text = 'one\r\ntyped\r\ntwo\r\n';
  const at = (line: number) => brief(repo, 'a.js', { line, text });
  expect(await at(1)).toEqual(['linked', 'fn-1-cart.1 R1 message']);
  expect(await at(2)).toEqual(['uncommitted']);
  expect(await at(3)).toEqual(['linked', 'fn-1-cart.2 R2 message']);
});

it('puts a citation first, and takes a message that names only the spec', async () => {
  const repo = shop();
  repo.write('a.js', '// fn-1 R3\nsum();\n').commit('Save (fn-1.1)');
  repo.write('b.js', 'b\n').commit('Polish fn-1 for utf-8');
  expect(await brief(repo, 'a.js:2')).toEqual([
    'linked',
    'fn-1-cart.3 R3 citation',
    'fn-1-cart.1 R1 message',
  ]);
  expect(await brief(repo, 'b.js:1')).toEqual(['linked', 'null null message']);
});

it.each([
  ['src/old.js:2', 'has 1 line, so there is no line 2'],
  ['src/old.js:0', 'no line 0'],
  ['src/none.js', 'does not exist'],
  ['src', 'is a folder'],
  ['../elsewhere.js', 'outside the project'],
])('refuses %s', async (file, reason) => {
  await expect(why(shop(), file)).rejects.toThrow(reason);
});

it('takes the citations of the blocks around a line, and not those of its neighbours', () => {
  const lines = [
    '/** fn-1 R1 */',
    'function a(',
    '  x,',
    ') {',
    '  // fn-1 R2',
    '  if (x) {',
    '    one(); // fn-1 R3',
    '  }',
    '  two();',
    '}',
    'three();',
    'def b():',
    '    """fn-1 R4"""',
    '',
    '    pass',
  ];
  const near = (line: number) => findNearCitations(lines, line).map(({ first }) => first);
  expect([7, 9, 11, 15].map(near)).toEqual([['R3', 'R2', 'R1'], ['R1'], [], ['R4']]);
});
