import { expect, test } from 'vitest';
import { Board, type Vendor } from './board';

const BODY = '# Lamp\n\n## Criteria\n- **R1:** It glows _softly_. "日本語" \\ ✓  \n- snake_case\n';
const DRAFT = { spec: `fn-1-${'long-name-'.repeat(6)}lamp`, title: 'Lamp "one"', body: BODY };

/** What the engine relies on, of every adapter. */
export function trackerContract(vendor: Vendor): void {
  async function start(count = 1) {
    const board = await Board.start(vendor);
    for (let each = 0; each < count; each++) board.add();
    const tracker = board.connect();
    const get = (number = 1) => tracker.get(vendor.identifier(number));
    return { board, tracker, get };
  }

  test('an issue is created, found again and read back as the tracker rewrote it', async () => {
    const { board, tracker, get } = await start();
    expect(await tracker.verify()).not.toBe('');
    expect(await tracker.find(DRAFT)).toBeUndefined();
    const issue = await tracker.create(DRAFT);
    expect(board.card(2).body).not.toBe(BODY);
    expect(issue).toMatchObject({
      identifier: vendor.identifier(2),
      title: DRAFT.title,
      body: vendor.rewrite(BODY),
    });
    expect(await get(2)).toEqual(issue);
    board.card(2).slot = 'done';
    expect((await tracker.find(DRAFT))?.id).toBe(issue.id);
    expect(await tracker.find({ ...DRAFT, spec: `${DRAFT.spec}s` })).toBeUndefined();
    expect(await tracker.setBody(issue, `${BODY}- More  \n`)).toBe(board.card(2).body);
    expect(board.card(2).body).toContain('More');
  });

  test('each slot is written and read, and other labels stay', async () => {
    const { board, tracker, get } = await start();
    board.card(1).labels = ['bug'];
    for (const slot of ['in_progress', 'in_review', 'done', 'todo'] as const) {
      await tracker.setSlot(await get(), slot, false);
      expect([board.card(1).slot, (await get()).slot]).toEqual([slot, slot]);
    }
    expect((await get()).labels).toContain('bug');
    board.card(1).slot = 'cancelled';
    expect((await get()).slot).toBe('cancelled');
  });

  test('comments and the ready issues are read over several pages', async () => {
    const { board, tracker, get } = await start(130);
    const texts = Array.from({ length: 230 }, (_, index) => `Comment ${index}`);
    for (const text of texts) board.say(board.card(1), text);
    await tracker.comment(await get(), 'Ours');
    const comments = await tracker.comments(await get());
    expect(comments.map(({ body }) => body)).toEqual([...texts, 'Ours']);
    expect(comments[0]?.author).toBe('reviewer');
    expect(Date.parse(comments[0]?.createdAt ?? '')).toBe(Date.parse('2026-01-01T00:00:01Z'));
    for (const card of board.cards.slice(10)) card.ready = true;
    expect(new Set((await tracker.listOpenIssues(' rEADY '))?.map(({ id }) => id)).size).toBe(120);
    expect(await tracker.listOpenIssues('Ready" OR "a\\')).toBeUndefined();
  });

  test('a list past its last page is refused', async () => {
    const { board, tracker, get } = await start();
    for (let each = 0; each < 2050; each++) board.say(board.card(1), 'Again');
    await expect(tracker.comments(await get())).rejects.toMatchObject({ kind: 'truncated' });
  });

  test('a relation has its direction, and only the named one is removed', async () => {
    const { board, tracker, get } = await start(3);
    const [one, two, three] = await Promise.all([get(1), get(2), get(3)]);
    board.card(1).blockedBy = [3];
    await tracker.block(one, two);
    expect(board.card(1).blockedBy).toEqual([3, 2]);
    expect(await tracker.blockers(one)).toEqual([three.id, two.id]);
    expect(await tracker.blockers(two)).toEqual([]);
    await tracker.unblock(one, two.id);
    expect(board.card(1).blockedBy).toEqual([3]);
  });

  test('a pull request is linked once', async () => {
    const { board, tracker, get } = await start();
    const url = 'https://example.test/shop/pull/7';
    expect(await tracker.linkPr(await get(), url)).toBe(true);
    const writes = board.writes.length;
    expect(await tracker.linkPr(await get(), url)).toBe(false);
    expect(board.writes).toHaveLength(writes);
    expect(JSON.stringify(board.card(1))).toContain(url);
  });

  test('a read is repeated after a dropped connection, and after the wait of a rate limit', async () => {
    const { board, get } = await start();
    board.failOnce('drop');
    expect((await get()).title).toBe('An issue');
    const said: string[] = [];
    board.failOnce(1);
    await board.connect({ progress: (text) => said.push(text) }).get(vendor.identifier(1));
    expect(said).toEqual([expect.stringMatching(/rate limit was exceeded\. Waiting [12] second/)]);
    board.failOnce(600);
    await expect(get()).rejects.toThrow(/Try again in (59\d|60\d) seconds/);
  });

  test('a create whose reply is lost is not repeated, and can be found', async () => {
    const { board, tracker } = await start(0);
    board.fault = ({ body }) => (JSON.stringify(body ?? '').includes('glows') ? 'lose' : undefined);
    await expect(tracker.create(DRAFT)).rejects.toMatchObject({ kind: 'unreachable' });
    board.fault = () => undefined;
    expect(board.cards).toHaveLength(1);
    expect((await tracker.find(DRAFT))?.identifier).toBe(vendor.identifier(1));
  });

  test('a deleted issue, an expired token and a redirect each say what they are', async () => {
    const { board, get } = await start();
    board.card(1).deleted = true;
    await expect(get()).rejects.toMatchObject({ kind: 'not-found' });
    const other = await Board.start(vendor);
    board.failOnce({ status: 307, headers: { location: `${other.url}/` } });
    await expect(get()).rejects.toThrow('did not follow the redirect');
    expect(other.requests).toEqual([]);
    board.token = 'renewed';
    await expect(get()).rejects.toMatchObject({ kind: 'auth' });
  });
}
