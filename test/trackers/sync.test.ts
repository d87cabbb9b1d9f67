import { describe, expect, test } from 'vitest';
import { sha256 } from '../../core/base/digest';
import { relationKey } from '../../core/dialects/flow/tracker-link';
import { SPEC } from '../support/lamp';
import { GITHUB } from './github';
import { GITLAB } from './gitlab';
import { JIRA_CLOUD } from './jira';
import { LINEAR } from './linear';
import { LAMP, Mirror, VENDORS } from './mirror';

describe.for(VENDORS)('$name', (vendor) => {
  test('edits of both sides meet, and then nothing is written', async () => {
    const mirror = await Mirror.linked(vendor);
    const { repo, board, card } = mirror;
    expect(mirror.sidecar.tracker).toMatchObject({
      identifier: vendor.identifier(1),
      linkState: 'linked',
      baseHashFlow: sha256(mirror.spec),
      baseHashTracker: sha256(card.body),
    });
    mirror.editIssue('needs light.', 'needs warm light.');
    card.body += '\n* [ ] Lamp sings. [R3]';
    repo.edit(SPEC, 'turns on.', 'turns on at dusk.');
    board.say(card, 'Mind the <b>fuse</b>.\n## R9');
    const before = mirror.state;
    const dry = await mirror.run('tracker.sync', {}, true);
    expect(mirror.state).toEqual(before);

    const { ok, specs } = await mirror.sync();
    expect([ok, specs[0]?.actions.length]).toEqual([true, 3]);
    expect(dry.specs).toEqual(specs);
    expect(mirror.spec).toMatch(
      /needs warm light\.\n\n## Acc.*\n- \*\*R1:\*\* Lamp turns on at dusk\. \[user\]\n.*\n- Proposed: \*\*R3:\*\* Lamp sings\.\n\n## Sync Log\n\n- .*reviewer.*Mind the \\<b\\>fuse.* ## R9\n$/,
    );
    expect(card.body).toMatch(/warm[^]*at dusk[^]*Proposed/);
    expect(card.body).not.toContain('Sync Log');
    const settled = mirror.state;
    expect((await mirror.sync()).message).toBe(`${LAMP}: up to date.`);
    expect(mirror.state).toEqual(settled);
  });

  test('a create whose reply was lost makes one issue', async () => {
    const mirror = await Mirror.of(vendor, { transport: { maxRetries: 0 } });
    mirror.board.fault = ({ body }) =>
      JSON.stringify(body ?? '').includes('needs light') ? 'lose' : undefined;
    expect((await mirror.sync()).specs[0]?.failure?.code).toBe('tracker-unreachable');
    mirror.board.fault = () => undefined;
    const { spec } = mirror;
    expect((await mirror.sync()).ok).toBe(true);
    expect([mirror.board.cards.length, mirror.spec]).toEqual([1, spec]);
  });

  test("a dependency becomes a relation, stays when it is done, and takes no one else's with it", async () => {
    const mirror = await Mirror.linked(vendor);
    const { card } = mirror;
    await mirror.run('spec.add-dep', { spec: LAMP, on: 'fn-2' });
    expect((await mirror.sync()).message).toContain('It depends on fn-2-plug, which has no issue.');
    for (const spec of ['fn-2', 'fn-3']) await mirror.run('tracker.push', { spec });
    await mirror.run('spec.add-dep', { spec: LAMP, on: 'fn-3' });
    card.blockedBy = [3];
    mirror.board.failOnce('lose', 'write');
    await mirror.sync();
    expect(card.blockedBy).toEqual([3, 2]);
    expect(mirror.sidecar.tracker.depRelations).toEqual([
      expect.objectContaining({ dep_spec: 'fn-2-plug', type: 'blocks', source: 'flow' }),
    ]);
    expect(card.body.includes('<!-- flow:deps -->')).toBe(vendor === GITLAB);

    await mirror.run('spec.close', { spec: 'fn-2' });
    await mirror.sync();
    expect(card.blockedBy).toEqual([3, 2]);
    for (const on of ['fn-2', 'fn-3']) await mirror.run('spec.rm-dep', { spec: LAMP, on });
    await mirror.sync();
    expect([card.blockedBy, mirror.sidecar.tracker.depRelations]).toEqual([[3], []]);
    expect(card.body).not.toContain('flow:deps');
  });

  test('a question is posted once, and its answer is filed under it', async () => {
    const mirror = await Mirror.linked(vendor);
    const { board, card } = mirror;
    const { id } = await mirror.run('question.ask', { spec: LAMP, text: 'Which bulb?' });
    await mirror.sync();
    expect(card.comments.map(({ body }) => body)).toEqual([expect.stringContaining('Which bulb?')]);
    board.say(card, `flow-next:answer id=${id} The small one.`);
    await mirror.sync();
    expect(mirror.spec).toMatch(/status=answered -->\n\n {2}\*\*Answer:\*\* The small one\.\n$/);
    const settled = mirror.state;
    await mirror.sync();
    expect(mirror.state).toEqual(settled);

    mirror.repo.edit(SPEC, 'status=answered', 'status=open');
    await mirror.sync();
    expect([mirror.spec.includes('status=open'), card.comments.length]).toEqual([true, 3]);
  });

  test('the ready state comes from the tracker, and never goes to it', async () => {
    const mirror = await Mirror.linked(vendor, { readyState: ' ready ' });
    const readyAfterSync = async () => (await mirror.sync()).ok && mirror.sidecar.ready;
    await mirror.run('spec.ready', { spec: LAMP, ready: true });
    expect([await readyAfterSync(), mirror.card.ready]).toEqual([false, false]);
    mirror.card.ready = true;
    expect(await readyAfterSync()).toBe(true);
    [mirror.card.ready, mirror.board.hasReadyLane] = [false, false];
    expect((await mirror.sync()).message).toContain('so the ready flag stays');
    expect(mirror.sidecar.ready).toBe(true);
  });
});

describe('a conflict', () => {
  async function conflicted(config: object = {}) {
    const mirror = await Mirror.linked(LINEAR, config);
    mirror.editIssue('needs light', 'needs shade');
    mirror.repo.edit(SPEC, 'needs light', 'needs a lamp').edit(SPEC, 'dims', 'dims slowly');
    return mirror;
  }

  test('writes neither side, and waits in the inbox with the other side to compare', async () => {
    const mirror = await conflicted();
    mirror.board.say(mirror.card, 'A comment');
    const before = mirror.state;
    const { code, stdout } = await mirror.cli('tracker', 'sync');
    expect([code, mirror.state]).toEqual([1, before]);
    expect(stdout).toContain('Conflict: The section "Goal" was rewritten on both sides.');
    expect((await mirror.run('inbox', {})).items).toMatchObject([{ kind: 'sync', spec: LAMP }]);
    const [link] = (await mirror.run('tracker.status', {})).links;
    expect(link?.state).toBe('conflict');
    expect(mirror.repo.read(link?.trackerSide ?? '')).toMatch(/needs shade[^]*dims slowly/);
    expect((await mirror.run('tracker.push', {})).specs[0]?.failure?.code).toBe('tracker-ahead');
    expect(mirror.state).toEqual(before);
  });

  test.for([
    ['flow', 'a lamp', 'shade'],
    ['tracker', 'shade', 'a lamp'],
  ] as const)(
    'settled for the %s keeps the loser in the Sync Log',
    async ([side, winner, loser]) => {
      const [asked, configured] = [
        await conflicted(),
        await conflicted({ conflictTiebreak: `${side}-wins` }),
      ];
      await asked.sync();
      await asked.sync(side);
      await configured.sync();
      for (const mirror of [asked, configured]) {
        expect(mirror.spec).toMatch(
          new RegExp(`needs ${winner}[^]*Sync Log[^]*Set aside.*needs ${loser}`),
        );
        expect(mirror.card.body).toMatch(new RegExp(`needs ${winner}[^]*dims slowly`));
        expect((await mirror.run('inbox', {})).count).toBe(0);
      }
    },
  );

  test("is not an agent's to settle", async () => {
    const { repo } = await conflicted();
    const { stderr } = repo.run(['tracker', 'sync', '--keep', 'flow'], {
      env: { FLOW_AUTONOMOUS: '1' },
    });
    expect(stderr).toContain('Only a person can do this');
  });

  test('is raised by an issue that was closed, which closes no spec', async () => {
    const mirror = await Mirror.linked(GITHUB);
    mirror.card.slot = 'done';
    expect((await mirror.sync()).message).toContain('its issue is done, and the spec is open');
    expect((await mirror.sync('tracker')).ok).toBe(true);
    expect((await mirror.sync()).ok).toBe(true);
    expect([mirror.sidecar.status, mirror.card.slot]).toEqual(['open', 'done']);
  });

  test('is raised by a relation of ours that a person removed, which is not made again unasked', async () => {
    const mirror = await Mirror.linked(JIRA_CLOUD);
    await mirror.run('tracker.push', { spec: 'fn-2' });
    await mirror.run('spec.add-dep', { spec: LAMP, on: 'fn-2' });
    await mirror.sync();
    mirror.card.blockedBy = [];
    expect([(await mirror.sync()).ok, mirror.card.blockedBy]).toEqual([false, []]);
    expect([(await mirror.sync('flow')).ok, mirror.card.blockedBy]).toEqual([true, [2]]);
    expect(relationKey('A', 'B')).toBe('76fe3925c7167317');
  });
});

test('without native relations, the blockers are a fenced block that no pull brings in', async () => {
  const mirror = await Mirror.linked(GITHUB);
  mirror.board.hasRelations = false;
  await mirror.run('tracker.push', { spec: 'fn-2' });
  await mirror.run('spec.add-dep', { spec: LAMP, on: 'fn-2' });
  await mirror.sync();
  mirror.editIssue('needs light', 'needs more light');
  mirror.repo.edit(SPEC, 'dims', 'dims slowly');
  await mirror.sync();
  expect(mirror.card.body).toMatch(
    /slowly\. \[R2\]\s+<!-- flow:deps -->\s+\*\*Blocked by:\*\* #2\s+<!-- \/flow:deps -->$/,
  );
  expect(mirror.spec).toMatch(/more light[^]*slowly\.\n$/);
  mirror.card.body += '\n<!-- flow:deps -->';
  expect((await mirror.sync()).specs[0]?.failure?.code).toBe('tracker-markers');
});

test('an edit that arrives during a sync is merged, and not overwritten', async () => {
  const mirror = await Mirror.linked(GITHUB);
  mirror.repo.edit(SPEC, 'dims', 'dims slowly');
  mirror.board.fault = ({ url }) => {
    if (url.pathname.endsWith('/comments') && !mirror.card.body.includes('shade'))
      mirror.editIssue('needs light', 'needs shade');
    return undefined;
  };
  expect((await mirror.sync()).ok).toBe(true);
  for (const text of [mirror.spec, mirror.card.body]) expect(text).toMatch(/shade[^]*slowly/);
});

test('an issue becomes a spec under its key, and a linked spec keeps its name', async () => {
  const mirror = await Mirror.of(LINEAR);
  const { board, repo } = mirror;
  board.add({
    title: 'Night mode',
    body: 'It is too bright.\n\n## Acceptance Criteria\n\n* **R1:** It is dark.',
  });
  board.add({ body: '## Notes\n\nFrom the board.' });
  expect((await mirror.cli('tracker', 'pull', 'wor-1')).stdout).toContain(
    'wor-1-night-mode: created the spec',
  );
  expect(repo.read('.flow/specs/wor-1-night-mode.md')).toMatch(
    /^# Night mode\n+It is too bright[^]*- Proposed: \*\*R1/,
  );
  expect((await mirror.cli('tracker', 'link', 'fn-1', 'WOR-1')).stdout).toContain(
    'is already linked to wor-1-night-mode',
  );
  await mirror.cli('tracker', 'link', 'fn-1', 'WOR-2');
  expect(repo.must('show', 'wor-2')).toMatchObject({ id: LAMP });
  for (const text of [mirror.spec, board.card(2).body])
    expect(text).toMatch(/(?=[^]*From the board)[^]*Lamp dims/);
  expect(mirror.spec).toMatch(/^# Lamp\n/);
});

test('with tracker ids, a new spec is named after its new issue', async () => {
  const mirror = await Mirror.of(GITHUB, {
    specIds: 'tracker',
    perEvent: { capture: 'reconcile' },
  });
  expect((await mirror.run('spec.create', { title: 'Timer' })).id).toBe('gh-1-timer');
  expect([mirror.board.cards.length, mirror.card.slot]).toEqual([1, 'backlog']);
  expect(mirror.card.body).toContain('# gh-1-timer Timer');
  mirror.board.fault = () => 'drop';
  expect((await mirror.run('spec.create', { title: 'Fan' })).message).toMatch(
    /^Created fn-4-fan\.\nTracker: could not create an issue/,
  );
});

test('a deleted issue, a rate limit and an expired token each say what to do', async () => {
  const mirror = await Mirror.linked(GITLAB);
  await mirror.run('tracker.push', { spec: 'fn-2' });
  mirror.card.deleted = true;
  expect((await mirror.run('tracker.sync', {})).message).toMatch(
    /#1 was deleted.*tracker link fn-1-lamp.*\nfn-2-plug: up to date/,
  );
  expect((await mirror.cli('tracker', 'status')).stdout).toMatch(/#1 {2}failed\n.*deleted/);
  expect((await mirror.run('tracker.link', { spec: LAMP })).message).toMatch(/created .*#3/);
  mirror.board.fault = () => 600;
  expect((await mirror.run('tracker.sync', {})).message).toMatch(
    /Try again in \d+ seconds\.\n1 more were not tried/,
  );
  mirror.board.fault = () => undefined;
  mirror.board.token = 'renewed';
  expect((await mirror.sync()).message).toContain('may have expired');
});

test('a link is behind after an edit, and stale after a while', async () => {
  const stateOf = async (mirror: Mirror) =>
    (await mirror.run('tracker.status', {})).links[0]?.state;
  const mirror = await Mirror.linked(GITHUB);
  expect(await stateOf(mirror)).toBe('synced');
  mirror.repo.edit(SPEC, 'dims', 'dims slowly');
  expect(await stateOf(mirror)).toBe('changed');
  expect(await stateOf(await Mirror.linked(GITHUB, { staleAfterHours: 0 }))).toBe('stale');
});
