import { parse as parseYaml } from 'yaml';
import { expect, test } from 'vitest';
import { depending, LAMP, SIDECAR, stateFile, TASK_2 } from '../support/lamp';
import { expectRefusal } from '../support/refusals';
import { Repo } from '../support/repo';

// Sequences in which other tools lose or corrupt something.

const newTask = (title: string) => ['task', 'create', '--spec', 'fn-1', '--title', title];

test('of two processes with one identity, one starts the task; resuming is explicit', async () => {
  const repo = Repo.of(LAMP);
  const results = await Promise.all([1, 2].map(() => repo.start(['start', 'fn-1.1'])));
  expect(results.map(({ code }) => code).sort()).toEqual([0, 1]);
  expect(results.find(({ code }) => code === 1)?.stderr).toContain(
    'held by tester@example.invalid',
  );
  expect(repo.must('start', 'fn-1.1', '--resume')).toMatchObject({ status: 'in_progress' });
});

test('concurrent changes all survive', async () => {
  const repo = Repo.of(LAMP);
  const commands = [
    ...['a', 'b', 'c', 'd'].map(newTask),
    ['spec', 'ready', 'fn-1'],
    ['spec', 'set-branch', 'fn-1', '--branch', 'light'],
  ];
  const results = await Promise.all(commands.map((args) => repo.start(args)));
  expect(results.map(({ code, stderr }) => [code, stderr])).toEqual(commands.map(() => [0, '']));
  const { tasks, ...spec } = repo.must('show', 'fn-1') as { tasks: { title: string }[] };
  expect(spec).toMatchObject({ ready: true, branch_name: 'light' });
  expect(
    tasks
      .slice(2)
      .map(({ title }) => title)
      .sort(),
  ).toEqual(['a', 'b', 'c', 'd']);
});

test('a new task does not inherit the number or status of a deleted one', () => {
  const repo = Repo.of(LAMP);
  repo.must('done', 'fn-1.2', '--force');
  repo.remove(TASK_2, TASK_2.replace('.md', '.json')).must(...newTask('Again'));
  expect(repo.must('show', 'fn-1.3')).toMatchObject({ title: 'Again', status: 'todo' });
});

test('two work trees never get the same number', async () => {
  const main = Repo.of(LAMP);
  main.commit();
  const trees = [main, main.worktree('other')];
  const ids = async (args: string[]) =>
    (await Promise.all(trees.map((tree) => tree.start([...args, '--json']))))
      .map(({ stdout }) => (JSON.parse(stdout) as { id: string }).id)
      .sort();
  expect(await ids(newTask('Paint'))).toEqual(['fn-1-lamp.3', 'fn-1-lamp.4']);
  expect(await ids(['spec', 'create', '--title', 'Fan'])).toEqual(['fn-2-fan', 'fn-3-fan']);
});

test('a state file that is cut short is reported, and the task is not reopened', () => {
  const repo = Repo.of(LAMP).write(stateFile(1), '{"status": "do');
  expect(repo.rules()).toEqual(['sidecar-invalid']);
  expect(repo.must('next')).toMatchObject({ task: 'fn-1-lamp.2' });
  expect(repo.must('show', 'fn-1.1')).toMatchObject({ effective_status: 'unknown' });
  expectRefusal(repo, ['start', 'fn-1.1', '--force'], 'status-unknown');
  expect(repo.must('task', 'reset', 'fn-1.1')).toMatchObject({ reset: ['fn-1-lamp.1'] });
});

test.for([
  [['dep', 'add', 'fn-1.1', 'fn-1.9'], 'task-unknown'],
  [['dep', 'add', 'fn-1.1', 'fn-1.1'], 'dependency-cycle'],
  [['dep', 'add', 'fn-1.1', 'fn-1.2'], 'dependency-cycle'],
  [['spec', 'add-dep', 'fn-1', 'fn-2'], 'dependency-cycle'],
  [[...newTask('x'), '--satisfies', 'R99'], 'satisfies-unknown'],
  [[...newTask('x'), '--deps', 'fn-3.1'], 'dependency-outside'],
  [newTask('two\nlines'), 'text-invalid'],
  [['spec', 'close', 'fn-3', '--retire', 'moot'], 'spec-closed'],
] as const)('%j is refused', ([args, code]) => {
  const repo =
    Repo.of(`${LAMP}${depending('fn-1-lamp.2', ['fn-1-lamp.1'])}${depending('fn-2-fan', ['fn-1-lamp'])}
    === specs/fn-3-old.md (done)
    === tasks/fn-3-old.1.md`);
  expectRefusal(repo, args, code);
});

test('init leaves a config that it cannot parse untouched', () => {
  const repo = Repo.of().write('.flow/config.json', '{"review": {"backend": "codex",}');
  for (const args of [['init'], ['config', 'set', 'a', 'b']])
    expect(expectRefusal(repo, args, 'record-invalid')).toContain('config.json:1');
});

test('nothing writes to a sidecar in conflict', () => {
  const repo = Repo.of(LAMP).write(SIDECAR, '<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> other\n');
  for (const args of [['spec', 'ready', 'fn-1'], newTask('x')])
    expectRefusal(repo, args, 'merge-conflict');
  expect(repo.must('specs')).toMatchObject({ specs: [{ id: 'fn-1-lamp', broken: true }] });
});

test('our template, filled in, has no findings and is in the form that flowctl reads', () => {
  const repo = Repo.of();
  repo.must('init');
  repo.must('spec', 'create', '--title', 'Lamp');
  for (const text of ['Lamp turns on.', 'Lamp dims.'])
    repo.must('spec', 'add-criterion', 'fn-1', text);
  repo.must(...newTask('All of it'), '--satisfies', 'R1,R2');
  expect(repo.rules()).toEqual([]);
  // flowctl: column-0 bullets under the exact heading, with the lines that follow joined on.
  const section =
    /^## Acceptance Criteria\n(.*?)^## /ms.exec(repo.read('.flow/specs/fn-1-lamp.md'))?.[1] ?? '';
  expect(
    [...section.matchAll(/^- \*\*(R\d+):\*\* (.+(?:\n[^-\n].*)*)/gm)].map((match) =>
      match.slice(1),
    ),
  ).toEqual([
    ['R1', 'Lamp turns on.'],
    ['R2', 'Lamp dims.'],
  ]);
});

test('a memory entry reads back as it was given, here and in YAML', () => {
  const repo = Repo.of(LAMP);
  const fields = { title: "'Warm' bulbs fail on rack #4", tags: ['red, amber', 'blue'] };
  const added = repo.must(
    'memory',
    'add',
    '--track',
    'bug',
    '--category',
    'ui',
    '--title',
    fields.title,
    '--tags',
    '"red, amber", blue',
  );
  expect(repo.must('memory', 'read', String(added.entry_id))).toMatchObject(fields);
  expect(parseYaml(repo.read(String(added.path)).split('---\n')[1] ?? '')).toMatchObject({
    ...fields,
    problem_type: 'ui',
    date: expect.any(String) as string,
  });
});

test('an amended evidence commit is one warning, and nothing is rewritten', () => {
  const repo = Repo.of(LAMP);
  repo.must('init');
  const commit = repo.commit().slice(0, 8);
  repo.must(
    'done',
    'fn-1.1',
    '--force',
    '--evidence',
    JSON.stringify({ commits: [commit, 'ticket-77', 'abcdef1'] }),
  );
  expect(repo.must('validate', '--all')).toMatchObject({ total_warnings: 0 });
  repo.git('commit', '-q', '--amend', '-m', 'Amended');
  const before = repo.files();
  expect(repo.must('validate', '--spec', 'fn-1')).toMatchObject({
    valid: true,
    warnings: [expect.stringContaining(commit)],
  });
  expect(repo.files()).toEqual(before);
});
