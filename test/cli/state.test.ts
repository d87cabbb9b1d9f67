import fs from 'node:fs';
import { expect, test } from 'vitest';
import type { Row } from '../../core/views/row';
import { EditorClient } from '../support/editor-client';
import { Repo } from '../support/repo';

const TASK = 'fn-1-lamp.1';

function planned(repo: Repo): Repo {
  fs.mkdirSync(repo.path('.flow'), { recursive: true });
  repo.must('spec', 'create', '--title', 'Lamp');
  return repo;
}

function withTask(repo: Repo, title = 'Wire'): Repo {
  repo.must('task', 'create', '--spec', 'fn-1', '--title', title);
  repo.commit();
  return repo;
}

function cloneOf({ root }: Repo): Repo {
  const clone = new Repo();
  clone.git('clone', '-q', root, '.');
  return clone;
}

const statusIn = (repo: Repo) => repo.must('show', TASK).effective_status;

test("a merge that keeps another clone's task leaves it to do, and says why", async () => {
  const mine = planned(Repo.of());
  mine.commit();
  const theirs = withTask(cloneOf(mine), 'Paint');
  withTask(mine).must('done', TASK, '--force');
  mine.commit();
  mine.git('pull', '-q', '--no-rebase', '--no-edit', '-X', 'theirs', theirs.root, 'main');

  expect(mine.must('next')).toMatchObject({ task: TASK });
  expect(mine.run(['list']).stdout).toMatch(/todo .*Paint\n\n.*says done, but of another task/);
  expect(mine.rules()).toContain('state-disagrees');
  const client = await EditorClient.start(mine);
  await client.expectRules(`.flow/tasks/${TASK}.md`, ['state-disagrees']);
  const [row] = await client.request<Row[]>('specrill/list', { list: 'tasks' });
  expect(row?.description).toBe('todo · runtime state disagrees');

  mine.must('start', TASK);
  await client.expectRules(`.flow/tasks/${TASK}.md`, []);
});

test('a blocked task is blocked in a clone, and no work', () => {
  const repo = withTask(planned(Repo.of()));
  repo.must('block', TASK, '--reason', 'No API key.');
  repo.commit();
  const clone = cloneOf(repo);
  expect(clone.must('show', TASK)).toMatchObject({
    effective_status: 'blocked',
    blocked_reason: 'No API key.',
  });
  expect(clone.must('next')).toMatchObject({ status: 'none' });
  expect(clone.json('start', TASK)).toMatchObject({ code: 'task-blocked' });
});

test("state follows a project's folder, and goes to no other project", () => {
  const top = Repo.of();
  const at = (folder: string) => new Repo(top.path(folder));
  withTask(planned(at('apps/old'))).must('start', TASK);
  withTask(planned(at('apps/other')));
  fs.cpSync(top.path('apps/old'), top.path('copy'), { recursive: true });
  expect(statusIn(at('copy'))).toBe('todo');
  top.remove('copy');

  top.git('switch', '-qc', 'renamed');
  top.git('mv', 'apps/old', 'apps/new');
  expect([statusIn(at('apps/new')), statusIn(at('apps/other'))]).toEqual(['in_progress', 'todo']);
  at('apps/new').must('done', TASK);
  top.commit();
  top.git('switch', '-q', 'main');
  expect(statusIn(at('apps/old'))).toBe('done');
});

test('state without a tie follows too, from the top of the repository', () => {
  const top = withTask(planned(Repo.of()));
  top.write(`.git/flow-state/tasks/${TASK}.state.json`, '{"status": "in_progress"}');
  fs.mkdirSync(top.path('app'));
  top.git('mv', '.flow', 'app/.flow');
  expect(statusIn(new Repo(top.path('app')))).toBe('in_progress');
});
