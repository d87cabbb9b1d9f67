import { describe, expect, test } from 'vitest';
import { dispatch } from '../../core/dispatch';
import type { Input } from '../../core/operations/contracts';
import { anchor, LAMP_TASKS } from '../support/lamp';
import { Repo } from '../support/repo';

const repo = Repo.of(
  `
    === specs/fn-1-lamp.md
    # Lamp
    ## Acceptance Criteria
    - **R1:** Lamp turns on.
    - **R2:** Lamp dims.
    - **R12:** A timer switches it off.
    - The cord is long.
    ## Decision Context
    We chose brass, since plastic melts.

    - No battery: it would leak.
    ## Open Questions
    - Which bulb? ${anchor('a1', 'answered')}
      **Answer:** A halogen one.
    - Which shade? ${anchor('a2', 'open')}${LAMP_TASKS}
    === specs/fn-12-fan.md
    # Fan
    It stands beside fn-1, and has a timer in a brass case.
    ## Acceptance Criteria
    - **R1:** Der Lu\u0308fter dreht sich.
    - **R2:** 风扇可以定时关闭。
    - **R3:** It is written in C++.
    === specs/fn-12-fan.json
    { "id": "fn-12-fan", "title": "Fan", "status": "open", "tracker": { "id": "x", "identifier": "WOR-17" } }
    === specs/fn-3-kitchen-2-go.md
    # Kitchen timer`,
)
  .write('.flow/criteria.md', '- **G1:** Nothing hums.\n')
  .write('.flow/memory/bug/ui/flicker.md', '---\ntitle: Flicker\n---\n\nFirst.\nA loose wire.\n')
  .write('.flow/memory/pitfalls.md', 'Fuses blow.\n---\nSolder cracks.\n')
  .write('.Knowledge/topics/power.md', '# Mains supply\n\nIt has 230 volts.\n')
  .write(
    '.Knowledge/manifest-routing.json',
    '{"topicPaths": {"power": ".Knowledge/topics/power.md"}}',
  );

const ask = (text: string, more: Partial<Input<'search'>> = {}, { root } = repo) =>
  dispatch('search', { text, ...more }, { cwd: root, env: process.env, trusted: true });
const found = async (...args: Parameters<typeof ask>) =>
  (await ask(...args)).results.map(({ kind, id }) => `${kind} ${id}`);

describe('an id in any spelling comes first', () => {
  test.each([
    ['spec fn-1-lamp', ['fn-1', 'FN 1', 'fn1', 'fn_1', 'fn-01', 'ｆｎ－１', 'fn–1', 'fn-1-lamp']],
    ['spec fn-1-lamp', ['fn-1-former-title', '.flow/specs/fn-1-lamp.md']],
    ['task fn-1-lamp.2', ['fn-1.2', 'FN 1.2', 'fn_1_2', 'fn-1-lamp.2', 'tasks/fn-1-lamp.2.md']],
    ['criterion fn-1-lamp R2', ['fn-1 R2', 'fn-1:r2', 'fn_1_r2', 'fn-1.2, R2', 'fn-1-lamp (R2)']],
    ['criterion fn-1-lamp R2', ['fn_1_r2_dims']],
    ['spec fn-12-fan', ['fn-12', 'WOR-17', 'wor 17', 'wor17']],
    ['criterion fn-12-fan R1', ['WOR-17 R1']],
    ['spec fn-3-kitchen-2-go', ['fn-3-kitchen-2-go']],
    ['criterion G1', ['g1']],
  ])('%s: %j', async (first, spellings) => {
    for (const text of spellings) expect((await found(text))[0], text).toBe(first);
  });

  test('then what belongs to it, and last what mentions it', async () => {
    expect(await found('fn-1 R1')).toEqual([
      'criterion fn-1-lamp R1',
      'spec fn-1-lamp',
      'task fn-1-lamp.1',
    ]);
    expect((await found('fn-1')).at(-1)).toBe('spec fn-12-fan');
    expect(await found('fn-99')).toEqual([]);
  });
});

test('a title beats a criterion, which beats a mention, and nothing is listed twice', async () => {
  expect(await found('timer')).toEqual([
    'spec fn-3-kitchen-2-go',
    'criterion fn-1-lamp R12',
    'spec fn-12-fan',
  ]);
});

test.each([
  ['why brass plastic', 'decision', 'fn-1-lamp', 'We chose brass'],
  ['batteries', 'decision', 'fn-1-lamp', 'No battery'],
  ['halogen', 'answer', 'fn-1-lamp', 'Which bulb?'],
  ['shade', 'question', 'fn-1-lamp', 'Which shade?'],
  ['cord', 'criterion', 'fn-1-lamp', 'The cord'],
  ['DIMMER', 'task', 'fn-1-lamp.2', 'Fit the dimmer'],
  ['fn-12 brass', 'spec', 'fn-12-fan', 'brass case'],
  ['loose wire', 'memory', 'bug/ui/flicker', 'A loose wire.'],
  ['solder', 'memory', 'legacy/pitfalls#2', 'Solder cracks.'],
  ['volts', 'topic', 'power', '230 volts'],
  ['LÜFTER', 'criterion', 'fn-12-fan R1', 'dreht sich'],
  ['定时', 'criterion', 'fn-12-fan R2', '定时'],
  ['++', 'criterion', 'fn-12-fan R3', 'C++'],
])('"%s" finds the %s %s, on its line', async (text, kind, id, line) => {
  const [first] = (await ask(text)).results;
  expect(first).toMatchObject({ kind, id });
  expect(repo.read(first?.file ?? '').split('\n')[(first?.line ?? 0) - 1]).toContain(line);
  expect(`${first?.text} ${first?.snippet}`).toContain(line);
});

test('CRLF and a byte order mark change nothing', async () => {
  const other = new Repo();
  for (const [file, text] of Object.entries(repo.files()))
    other.write(file, file.endsWith('.md') ? `\ufeff${text.replaceAll('\n', '\r\n')}` : text);
  for (const text of ['fn-1', 'brass', 'loose wire', 'solder', 'volts'])
    expect(await ask(text, {}, other)).toEqual(await ask(text));
});

test('where nothing has every word, it says so and lists what has half', async () => {
  expect(await ask('halogen zebra')).toMatchObject({
    partial: true,
    results: [{ kind: 'answer' }],
  });
  expect(await ask('halogen zebra yak')).toEqual({ partial: false, results: [], total: 0 });
});

test('the command joins its words, filters and limits', () => {
  expect(repo.run(['search', 'FN', '1', '--kind', 'task', '--limit', '1'])).toMatchObject({
    code: 0,
    stdout: [
      'task fn-1-lamp.1',
      '  Wire the switch',
      '  .flow/tasks/fn-1-lamp.1.md:4',
      'Showing 1 of 2. Add a word, or use --kind or --limit.\n',
    ].join('\n'),
  });
  expect(repo.run(['search', ' ']).code).toBe(2);
});
