import { expect, test } from 'vitest';
import { projectOf } from '../../../test/support/findings';
import { parseFixture } from '../../../test/support/fixture';
import { LAMP, TASK_1 } from '../../../test/support/lamp';
import { requireTask } from '../../specs/lookup';
import type { Task } from '../../specs/project';
import type { Write } from '../../store/write';
import { planBlock, planDone, planUnblock } from './progress-plans';
import { updateTask } from './record-plans';
import { planReset } from './reset-plans';

type Files = ReadonlyMap<string, string>;
type Move = (task: Task) => Write[];

const { files: FILES } = parseFixture(LAMP);
const BLANK = '- Commits:\n- Tests:\n- PRs:';
const STAMP = { now: '2026-01-01T00:00:00Z', actor: 'me' };

const taskIn = (files: Files) => requireTask(projectOf(files), 'fn-1.1');
const withBody = (text: string): Files => new Map([...FILES, [TASK_1, text]]);
const ending = (text: string) =>
  withBody(`# Wire\n\n## Description\nTBD\n\n## Done summary\n${text}`);

/** The status in a clone made after these moves. */
function cloned(start: Files, ...moves: Move[]): string {
  const files = new Map(start);
  for (const move of moves)
    for (const { path, after } of move(taskIn(files))) files.set(path, after ?? '');
  return taskIn(new Map([...files].filter(([path]) => !path.endsWith('.state.json')))).progress
    .status;
}

const done =
  (summary?: string, evidence?: object): Move =>
  (task) =>
    planDone(task, { summary, evidence, force: true }, STAMP);
const block: Move = (task) => planBlock(task, 'No wire.', STAMP);
const unblock: Move = (task) => planUnblock(task, STAMP);
const reset: Move = (task) => planReset(task, STAMP);

test.for([
  `_Pending implementation._\n\n## Evidence\n${BLANK}\n`,
  `Not started yet.\n\n## Evidence\n${BLANK}`,
  `Not started yet.\r\n\r\n## Evidence\r\n${BLANK}\r\n`,
  `尚未开始。\n\n## Evidence\n${BLANK}\n`,
  'Filled in later.\n## Evidence\n_Pending._\n',
  'Later.\n\n## Evidence\n- Commits: none yet\n- Tests: none yet\n- PRs: none yet\n',
  'Later.\n\n## Evidence\n- Commits:\n- Tests: TBD\n- PRs:\n',
  'Not started yet.\n\n## Evidence\n- Commits:\n- Tests: npm test\n- PRs:\n',
])('%j was not written by done', (text) => {
  expect(cloned(ending(text))).toBe('todo');
});

test('the note of a block is not the summary of done', () => {
  expect(cloned(ending(`Blocked:\nThe part is on order.\n## Evidence\n${BLANK}\n`))).toBe(
    'blocked',
  );
});

test('in a file without blank lines, a missing one shows nothing', () => {
  const text = `# Wire\n## Done summary\nNot started yet.\n## Evidence\n${BLANK}\n`;
  expect(cloned(withBody(text))).toBe('todo');
});

test.for([
  `Wired.\n## Evidence\n${BLANK}`,
  `Wired.\n## Evidence\n${BLANK}\n`,
  `Wired.\r\n## Evidence\r\n${BLANK}`,
  `Blocked: requests now return 429\n## Evidence\n${BLANK}`,
  `\n- Task completed\n\n## Evidence\n\n${BLANK}\n`,
  '\nWired.\n\n## Evidence\n\n- Commits: abc1234\n',
  '\nWired.\n\n## Evidence\n\n- Commits:\n- Tests: npm test\n- PRs:\n',
])('%j was, though a hook or a formatter may have been at it', (text) => {
  expect(cloned(ending(text))).toBe('done');
});

test.for([undefined, 'Wired.', 'Blocked: requests now return 429', 'Blocked:\nall bots', 'n/a'])(
  'a task finished with the summary %j is done until it is reset',
  (summary) => {
    for (const evidence of [undefined, { commits: ['abc1234'] }, { commits: ['none'] }]) {
      const finish = done(summary, evidence);
      expect(cloned(FILES, finish)).toBe('done');
      expect(cloned(FILES, block, finish)).toBe('done');
      expect(cloned(FILES, finish, reset)).toBe('todo');
      expect(cloned(FILES, finish, reset, block)).toBe('blocked');
      expect(cloned(FILES, finish, reset, block, unblock)).toBe('todo');
      expect(cloned(FILES, finish, reset, finish)).toBe('done');
    }
  },
);

test('another change to the sidecar, such as a new id, is no reset', () => {
  const touch: Move = (task) => [updateTask(task, '2026-02-01T00:00:00Z', {})];
  expect(cloned(FILES, done('Wired.'), touch)).toBe('done');
  expect(cloned(FILES, block, touch)).toBe('blocked');
  expect(cloned(FILES, done('Wired.'), touch, reset, touch)).toBe('todo');
});

test('block and unblock do not make a placeholder look finished', () => {
  const files = ending(`Not started yet.\n\n## Evidence\n${BLANK}\n`);
  expect([cloned(files, block), cloned(files, block, unblock)]).toEqual(['blocked', 'todo']);
});

test('done leaves the sidecar alone when the body tells', () => {
  expect(done('Wired.')(taskIn(FILES)).map(({ path }) => path)).toEqual([
    TASK_1,
    '.flow/state/tasks/fn-1-lamp.1.state.json',
  ]);
});
