import { expect, test } from 'vitest';
import { LAMP, LAMP_SPEC, SIDECAR, SPEC, stateFile } from '../support/lamp';
import { Repo } from '../support/repo';

const TASK = '.flow/tasks/fn-1-lamp.1.json';
const OTHER = '.flow/tasks/fn-1-lamp.2.json';
const FAN = `
    === specs/fn-2-fan.md
    # Fan
    === .flow/meta.json
    {"schema_version": 3}`;

const read = (repo: Repo, file: string) => JSON.parse(repo.read(file)) as Record<string, unknown>;
const set = (repo: Repo, file: string, fields: object) =>
  repo.write(file, JSON.stringify({ ...read(repo, file), ...fields }));
const excuse = (repo: Repo, ...flags: string[]) =>
  repo.must('spec', 'set-completion-review-status', 'fn-1', '--status', 'not_required', ...flags);

test('retiring keeps what was done, releases dependents, and a new task reopens the spec', () => {
  const repo = Repo.of(LAMP + FAN);
  repo.must('spec', 'add-dep', 'fn-2', 'fn-1');
  repo.must('done', 'fn-1.1', '--force');
  repo.must('block', 'fn-1.2', '--reason', 'No part.');
  const retire = ['spec', 'close', 'fn-1', '--retire', 'superseded', '--by', 'fn-2', '--by', '#12'];
  expect(repo.run(retire, { env: { FLOW_AUTONOMOUS: '1' } }).code).toBe(1);
  expect(repo.must(...retire)).toMatchObject({
    message: 'fn-1-lamp is retired: superseded by fn-2-fan and #12.',
    modified_paths: [SIDECAR, TASK, OTHER].map((file) => repo.path(file)),
  });
  expect(read(repo, SIDECAR)).toMatchObject({
    status: 'done',
    retired: { reason: 'superseded', by: ['fn-2-fan', '#12'] },
    completion_review_status: 'not_required',
  });
  expect([TASK, OTHER, stateFile(2)].map((file) => read(repo, file).status)).toEqual([
    'done',
    'retired',
    'retired',
  ]);
  expect(repo.json(...retire)).toMatchObject({ code: 'spec-closed' });
  expect(repo.json('start', 'fn-1.2', '--force')).toMatchObject({ code: 'task-retired' });
  expect(repo.must('next').spec).toBe('fn-2-fan');
  repo.must('spec', 'set-title', 'fn-2', '--title', 'Quiet fan');
  expect(read(repo, SIDECAR).retired).toMatchObject({ by: ['fn-2-quiet-fan', '#12'] });

  expect(
    repo.must('task', 'create', '--spec', 'fn-1', '--title', 'Again', '--satisfies', 'R2')
      .reopened_spec,
  ).toBe('fn-1-lamp');
  expect(read(repo, SIDECAR)).toMatchObject({
    status: 'open',
    completion_review_status: 'unknown',
  });
  expect(read(repo, SIDECAR)).not.toHaveProperty('retired');
  expect(repo.must('ready', '--spec', 'fn-1')).toMatchObject({
    ready: [{ id: 'fn-1-lamp.3' }],
    blocked: [],
  });
  repo.must('done', 'fn-1.3', '--force');
  expect(repo.must('coverage', 'fn-1')).toMatchObject({
    specs: [{ criteria: [{ state: 'done' }, { state: 'done' }] }],
  });
  expect(repo.must('spec', 'close', 'fn-1').status).toBe('done');
  expect(repo.must('validate', '--all').valid).toBe(true);
});

test.for([
  [['spec', 'reopen', 'fn-1'], 'done'],
  [['start', 'fn-1.2'], 'in_progress'],
] as const)(
  '%j opens a spec closed by flowctl 4.4.0, and its finished work stays finished',
  ([args, second]) => {
    const repo = set(Repo.of(LAMP), SIDECAR, { status: 'done' });
    repo.must(...args);
    expect(repo.must('show', 'fn-1')).toMatchObject({
      status: 'open',
      tasks: [{ effective_status: 'done' }, { effective_status: second }],
    });
  },
);

test('an unknown status survives writes, and stops a start and a close', () => {
  const repo = set(set(Repo.of(LAMP), SIDECAR, { status: 'on_hold' }), TASK, {
    status: 'cancelled',
  });
  repo.must('spec', 'set-title', 'fn-1', '--title', 'Lamp');
  repo.must('dep', 'add', 'fn-1.1', 'fn-1.2');
  repo.must('task', 'create', '--spec', 'fn-1', '--title', 'More');
  expect(repo.must('status')).toMatchObject({
    specs: { open: 0, on_hold: 1 },
    tasks: { todo: 2, cancelled: 1 },
  });
  for (const args of [
    ['start', 'fn-1.1'],
    ['start', 'fn-1.2'],
    ['spec', 'close', 'fn-1'],
  ])
    expect(repo.json(...args)).toMatchObject({ code: 'status-unknown' });
  repo.must('spec', 'reopen', 'fn-1');
  expect(repo.must('next').task).toBe('fn-1-lamp.2');
});

test('only a changed plan makes its review stale, and only one that shipped', () => {
  const repo = Repo.of(LAMP);
  const after = (status: string, ...args: string[]) => {
    set(repo, SIDECAR, { plan_review_status: status }).must('spec', ...args);
    return read(repo, SIDECAR).plan_review_status;
  };
  const setPlan = ['set-plan', 'fn-1', '--file', 'plan.md'];
  repo.write('plan.md', repo.read(SPEC));
  expect(after('ship', ...setPlan)).toBe('ship');
  expect(after('ship', 'add-criterion', 'fn-1', 'Lamp blinks.')).toBe('stale');
  expect(after('ship', ...setPlan)).toBe('stale');
  repo.write('plan.md', `${repo.read(SPEC)}More.\n`);
  expect(after('needs_human', ...setPlan)).toBe('needs_human');
});

test('a spec with one task can be excused from its completion review, until its work changes', () => {
  const repo = Repo.of(LAMP_SPEC);
  expect(excuse(repo).written).toBe(false);
  repo.must('task', 'create', '--spec', 'fn-1', '--title', 'Wire');
  repo.must('done', 'fn-1.1', '--force');
  repo.write('text.md', 'Other words.\n');
  expect(excuse(repo, '--if-current', 'needs_work')).toMatchObject({
    written: false,
    completion_review_status: 'unknown',
  });
  for (const args of [
    ['task', 'reset', 'fn-1.1'],
    ['task', 'set-acceptance', 'fn-1.1', '--file', 'text.md'],
    ['spec', 'set-plan', 'fn-1', '--file', 'text.md'],
    ['task', 'create', '--spec', 'fn-1', '--title', 'More'],
  ]) {
    expect(excuse(repo, '--if-current', 'unknown').written).toBe(true);
    repo.must(...args);
    expect(read(repo, SIDECAR).completion_review_status, args.join(' ')).toBe('unknown');
  }
  expect(excuse(repo).written).toBe(false);
});

test('of two racing for the implicit task, one makes it, and it can be run as it is', async () => {
  const repo = Repo.of(LAMP_SPEC);
  expect(repo.must('spec', 'clear-no-plan', 'fn-1').changed).toBe(false);
  expect(read(repo, SIDECAR)).not.toHaveProperty('no_plan');
  repo.must('spec', 'set-no-plan', 'fn-1');
  const create = ['task', 'create', '--spec', 'fn-1', '--title', 'All', '--require-empty-spec'];
  const ends = await Promise.all([repo.start(create), repo.start(create)]);
  expect(ends.map(({ code }) => code).sort()).toEqual([0, 1]);
  expect([read(repo, TASK).implicit_owner, repo.has(OTHER), repo.rules()]).toEqual([
    true,
    false,
    [],
  ]);
  expect(repo.read(TASK.replace('json', 'md'))).toContain('satisfies: [R1, R2]');
  repo.must('start', 'fn-1.1');
  expect(repo.json('start', 'fn-1.1')).toMatchObject({ code: 'task-claimed' });
  repo.must('start', 'fn-1.1', '--reclaim');
  repo.must('spec', 'clear-no-plan', 'fn-1');
  expect(repo.json('spec', 'set-no-plan', 'fn-1')).toMatchObject({ code: 'tasks-exist' });
});

test('a retitled spec keeps a branch name that somebody chose', () => {
  const repo = set(Repo.of(LAMP), SIDECAR, { branch_name: 'feature/lamp' });
  repo.must('spec', 'set-title', 'fn-1', '--title', 'Light');
  expect(repo.must('show', 'fn-1').branch_name).toBe('feature/lamp');
});

test('init adds no dropped key to a config and removes none, and validate fails a broken one', () => {
  const config = '.flow/config.json';
  const repo = Repo.of(LAMP).write(config, '{"land": {"release": false}}');
  repo.must('init');
  expect(read(repo, config).land).toEqual({ release: false, mergeVerdictCommand: '' });
  expect(repo.must('config', 'get', 'land.ciFixBudget').value).toBe(3);
  expect(repo.run(['doctor']).stdout).not.toContain('artifacts.html');
  expect(repo.write(config, '{').json('validate', '--all')).toMatchObject({
    valid: false,
    root_errors: [expect.stringContaining(config)],
  });
});
