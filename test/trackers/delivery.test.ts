import { expect, test } from 'vitest';
import { dispatch } from '../../core/dispatch';
import { GitHub } from '../support/github';
import { LAMP_TASKS, SIDECAR, SPEC } from '../support/lamp';
import type { Vendor } from './board';
import { GITHUB } from './github';
import { GITLAB } from './gitlab';
import { JIRA_CLOUD } from './jira';
import { LINEAR } from './linear';
import { envFor, LAMP, Mirror, ROOM } from './mirror';

/** Both tasks are done, the issue is in progress, and the branch is on the origin. */
async function finished(vendor: Vendor = GITHUB) {
  const mirror = await Mirror.linked(vendor, {}, ROOM + LAMP_TASKS);
  for (const task of ['fn-1.1', 'fn-1.2']) {
    await mirror.run('task.start', { task });
    await mirror.run('task.done', { task, summary: 'Done.' });
  }
  const { repo, board } = mirror;
  repo.commit('Build');
  const github = await GitHub.behind(repo);
  repo.git('push', '-q', 'origin', `main:${LAMP}`);
  const env = { ...process.env, ...github.env, ...envFor(board), FLOW_REVIEW_BACKEND: 'codex' };
  const caller = { cwd: repo.root, env, trusted: true, dryRun: false };
  const sync = (spec?: string) => dispatch('tracker.sync', { spec }, caller);
  await sync();
  expect(mirror.card.slot).toBe('in_progress');
  return {
    mirror,
    sync,
    close: () => dispatch('spec.close', { spec: LAMP }, caller),
    set: (fields: object) => repo.write(SIDECAR, JSON.stringify({ ...mirror.sidecar, ...fields })),
    open: () =>
      github.open({
        title: 'Lamp',
        body: '',
        headRefName: LAMP,
        baseRefName: 'main',
        isDraft: false,
      }),
  };
}

test.for([
  ['ship', 'verified'],
  ['not_required', 'done'],
] as const)('a merge closes the issue, and then a spec with %s: %s', async ([review, label]) => {
  const { mirror, sync, close, set, open } = await finished();
  set({ completion_review_status: review });
  Object.assign(open(), { state: 'MERGED', files: [SPEC, 'src/lamp.js'] });
  mirror.card.slot = 'done';
  expect(await sync()).toMatchObject({
    ok: true,
    message: expect.stringContaining('the spec can be closed') as string,
  });
  await close();
  expect((await mirror.run('inbox', {})).count).toBe(0);
  expect([(await sync()).ok, mirror.card.slot]).toEqual([true, 'done']);
  mirror.card.slot = 'in_review';
  await sync(LAMP);
  expect(mirror.card.slot).toBe('done');
  expect(JSON.stringify(mirror.board.writes.map(({ body }) => body))).toContain(`status:${label}`);
});

test('a spec that is closed on its branch is in review, and done after the merge', async () => {
  const { mirror, sync, close, set, open } = await finished(LINEAR);
  set({ completion_review_status: 'not_required' });
  Object.assign(open(), { state: 'MERGED', files: [SPEC, SIDECAR] });
  await close();
  expect(mirror.card.slot, 'a merged plan is no delivery').toBe('in_progress');
  const pr = open();
  expect([(await sync()).ok, mirror.card.slot]).toEqual([true, 'in_review']);
  // As in a workflow with no state for review.
  mirror.card.slot = 'in_progress';
  pr.state = 'MERGED';
  expect([(await sync()).ok, mirror.card.slot]).toEqual([true, 'done']);
});

test('a retired spec is not delivered, even after a merge', async () => {
  const { mirror, sync, set, open } = await finished(LINEAR);
  open().state = 'MERGED';
  const retired = { by: [], reason: 'moot' };
  set({ status: 'done', retired, completion_review_status: 'not_required' });
  expect((await sync()).message).toContain('It is retired');
  await mirror.sync('flow');
  expect(mirror.card.slot).toBe('in_progress');
  mirror.card.slot = 'cancelled';
  expect((await mirror.sync()).message).toBe(`${LAMP}: up to date.`);
});

test('a merge that gh cannot see closes the issue of a finished spec without a conflict', async () => {
  const { mirror } = await finished(GITLAB);
  mirror.card.slot = 'done';
  expect((await mirror.sync()).ok).toBe(true);
  expect((await mirror.run('spec.close', { spec: LAMP })).message).not.toContain('Conflict');
});

test.for([GITHUB, JIRA_CLOUD])(
  '$name: specWins writes over an edit at the first claim only',
  async (vendor) => {
    const config = { specWins: true, perEvent: { work: { firstClaim: 'push' } } };
    const mirror = await Mirror.linked(vendor, config, ROOM + LAMP_TASKS);
    const [{ spec }, { body }] = [mirror, mirror.card];
    mirror.editIssue('needs light', 'needs shade');
    expect((await mirror.run('task.start', { task: 'fn-1.1' })).message).toMatch(
      /pushed the text over the edits in .*, moved/,
    );
    expect([mirror.spec, mirror.card.body]).toEqual([spec, body]);
    expect((await mirror.sync()).specs[0]?.actions).toEqual([]);
    mirror.editIssue('needs light', 'needs shade');
    await mirror.run('task.start', { task: 'fn-1.2' });
    expect(mirror.card.body).toContain('shade');
  },
);

test.for([
  [true, 'light'],
  ['true', 'shade'],
] as const)(
  'with specWins %j, the issue of a new pull request says %s',
  async ([specWins, word]) => {
    const mirror = await Mirror.linked(GITHUB, { specWins }, ROOM + LAMP_TASKS);
    const { repo } = mirror;
    repo.write('.flow/.gitignore', 'tmp/\n').commit('Specify');
    const github = await GitHub.behind(repo);
    repo.git('switch', '-qc', LAMP);
    repo.write('src/lamp.js', '').commit('Build');
    mirror.editIssue('needs light', 'needs shade');
    const created = await repo.start(['pr', 'create', LAMP], {
      ...github.env,
      ...envFor(mirror.board),
    });
    expect([created.code, mirror.card.slot], created.stderr).toEqual([0, 'in_review']);
    expect(mirror.card.body).toContain(`needs ${word}`);
  },
);

test('the status moves even if specWins cannot write', async () => {
  const config = { specWins: true, perEvent: { work: { firstClaim: 'push' } } };
  const mirror = await Mirror.linked(GITHUB, config, ROOM + LAMP_TASKS);
  mirror.editIssue('needs light', 'needs shade');
  mirror.board.failOnce({ status: 422, body: { message: 'Locked' } }, 'write');
  expect((await mirror.run('task.start', { task: 'fn-1.1' })).message).toContain('not replaced');
  expect(mirror.card.slot).toBe('in_progress');
});
