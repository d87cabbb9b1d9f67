import { expect, test } from 'vitest';
import { projectOf } from '../../../../test/support/findings';
import type { Task } from '../../../specs/project';
import type { Write } from '../../../store/write';
import { planBlock, planDone, planStart, planUnblock, type Stamp } from '../progress-plans';
import { planReset } from '../reset-plans';
import { planTaskSection } from '../task-plans';
import { newSpecRecord, newTaskRecord, renderTaskBody } from '../templates';

type Files = ReadonlyMap<string, string>;
type Move = (task: Task, stamp: Stamp) => Write[];

const ID = 'fn-1-lamp.1';
const STATE = `.flow/state/tasks/${ID}.state.json`;

const created = (at: string): Files =>
  new Map([
    ['.flow/specs/fn-1-lamp.md', '# Lamp\n'],
    ['.flow/specs/fn-1-lamp.json', JSON.stringify(newSpecRecord('fn-1-lamp', 'Lamp', at))],
    [`.flow/tasks/${ID}.md`, renderTaskBody(ID, 'Wire', {})],
    [`.flow/tasks/${ID}.json`, JSON.stringify(newTaskRecord(ID, 'fn-1-lamp', 'Wire', at))],
  ]);
const NEW = created('2020-01-01T00:00:00Z');

function taskIn(files: Files): Task {
  const task = projectOf(files).task(ID);
  if (!task) throw new Error('The task is gone.');
  return task;
}

/** Each move is a second later than all that the files record. */
function after(start: Files, moves: readonly Move[], actor = 'me'): Files {
  const files = new Map(start);
  for (const move of moves) {
    const times = [...files.values()].join().match(/\d{4}-[\d-]+T[\d:.]+Z/g) ?? [];
    const now = new Date(Math.max(...times.map(Date.parse)) + (actor === 'me' ? 1000 : 60_000));
    for (const write of move(taskIn(files), { now: now.toISOString(), actor }))
      files.set(write.path, write.after ?? '');
  }
  return files;
}

const cloneOf = (files: Files): Files => new Map([...files].filter(([path]) => path !== STATE));
/** These committed files, with the runtime state of `mine`. */
const checkOut = (mine: Files, files: Files): Files =>
  new Map([...files, [STATE, mine.get(STATE) ?? '']]);
const pulled = (mine: Files, theirs: readonly Move[]) =>
  checkOut(mine, after(cloneOf(mine), theirs, 'them'));
const read = (files: Files) => [taskIn(files).progress.status, taskIn(files).disagreement?.cause];

const start: Move = (task, stamp) => planStart(task, { force: true }, stamp);
const done: Move = (task, stamp) =>
  planDone(task, { force: true, evidence: { commits: [] } }, stamp);
const block: Move = (task, stamp) => planBlock(task, 'No wire.', stamp);
const unblock: Move = planUnblock;
const reset: Move = planReset;
const describe: Move = (task, { now }) =>
  planTaskSection(task, 'Description', `As of ${now}.`, now);

test("another clone's task of the same number gets none of my state", () => {
  const mine = after(NEW, [
    start,
    (task, stamp) => planDone(task, { evidence: { commits: ['abc1234'] } }, stamp),
  ]);
  const merged = checkOut(mine, created('2020-01-01T00:00:00.5Z'));
  expect(read(merged)).toEqual(['todo', 'another-task']);
  expect([taskIn(merged).assignee, taskIn(merged).recordedEvidence.commits]).toEqual([
    undefined,
    [],
  ]);
  const started = after(merged, [start]);
  expect([read(started), taskIn(started).recordedEvidence.commits]).toEqual([
    ['in_progress', undefined],
    [],
  ]);
});

test.for<[string, Move[], Move[], string]>([
  ['finishes what I hold', [start], [done], 'done'],
  ['finishes what I blocked', [start, block], [done], 'done'],
  ['finishes what I reset', [done, reset], [done], 'done'],
  ['blocks what I hold', [start], [block], 'blocked'],
  ['blocks again what I unblocked', [block, unblock], [block], 'blocked'],
  ['unblocks what I blocked', [start, block], [unblock], 'todo'],
  ['resets what I hold', [start], [done, reset], 'todo'],
  ['blocks and resets what I hold', [start], [block, reset], 'todo'],
  ['resets what I blocked', [block], [reset], 'todo'],
  ['resets what I finished', [start, done], [reset], 'todo'],
  ['resets what I finished twice', [done, reset, done], [reset], 'todo'],
])('a teammate %s', ([, mine, theirs, status]) => {
  const files = pulled(after(NEW, mine), theirs);
  expect(read(files)).toEqual([status, 'moved']);
  expect(taskIn(files).assignee).toBeUndefined();
  expect(read(after(files, status === 'done' ? [reset] : [start]))[1]).toBeUndefined();
});

test('no earlier version of the files overtakes my moves', () => {
  const moves = [
    start,
    describe,
    block,
    unblock,
    done,
    reset,
    start,
    describe,
    block,
    start,
    done,
    reset,
  ];
  const versions = [NEW];
  for (const move of moves) {
    const mine = after(versions.at(-1) ?? NEW, [move]);
    versions.push(mine);
    for (const files of versions)
      expect(read(checkOut(mine, files))).toEqual([taskIn(mine).progress.status, undefined]);
  }
});

test("a teammate's edit of the description moves nothing", () => {
  for (const mine of [[start], [block], [done], [done, reset, start], [done, reset, done]])
    expect(read(pulled(after(NEW, mine), [describe]))).toEqual(read(after(NEW, mine)));
});

test('a summary and evidence that the holder types finish nothing', () => {
  const mine = new Map(after(NEW, [start]));
  const path = `.flow/tasks/${ID}.md`;
  const typed = mine.get(path)?.replace('summary\nTBD', 'summary\nWired.');
  mine.set(path, typed?.replace('Commits:', 'Commits: abc1234') ?? '');
  expect(read(mine)).toEqual(['in_progress', 'unclear']);
});

test('state that flowctl wrote last still wins, and a disagreement is shown', () => {
  const finished = cloneOf(after(NEW, [done]));
  const tied = JSON.parse(after(NEW, [start]).get(STATE) ?? '') as object;
  for (const state of [
    { status: 'in_progress' },
    { ...tied, updated_at: '2021-01-01T00:00:00Z' },
  ]) {
    const mine = new Map([[STATE, JSON.stringify(state)]]);
    expect(read(checkOut(mine, NEW))).toEqual(['in_progress', undefined]);
    expect(read(checkOut(mine, finished))).toEqual(['in_progress', 'unclear']);
  }
});

test.for<[Move[], string | undefined]>([
  [[block], 'No wire.'],
  [[block, (task, stamp) => planBlock(task, 'No fuse.', stamp)], 'No fuse.'],
  [[done, reset, block], 'No wire.'],
  [[block, unblock, block], 'No wire.'],
  [[block, block, unblock], undefined],
  [[block, start], undefined],
  [[block, reset], undefined],
])('a clone knows whether a task is blocked, and why (%#)', ([moves, reason]) => {
  const clone = cloneOf(after(NEW, moves));
  expect([taskIn(clone).progress.status, taskIn(clone).blockedReason]).toEqual([
    reason ? 'blocked' : 'todo',
    reason,
  ]);
  if (reason) expect(read(cloneOf(after(clone, [unblock])))).toEqual(['todo', undefined]);
});
