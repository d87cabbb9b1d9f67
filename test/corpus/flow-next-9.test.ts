import { expect, test } from 'vitest';
import { describeCorpus, unpackTree } from '../support/corpus';
import type { Repo } from '../support/repo';

interface Coverage {
  specs: { id: string; criteria: { state: string }[] }[];
}

const statesIn = (repo: Repo, spec: string) =>
  (repo.json('coverage', spec) as Coverage).specs.flatMap(({ criteria }) =>
    criteria.map(({ state }) => state),
  );

const faultsIn = (repo: Repo) =>
  repo
    .check('--all')
    .findings.filter(({ severity }) => /error|warning/.test(severity))
    .map(({ rule, file }) => `${rule} ${file}`);

describeCorpus('trees in the format of flow-next 9', () => {
  test("upstream's own: a spec on the direct route, and one that has finished it", () => {
    const repo = unpackTree('flow-next-9', 'real');
    expect(faultsIn(repo)).toEqual([]);
    expect(repo.must('list')).toMatchObject({
      specs: [
        { status: 'open', ready: true, tasks: 0 },
        { status: 'done', tasks: 1, done: 1, effective_done: 1 },
      ],
      tasks: [{ status: 'done', effective_status: 'done' }],
    });
    expect(new Set(statesIn(repo, 'fn-299'))).toEqual(new Set(['unplanned']));
    expect(statesIn(repo, 'fn-313')).toEqual(Array(6).fill('done'));
    const direct = { spec: 'fn-299-worker-reasoning-effort-follows-the', task: null };
    expect(repo.must('next')).toMatchObject({
      ...direct,
      status: 'work',
      reason: 'needs_implicit_task',
    });
    expect(repo.must('next', '--require-plan-review')).toMatchObject({
      ...direct,
      status: 'plan',
      reason: 'needs_plan_review',
    });
    expect(repo.must('validate', '--all').valid).toBe(true);
  });

  test('the made-up one: retired, excused, stale, a goal and an unplanned spec', () => {
    const repo = unpackTree('flow-next-9', 'made-up');
    expect(faultsIn(repo)).toEqual([]);
    expect(repo.must('validate', '--all').valid).toBe(true);
    expect(repo.run(['list']).stdout.split('\n')).toEqual([
      'fn-1-retired  Retired (retired: superseded by fn-2-excused, 0/1 done)',
      '  retired      fn-1-retired.1  Build it',
      'fn-2-excused  Excused (open, ready, 1/1 done)',
      '  done         fn-2-excused.1  Build it',
      'fn-3-stale  Stale (open, ready, 0/1 done)',
      '  todo         fn-3-stale.1  Build it',
      'fn-4-goal  Goal (open)',
      'fn-5-unplanned  Unplanned (open, ready)',
      'fn-6-moot  Moot (retired: moot)',
      '',
    ]);
    expect(repo.must('show', 'fn-1.1').status).toBe('retired');
    expect(['fn-1', 'fn-2', 'fn-3', 'fn-5'].flatMap((spec) => statesIn(repo, spec))).toEqual([
      'unplanned',
      'done',
      'planned',
      'unplanned',
    ]);
    const nextIn = (specs: string[], ...flags: string[]) =>
      repo
        .write('specs.json', JSON.stringify({ specs }))
        .must('next', '--specs-file', 'specs.json', ...flags);
    expect(repo.must('next', '--require-completion-review')).toMatchObject({
      spec: 'fn-5-unplanned',
      reason: 'needs_tasks',
      waiting: expect.arrayContaining([
        expect.objectContaining({ kind: 'approval', spec: 'fn-3-stale' }),
      ]) as unknown,
    });
    expect(nextIn(['fn-3'], '--require-plan-review').reason).toBe('needs_plan_review');
    expect(nextIn(['fn-1', 'fn-4', 'fn-5'])).toMatchObject({
      status: 'plan',
      spec: 'fn-5-unplanned',
      reason: 'needs_tasks',
    });
    repo.must('config', 'set', 'spec.approval', 'local');
    expect(repo.must('next', '--require-completion-review').task).toBe('fn-3-stale.1');
  });
});
