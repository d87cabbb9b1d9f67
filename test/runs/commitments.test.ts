import fs from 'node:fs';
import { expect, test } from 'vitest';
import { TRANSITIONS } from '../../core/runs/transitions';
import { SPEC, TASK_1 } from '../support/lamp';
import { expectRefusal } from '../support/refusals';
import { Repo } from '../support/repo';
import { DIM, Guarded } from './guarded';

const staleIn = (repo: Guarded) => repo.status().stale.map(({ record }) => record);
const proofsIn = (repo: Guarded) => repo.status().criteria.map(({ proof }) => proof);

test('a run is stored and resumed, with its request, scope, stage and budget', () => {
  const repo = Guarded.opened('--request', 'Make it dim', '--max-commands', '3');
  expect(repo.must('show', 'fn-1.1').status).toBe('in_progress');
  repo.write(DIM, 'dims').test();
  const kept = {
    stage: 'TEST',
    done: ['requirements', 'design', 'plan', 'implementation'],
    intent: { request: 'Make it dim', outOfScope: ['No colours.'] },
    changed: [DIM],
    budget: { remaining: 2 },
  };
  expect(repo.status()).toMatchObject(kept);
  expect(repo.step('open', 'fn-1.1', '--max-commands', '20')).toMatchObject({
    ...kept,
    replayed: true,
  });
  expect(repo.run(['anchor', 'fn-1.1']).stdout).toContain(
    `\n  specrill run finish fn-1-lamp.1 --action ${repo.status().action} --summary <text>\n`,
  );
});

test('a run waits in the first stage whose text is missing', () => {
  const repo = Guarded.planned().edit(TASK_1, '**Touches:**', 'Nothing:');
  expect(repo.step('open', 'fn-1.1')).toMatchObject({
    stage: 'TASKS',
    next: { why: expect.stringContaining('Touches') as string },
  });
  expect(repo.test().code).toBe('stage-incomplete');
  expect(repo.edit(TASK_1, 'Nothing: [', '**Files:** [').step('advance')).toMatchObject({
    stage: 'IMPLEMENT',
    scope: expect.arrayContaining(['src/dim/**']) as string[],
  });
});

test('only the built-in transitions are taken, and going back needs a reason', () => {
  expect(Object.values(TRANSITIONS).flatMap((exits) => Object.keys(exits))).toHaveLength(29);
  const repo = Guarded.opened();
  expectRefusal(repo, ['run', 'advance', '--via', 'delivery_complete'], 'transition-not-allowed');
  expect(repo.step('advance', '--via', 'implementation_requires_design').code).toBe('reason-empty');
  expect(
    repo.step('advance', '--via', 'implementation_requires_design', '--reason', 'Wrong part.'),
  ).toMatchObject({ stage: 'DESIGN', done: ['requirements'] });
});

test('scenario 1: a change that spreads by shell cannot reach testing or done', () => {
  const repo = Guarded.opened('--profile', 'light').write(DIM, 'dims').write('src/extra.js', '');
  expect(repo.test()).toMatchObject({
    stage: 'IMPLEMENT',
    blocker: { kind: 'scope', paths: ['src/extra.js'] },
  });
  expect([repo.checksRun, repo.must('inbox').count]).toEqual([0, 1]);
  repo.decide('reject');
  expect(repo.test().code).toBe('path-rejected');
  repo.remove('src/extra.js').tested().remove('src/other.js');
  expect(expectRefusal(repo, ['done', 'fn-1.1', '--force'], 'run-unfinished')).toContain(
    'src/other.js is outside its scope',
  );
});

test('scope decisions and changed paths are kept, and a wider Touches line widens nothing', () => {
  const repo = Guarded.opened().write('a.js', '').edit(TASK_1, '[src/dim/**', '[**');
  repo.test();
  expect(repo.decide('allow-once')).toMatchObject({
    unexplained: [],
    decisions: [{ decision: 'allow-once', paths: ['a.js'], reason: 'Seen.' }],
  });
  repo.tested().write('lib/b.js', '').commit();
  repo.test();
  expect(repo.decide('expand', '--path', 'lib/**')).toMatchObject({
    stage: 'IMPLEMENT',
    changed: ['a.js', 'lib/b.js', DIM],
    unexplained: [],
  });
});

test('files that were dirty beforehand are blamed only if the run changes them', () => {
  const repo = Guarded.planned().write('src/other.js', 'mine').write('notes.txt', 'mine');
  repo.must('run', 'open', 'fn-1.1');
  repo.commit();
  expect(repo.status().changed).toEqual([]);
  expect(repo.write('src/other.js', 'other\n').status().unexplained).toEqual(['src/other.js']);
});

test('scenario 2: verification keeps to its budget', () => {
  const repo = Guarded.opened('--max-commands', '1').write(DIM, 'dims');
  expect([
    repo.step('check', '--', 'npm', 'test').code,
    repo.test('--full').code,
    repo.step('check', '--manual', 'Look').code,
  ]).toEqual(['full-suite-denied', 'full-suite-denied', 'manual-denied']);
  expect([
    repo.test('--criteria', 'R1').budget.remaining,
    repo.test().code,
    repo.checksRun,
  ]).toEqual([0, 'budget-spent', 1]);
  expect(repo.status().next?.who).toBe('person');
  repo.step('resolve', '--allow-manual', '--reason', 'It needs eyes.');
  expect(repo.step('check', '--manual', 'Look', '--criteria', 'R2').blocker?.kind).toBe('manual');
  expect(repo.decide('confirm').criteria.map(({ proof }) => proof)).toEqual(['current', 'current']);
});

test.for([
  ['repeated failure', ['off', 'off', 'off']],
  ['unchanged loop', ['try 1', 'try 2', 'try 3']],
  ['unchanged result', ['dims', 'dims', 'dims']],
  [undefined, ['dims 1', 'dims 2', 'dims 3']],
  [undefined, ['off', 'dims', 'off']],
] as const)('scenario 3: the brake says %s to %j, whatever the timings', ([pattern, contents]) => {
  const repo = Guarded.opened();
  const brakes = contents.map((content) => repo.write(DIM, content).test().blocker);
  expect(brakes).toEqual([
    null,
    null,
    pattern ? expect.objectContaining({ kind: 'brake', pattern }) : null,
  ]);
  if (!pattern) return;
  expect([repo.test().code, repo.attempt(DIM)]).toEqual([
    'run-blocked',
    expect.stringContaining('waits for a person'),
  ]);
  repo.decide('release');
  expect(repo.test().blocker?.kind).toBe('brake');
});

test('scenario 4: a change voids exactly the records that rested on it, and a commit voids none', () => {
  const repo = Guarded.opened().tested();
  repo.edit(TASK_1, '- [ ]', '- [x]').commit();
  expect([staleIn(repo), proofsIn(repo)]).toEqual([[], ['current', 'current']]);
  const after = (file: string, from: string, to: string) => {
    const seen = [staleIn(repo.edit(file, from, to)), proofsIn(repo)];
    repo.edit(file, to, from);
    return seen;
  };
  expect(after(DIM, 'dims', 'dims!')).toEqual([
    ['implementation', 'test'],
    ['stale', 'stale'],
  ]);
  expect(after(TASK_1, 'level falls', 'level sinks')).toEqual([
    ['plan', 'implementation', 'test'],
    ['current', 'current'],
  ]);
  expect(after(TASK_1, 'by one', 'by two')[0]).toEqual([
    'design',
    'plan',
    'implementation',
    'test',
  ]);
  expect(after(SPEC, 'below zero', 'below one')).toEqual([
    ['requirements', 'design', 'plan', 'implementation', 'test'],
    ['current', 'stale'],
  ]);
  expect(repo.write(DIM, 'dims more').step('advance')).toMatchObject({
    stage: 'IMPLEMENT',
    stale: [],
  });
  repo.step('advance');
  expect(repo.step('advance').code).toBe('tests-not-current');
});

test('a branch switch or a rewrite stops the run until it is undone or accepted', () => {
  const repo = Guarded.opened().write(DIM, 'dims');
  repo.git('switch', '-qc', 'side');
  expect(repo.test().code).toBe('history-conflict');
  repo.git('switch', '-q', 'main');
  repo.commit();
  expect(repo.test().stage).toBe('TEST');
  repo.git('commit', '-q', '--amend', '-m', 'Reworded');
  expect(repo.step('advance').code).toBe('history-conflict');
  expect(repo.decide('accept-history')).toMatchObject({
    conflict: null,
    stale: [],
    changed: [DIM],
  });
});

test('scenario 5: after a lost reply, reading gives the class, and a retry applies once', () => {
  const repo = Guarded.opened();
  const { action } = repo.status();
  const classOf = (...more: string[]) => repo.status('--action', action, ...more).recovery?.class;
  expect(classOf()).toBe('not_started');
  repo.write(DIM, 'dims');
  expect(classOf()).toBe('partially_completed');
  const first = repo.test('--action', action);
  expect([classOf(), classOf('--operation', 'advance')]).toEqual([
    'completed_and_recorded',
    'conflicting',
  ]);
  expect(repo.test('--action', action)).toMatchObject({
    replayed: true,
    revision: first.revision,
    budget: { used: 1 },
  });
  expect([repo.checksRun, repo.step('advance', '--action', action).code]).toEqual([
    1,
    'action-stale',
  ]);
});

test('scenario 6: passing tests are not enough until a person understands the change', () => {
  const repo = Guarded.opened().tested();
  expectRefusal(repo, ['done', 'fn-1.1'], 'run-unfinished');
  expect(repo.step('advance', '--via', 'comprehension_passed').code).toBe('explanation-missing');
  repo.step('advance', '--explain', 'A state machine.');
  expect(repo.decide('simplify').stage).toBe('REFACTOR');

  repo.tested().step('advance', '--explain', 'One word.');
  expect(repo.write(DIM, 'dims, unseen').decide('confirm').stage).toBe('IMPLEMENT');
  const commit = repo.commit();
  repo.tested('dims, unseen').step('advance', '--explain', 'One word.');
  expect(repo.decide('confirm').stage).toBe('DELIVERY');
  repo.must('done', 'fn-1.1', '--summary', 'It dims.', '--evidence', '{"tests": ["made up"]}');
  expect(repo.read(TASK_1)).toContain(
    `## Done summary\nIt dims.\n## Evidence\n- Commits: ${commit.slice(0, 12)}\n- Tests: node check.js\n`,
  );
  expect([
    repo.status('fn-1.1').stage,
    repo.must('show', 'fn-1.1').status,
    repo.attempt('anything.js'),
  ]).toEqual(['DONE', 'done', undefined]);
});

test("a person's decisions are refused in a loop's children and in a check", () => {
  const repo = Guarded.opened();
  for (const args of [
    ['run', 'resolve', '--max-commands', '99', '--reason', 'x'],
    ['run', 'cancel', '--reason', 'x'],
    ['spec', 'ready', 'fn-1'],
    ['setup', 'claude', '--remove'],
  ])
    expectRefusal(repo, args, 'person-only', { FLOW_AUTONOMOUS: '1' });
  expect(repo.step('check', '--', 'sh', '-c', 'echo $SPECRILL_AGENT').checks[0]?.tail).toBe('1\n');
});

test('one run owns a work tree; cancelling frees it and touches no file', () => {
  const repo = Guarded.opened().write(DIM, 'half');
  repo.must('task', 'create', '--spec', 'fn-1', '--title', 'Other');
  expectRefusal(repo, ['run', 'open', 'fn-1.2'], 'work-tree-claimed');
  expectRefusal(repo, ['spec', 'set-title', 'fn-1', '--title', 'Light'], 'run-live');
  const other = repo.worktree('other');
  expectRefusal(other, ['run', 'open', 'fn-1.1'], 'run-elsewhere');
  expect(other.must('run', 'status', 'fn-1.1').changed).toEqual([DIM]);
  const before = repo.files();
  repo.must('run', 'cancel', '--reason', 'Not now.');
  expect(repo.files()).toEqual(before);
  expect(repo.step('open', 'fn-1.1')).toMatchObject({ revision: 1, changed: [] });
});

test('a run spans named repositories, and is reached from any of them', () => {
  const api = new Guarded(Repo.of().root);
  api.commit();
  const repo = Guarded.opened(
    '--repo',
    `api=${api.root}`,
    '--path',
    'src/dim/**',
    '--path',
    'api::lib',
  );
  expect([repo.attempt(api.path('lib/a.js')), api.attempt('lib/a.js')]).toEqual([
    undefined,
    undefined,
  ]);
  repo.tested();
  expect(api.write(DIM, '').status()).toMatchObject({
    unexplained: [`api::${DIM}`],
    stale: [{ record: 'implementation' }, { record: 'test' }],
  });
});

test("a file that is only touched is no change, and reading a run leaves git's index alone", () => {
  const repo = Guarded.opened().write('src/other.js', 'other\n');
  fs.utimesSync(repo.path('src/other.js'), 1, 1);
  fs.chmodSync(repo.path(DIM), 0o755);
  const index = fs.readFileSync(repo.path('.git/index'));
  expect(repo.status().changed).toEqual([DIM]);
  expect(fs.readFileSync(repo.path('.git/index'))).toEqual(index);
});

test('deleting a criterion from the spec does not excuse the run from it', () => {
  const repo = Guarded.opened().edit(SPEC, '- **R2:** It never goes below zero.\n', '');
  expect(repo.step('advance')).toMatchObject({
    stage: 'REQUIREMENTS',
    next: { why: expect.stringContaining('R2, which is not in the spec') as string },
  });
  expect(repo.run(['run', 'status']).stdout).toContain(
    'Criteria at the start: R2 It never goes below zero.',
  );
});
