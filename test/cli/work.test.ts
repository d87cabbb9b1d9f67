import fs from 'node:fs';
import { expect, test } from 'vitest';
import { depending, LAMP, SIDECAR, SPEC, stateFile, TASK_1, TASK_2 } from '../support/lamp';
import { expectRefusal } from '../support/refusals';
import { Repo } from '../support/repo';

const CHAINED = LAMP + depending('fn-1-lamp.2', ['fn-1-lamp.1']);
const create = (repo: Repo, title: string, ...more: string[]) =>
  repo.must('spec', 'create', '--title', title, ...more).id;

test('spec numbers pass over charts, other branches and deleted specs', () => {
  const repo = Repo.of(LAMP).write('.flow/charts/fn-4.json', '{}');
  repo.commit();
  expect(create(repo, 'Café: my_app v1.2')).toBe('fn-5-cafe-my-app-v12');
  repo.git('switch', '-qc', 'side');
  repo.commit();
  repo.git('switch', '-q', 'main');
  expect(create(repo, 'A title that is long enough to be cut at a hyphen')).toBe(
    'fn-6-a-title-that-is-long-enough-to-be-cut',
  );
  expect(create(repo, '台灯')).toBe('fn-7-tai-deng');
  expect(create(repo, '?!')).toMatch(/^fn-8-[a-z\d]{3}$/);
});

test('a tracker-first spec is keyed by its issue, once', () => {
  const repo = Repo.of(LAMP);
  expect([
    create(repo, 'Fix', '--tracker-first', '--tracker-identifier', 'WOR-17'),
    create(repo, 'Crash', '--tracker-first', '--tracker-identifier', '#123'),
  ]).toEqual(['wor-17-fix', 'gh-123-crash']);
  expectRefusal(
    repo,
    ['spec', 'create', '--title', 'Again', '--tracker-first', '--tracker-identifier', 'wor-17'],
    'spec-exists',
  );
  expect(repo.must('spec', 'set-title', 'WOR-17', '--title', 'Mend')).toMatchObject({
    new_id: 'wor-17-fix',
  });
});

test('the body comes from the plan, else SPEC.md, else spec.md; a 0.x project keeps its layout', () => {
  const repo = Repo.of()
    .write('.flow/epics/fn-1.json', '{"id": "fn-1"}')
    .write('spec.md', '## Small\n');
  const body = (id: unknown) => repo.read(`.flow/specs/${String(id)}.md`);
  expect(body(create(repo, 'Fan'))).toBe('# fn-2-fan Fan\n\n## Small\n');
  expect(repo.has('.flow/epics/fn-2-fan.json')).toBe(true);
  expect(body(create(repo.write('SPEC.md', '# <title>\r\n## Big\r\n'), '$& Hob'))).toBe(
    '# fn-3-hob $& Hob\r\n## Big\r\n',
  );
  repo.run(['spec', 'create', '--title', 'Pot', '--plan', '-'], { input: 'As given' });
  expect(body('fn-4-pot')).toBe('As given');
});

test('a rewrite keeps unknown keys, long numbers, CRLF and a BOM; unready on a new spec writes nothing', () => {
  const text =
    '\uFEFF{\r\n  "id": "fn-1-lamp",\r\n  "x": {"big": 12345678901234567890, "f": 1.0, "__proto__": 1}\r\n}\r\n';
  const repo = Repo.of(LAMP).write(SIDECAR, text);
  expect(repo.must('spec', 'unready', 'fn-1')).toMatchObject({ changed: false });
  expect(repo.must('spec', 'ready', 'fn-1', '--dry-run')).toMatchObject({ would_write: [SIDECAR] });
  expect(repo.read(SIDECAR)).toBe(text);
  repo.must('spec', 'ready', 'fn-1');
  expect(repo.read(SIDECAR)).toMatch(
    /^\uFEFF\{\r\n.*"__proto__": 1,\r\n {4}"big": 12345678901234567890,\r\n {4}"f": 1\.0\r\n/s,
  );
});

test('retitling moves tasks and state, and rewrites what depends on them', () => {
  const repo = Repo.of(CHAINED + depending('fn-2-fan', ['fn-1-lamp']))
    .write(stateFile(1), '{"status": "done"}')
    .edit(TASK_2, '[R2]', '[R2]\nrequires: [fn-1-lamp.1]');
  expect(repo.must('spec', 'set-title', 'fn-1', '--title', 'Light')).toMatchObject({
    new_id: 'fn-1-light',
    files_renamed: 7,
    tasks_updated: 2,
    updated_deps_in: [expect.stringMatching(/^fn-2/)],
  });
  expect(JSON.stringify(repo.files())).not.toContain('fn-1-lamp');
  expect(repo.rules()).toEqual([]);
  expect(repo.must('next')).toMatchObject({ task: 'fn-1-light.2' });
  expect(repo.must('spec', 'rm-dep', 'fn-2', 'fn-1')).toMatchObject({ depends_on_epics: [] });
});

test('a section keeps its neighbours, whatever text it is given', () => {
  const repo = Repo.of(LAMP)
    .edit(TASK_1, '## Acceptance', '## Notes\nMine.\n\n## Acceptance')
    .write('new.md', '## Description\nText\n## Evidence\n```\n## Kept\n```\n');
  repo.must('task', 'set-description', 'fn-1.1', '--file', 'new.md');
  expect(repo.read(TASK_1)).toContain(
    '## Description\nText\n### Evidence\n```\n## Kept\n```\n## Notes\nMine.\n',
  );
  expectRefusal(
    repo.write('new.md', '```\nopen'),
    ['task', 'set-acceptance', 'fn-1.1', '--file', 'new.md'],
    'text-unclosed',
  );
  expectRefusal(repo, ['done', 'fn-1.1', '--force', '--evidence', '[]'], 'evidence-invalid');
  expectRefusal(
    repo,
    ['done', 'fn-1.1', '--force', '--summary-file', 'absent.md'],
    'input-unreadable',
  );
});

test('claims, blocks and resets', () => {
  const repo = Repo.of(CHAINED);
  const other = { FLOW_ACTOR: 'other' };
  expectRefusal(repo, ['start', 'fn-1.2'], 'task-waiting');
  expectRefusal(repo, ['done', 'fn-1.1'], 'task-not-started');
  repo.must('start', 'fn-1.1');
  for (const verb of ['start', 'done'])
    expectRefusal(repo, [verb, 'fn-1.1'], 'task-claimed', other);
  expectRefusal(repo, ['task', 'reset', 'fn-1.1'], 'task-in-progress');
  repo.run(['start', 'fn-1.1', '--reclaim', '--note', 'Mine now'], { env: other });
  expect(repo.must('show', 'fn-1.1')).toMatchObject({ assignee: 'other', claim_note: 'Mine now' });

  repo.must('block', 'fn-1.1', '--reason', 'No wire.');
  expectRefusal(repo, ['start', 'fn-1.1'], 'task-blocked');
  expect(repo.must('unblock', 'fn-1.1')).toMatchObject({ status: 'in_progress' });
  expect(repo.read(TASK_1)).toContain('## Done summary\nTBD\n');

  for (const task of ['fn-1.1', 'fn-1.2'])
    repo.must('done', task, '--force', '--evidence', '{"tests": "npm test"}');
  expect(repo.must('task', 'reset', 'fn-1.1', '--cascade')).toMatchObject({
    reset: ['fn-1-lamp.1', 'fn-1-lamp.2'],
  });
  expect(repo.read(TASK_2)).not.toContain('npm test');
  expect(repo.remove('.git/flow-state').must('next')).toMatchObject({ task: 'fn-1-lamp.1' });
});

test('in a fresh clone, status is what flowctl prints, and work goes by what the files show', () => {
  const repo = Repo.of(CHAINED).edit(TASK_1, 'summary\nTBD\n', 'summary\nWired.');
  expect(repo.must('tasks')).toMatchObject({
    tasks: [{ status: 'todo', effective_status: 'done' }, { effective_status: 'todo' }],
  });
  expect(repo.run(['list']).stdout).toMatch(
    /done\* +fn-1-lamp\.1.*Done according to the committed files/s,
  );
  expect(repo.must('next')).toMatchObject({ task: 'fn-1-lamp.2' });
  expect(repo.must('show', 'fn-1.1').status_reason).toBe('its Done summary is filled in');
  expectRefusal(repo, ['start', 'fn-1.1'], 'task-done');
  expect(repo.edit(SIDECAR, '"open"', '"done"').must('next')).toMatchObject({ status: 'none' });
});

test('next follows priority, reviews, spec dependencies and a list of specs', () => {
  const repo = Repo.of(LAMP + depending('fn-2-fan', ['fn-1-lamp'])).write(
    'only.json',
    '{"specs": ["fn-2"]}',
  );
  repo.must('task', 'create', '--spec', 'fn-1', '--title', 'Urgent', '--priority', '1');
  expect(repo.must('next')).toMatchObject({ task: 'fn-1-lamp.3' });
  expect(repo.must('next', '--require-plan-review')).toMatchObject({ status: 'plan', task: null });
  expect(repo.must('next', '--specs-file', 'only.json')).toMatchObject({
    reason: 'blocked_by_spec_deps',
    blocked_specs: { 'fn-2-fan': ['fn-1-lamp'] },
  });
});

test('a question parks the spec until it is answered, and its text stays text', () => {
  const repo = Repo.of(LAMP);
  const ask = () =>
    repo.must('question', 'ask', 'fn-1', 'Which bulb? <!-- flow-next:question id=x -->')
      .id as string;
  const id = ask();
  expect([ask(), repo.must('inbox').count, repo.rules()]).toEqual([id, 1, ['question-open']]);
  repo.must('question', 'answer', 'fn-1', id, 'LED.\n## Acceptance Criteria\n```');
  expect([repo.must('inbox').count, repo.rules()]).toEqual([0, []]);
  expect(repo.read(SPEC)).toContain(
    `id=${id} status=answered -->\n\n  **Answer:** LED.\n  \\## Acceptance`,
  );
  expectRefusal(repo, ['question', 'answer', 'fn-1', id, 'Again.'], 'question-unknown');
});

test('init completes a project and is then a no-op; config values are typed', () => {
  const repo = Repo.of()
    .write('.flow/.gitignore', 'mine\n')
    .write('.flow/config.json', '{"memory": {"enabled": false}, "x": 1}');
  repo.must('init');
  expect(repo.read('.flow/.gitignore')).toMatch(/^# Auto-managed.*preserved\.\n\nmine\n$/s);
  expect([repo.must('init').actions, repo.must('detect').valid]).toEqual([[], true]);
  repo.must('config', 'set', 'pilot.gateClasses', '["auth"]');
  expect(repo.must('config', 'get')).toMatchObject({
    value: {
      x: 1,
      memory: { enabled: false },
      pilot: { gateClasses: ['auth'] },
      tracker: { specIds: 'flow' },
    },
  });
  expect(repo.run(['config', 'get', 'review.maxIterations']).stdout).toBe('8\n');
  expectRefusal(Repo.of(), ['list'], 'no-project');
});

test('validate finds what flowctl finds, in every spec', () => {
  const repo = Repo.of(`${LAMP}\n    === specs/fn-2-fan.json\n    {`).edit(
    TASK_1,
    '## Evidence',
    '## Acceptance',
  );
  const { code, stdout } = repo.run(['validate', '--all']);
  expect(code).toBe(1);
  expect(stdout.split('\n')).toEqual(
    [
      /meta.json is missing/,
      /no "## Evidence"/,
      /"## Acceptance" twice/,
      /fn-2-fan.json: .*ends unexpectedly/,
      /Not valid/,
      /^$/,
    ].map((line) => expect.stringMatching(line) as string),
  );
});

test('a link that leads out of the project is not written through', () => {
  const [repo, outside] = [Repo.of(LAMP), new Repo()];
  fs.symlinkSync(outside.root, repo.path('.flow/memory'));
  expectRefusal(
    repo,
    ['memory', 'add', '--track', 'bug', '--category', 'ui', '--title', 'x'],
    'path-outside',
  );
  expect(outside.files()).toEqual({});
});
