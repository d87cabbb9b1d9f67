import { expect, test } from 'vitest';
import type { Row } from '../../core/views/row';
import { connect } from '../runs/mcp-client';
import { EditorClient } from '../support/editor-client';
import { Repo } from '../support/repo';

const STATE = 'tasks/fn-1-lamp.1.state.json';
const TASK = '.flow/tasks/fn-1-lamp.1.md';

function startedWithoutGit(repo = new Repo()): Repo {
  repo.write('README.md', '').must('init');
  repo.must('spec', 'create', '--title', 'Lamp');
  repo.must('task', 'create', '--spec', 'fn-1', '--title', 'Wire');
  repo.run(['start', 'fn-1.1'], { env: { FLOW_ACTOR: 'ada' } });
  return repo;
}

const STARTED = { effective_status: 'in_progress', assignee: 'ada' };

test('claims and verdicts move into a new repository, and are never committed', () => {
  const repo = startedWithoutGit();
  repo.run(['verdict', 'record'], { input: 'PILOT_VERDICT=NEEDS_HUMAN spec=fn-1-lamp\n' });
  repo.write('.flow/tmp/specrill/pilot-strikes.json', '{"fn-1-lamp": {"count": 1}}');
  repo.git('init', '-q');
  repo.commit();
  expect(repo.git('ls-files')).not.toMatch(/\.flow\/(?:state|tmp)/);

  expect(repo.must('verdict', 'list').verdicts).toMatchObject([{ verdict: 'NEEDS_HUMAN' }]);
  expect(repo.must('show', 'fn-1.1')).toMatchObject(STARTED);
  // Where flowctl looks for them.
  expect(repo.read(`.git/flow-state/${STATE}`)).toContain('ada');
  expect(repo.read('.git/flow-next/pilot-strikes.json')).toContain('"count": 1');
  expect([repo.has('.flow/state'), repo.has('.flow/tmp/specrill')]).toEqual([false, false]);
  expect(repo.git('status', '--porcelain')).toBe('');
  expect(repo.worktree('other').must('show', 'fn-1.1')).toMatchObject(STARTED);
});

test('a project below the new repository gets its own folder, however many commands race', async () => {
  const top = new Repo();
  const repo = startedWithoutGit(new Repo(top.path('app')));
  top.git('init', '-q');
  const exits = await Promise.all([1, 2, 3, 4].map(() => repo.start(['show', 'fn-1.1', '--json'])));
  for (const { stdout } of exits) expect(JSON.parse(stdout)).toMatchObject(STARTED);
  expect(top.has(`.git/flow-state/projects/app/${STATE}`)).toBe(true);
});

test('what flowctl has written since wins', () => {
  const repo = startedWithoutGit();
  repo.git('init', '-q');
  repo.write(`.git/flow-state/${STATE}`, '{"status": "blocked"}');
  expect(repo.must('show', 'fn-1.1').effective_status).toBe('blocked');
  expect(repo.has('.flow/state')).toBe(false);
});

test('state that git tracks stays, and is not believed until it is untracked', () => {
  const repo = startedWithoutGit().remove('.flow/state/.gitignore');
  repo.git('init', '-q');
  repo.commit();
  expect(repo.must('show', 'fn-1.1').effective_status).toBe('todo');
  expect(repo.git('status', '--porcelain')).toBe('');
  repo.git('rm', '-qr', '--cached', '.flow/state');
  expect(repo.must('show', 'fn-1.1')).toMatchObject(STARTED);
});

test('a running MCP server follows, and the hook then guards the run', async () => {
  const repo = startedWithoutGit();
  const { ask } = await connect(repo);
  repo.git('init', '-q');
  repo.commit();
  expect((await ask('list_tasks', { spec: 'fn-1' })).text).toContain('in_progress');

  const env = { FLOW_ACTOR: 'ada' };
  expect(repo.run(['run', 'open', 'fn-1.1', '--path', 'src/**'], { env }).stderr).toBe('');
  const call = { cwd: repo.root, tool_name: 'Write', tool_input: { file_path: 'other.js' } };
  expect(repo.run(['hook', 'claude'], { input: JSON.stringify(call) }).stdout).toContain(
    'outside the scope',
  );
});

test('a running language server follows, and keeps what is typed', async () => {
  const repo = startedWithoutGit();
  const client = await EditorClient.start(repo);
  await client.open(TASK, `---\nsatisfies: [R9]\n---\n${repo.read(TASK)}`);
  await client.expectRules(TASK, ['satisfies-unknown']);
  const status = async () =>
    (await client.request<Row[]>('specrill/list', { list: 'tasks' }))[0]?.context;

  repo.git('init', '-q');
  await expect.poll(() => repo.has('.flow/state')).toBe(false);
  await expect.poll(status).toContain('in_progress');
  await client.expectRules(TASK, ['satisfies-unknown']);
  repo.must('block', 'fn-1.1', '--reason', 'No wire.');
  await expect.poll(status).toContain('blocked');
});

test('an untrusted workspace moves nothing', async () => {
  const repo = startedWithoutGit();
  repo.git('init', '-q');
  const initialize = { initializationOptions: { trusted: false } };
  const client = await EditorClient.start(repo, { initialize });
  await client.request('specrill/operate', { cwd: repo.root, name: 'list', input: {} });
  expect([repo.has(`.flow/state/${STATE}`), repo.has('.git/flow-state')]).toEqual([true, false]);
});
