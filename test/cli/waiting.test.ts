import { expect, test } from 'vitest';
import { anchor, LAMP, SPEC } from '../support/lamp';
import { Repo } from '../support/repo';

const QUESTION = 'We need a decision: Postgres or SQLite?';
const PARKED = `fn-1-lamp is parked by an open question: "${QUESTION}"`;

test('next, ready, brief and resume name an open question, and offer no task', () => {
  const repo = Repo.of(LAMP);
  const { id } = repo.must('question', 'ask', 'fn-1', QUESTION) as { id: string };
  const waiting = [{ kind: 'question', spec: 'fn-1-lamp', task: null, ids: [id], text: PARKED }];
  expect(repo.must('next')).toMatchObject({ status: 'none', reason: 'open_question', waiting });
  expect(repo.must('ready', '--spec', 'fn-1')).toMatchObject({
    ready: [],
    blocked: [{ blocked_by: [`question=${id}`] }, {}],
    waiting,
  });
  expect(repo.must('ready', '--all')).toMatchObject({ specs: [{ waiting }] });
  expect(repo.must('brief')).toMatchObject({ tasks: [], waiting });
  expect(repo.must('resume', 'fn-1.1')).toMatchObject({ action: 'ask', matches: [{ waiting }] });
  for (const line of ['next', 'ready --spec fn-1', 'ready --all', 'brief', 'resume fn-1.1'])
    expect(repo.run(line.split(' ')).stdout).toContain(QUESTION);

  repo.must('question', 'answer', 'fn-1', id, 'SQLite.');
  expect(repo.must('next')).toMatchObject({ task: 'fn-1-lamp.1' });
  expect(repo.must('next')).not.toHaveProperty('waiting');
});

test('next says which spec it passed over', () => {
  const repo = Repo.of(`${LAMP}\n    === specs/fn-2-fan.md\n    === tasks/fn-2-fan.1.md`);
  repo.must('question', 'ask', 'fn-1', QUESTION);
  expect(repo.must('next')).toMatchObject({ task: 'fn-2-fan.1', waiting: [{ text: PARKED }] });
});

test('resume names a block, and does not say to go on', () => {
  const repo = Repo.of(LAMP);
  repo.must('block', 'fn-1.1', '--reason', 'No wire.');
  expect(repo.must('resume', 'continue')).toMatchObject({
    action: 'ask',
    matches: [
      {
        waiting: [{ kind: 'blocked', text: 'fn-1-lamp.1 is blocked: No wire.' }],
        next: expect.stringContaining('specrill unblock fn-1-lamp.1') as string,
      },
    ],
  });
});

test('a spec too large to read is in the inbox, and is not released', () => {
  const repo = Repo.of(LAMP).write(SPEC, `- Why? ${anchor('a1', 'open')}\n`.repeat(120_000));
  expect(repo.must('inbox')).toMatchObject({ items: [{ kind: 'unreadable', id: SPEC }] });
  expect(repo.must('next')).toMatchObject({ task: null, waiting: [{ kind: 'unreadable' }] });
});
