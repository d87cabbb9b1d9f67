import { expect, test } from 'vitest';
import { openSession } from '../../core/session/session';
import { notifyTracker } from '../../core/trackers/sync/notify';
import { SIDECAR } from '../support/lamp';
import { LINEAR } from './linear';
import { envFor, LAMP, Mirror } from './mirror';

async function linkedWith(fields: object): Promise<Mirror> {
  const mirror = await Mirror.linked(LINEAR);
  mirror.repo.write(SIDECAR, JSON.stringify({ ...mirror.sidecar, ...fields }));
  return mirror;
}

test.for([
  ['not_required', 'done'],
  ['waived', 'in_review'],
])(
  'with a reviewer and a completion review that is %s, a merge makes the issue %s',
  async ([status, slot]) => {
    const { repo, board, card } = await linkedWith({
      status: 'done',
      completion_review_status: status,
    });
    const env = { ...process.env, ...envFor(board), FLOW_REVIEW_BACKEND: 'codex' };
    await notifyTracker(openSession({ cwd: repo.root, env, trusted: true }), {
      name: 'land.merged',
      id: LAMP,
      text: 'Merged.',
      pr: { url: 'https://github.com/o/r/pull/1', state: 'merged' },
    });
    expect(card.slot).toBe(slot);
  },
);

test.for([{ status: 'done', retired: { reason: 'moot', by: [] } }, { status: 'on_hold' }])(
  'a spec with %j leaves a cancelled issue alone, and is no conflict',
  async (fields) => {
    const mirror = await linkedWith(fields);
    mirror.card.slot = 'cancelled';
    expect([(await mirror.sync()).ok, mirror.card.slot]).toEqual([true, 'cancelled']);
    expect(mirror.sidecar).toMatchObject(fields);
  },
);

test('a pull that changes the text makes the plan review stale', async () => {
  const mirror = await linkedWith({ plan_review_status: 'ship' });
  await mirror.sync();
  expect(mirror.sidecar).toMatchObject({ plan_review_status: 'ship' });
  mirror.editIssue('needs light.', 'needs warm light.');
  await mirror.sync();
  expect(mirror.sidecar).toMatchObject({ plan_review_status: 'stale' });
});
