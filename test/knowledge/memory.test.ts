import { expect, test } from 'vitest';
import { dispatch } from '../../core/dispatch';
import { LAMP } from '../support/lamp';
import { Repo } from '../support/repo';

const callerIn = ({ root }: Repo) => ({ cwd: root, env: {}, trusted: true });
const BUG = { track: 'bug', category: 'ui' } as const;

test('init makes a folder for each category, once, and names the flat files', () => {
  const repo = Repo.of(LAMP).write('.flow/memory/README.md', 'Ours.\n');
  expect(repo.must('memory', 'init').created).toHaveLength(14);
  expect(repo.has('.flow/memory/knowledge/decisions/.gitkeep')).toBe(true);
  expect(repo.read('.flow/memory/README.md')).toBe('Ours.\n');
  repo.write('.flow/memory/pitfalls.md', 'Bulbs get hot.\n');
  expect(repo.must('memory', 'init')).toMatchObject({
    created: [],
    legacy: ['pitfalls.md'],
    hint: expect.stringContaining('migrate') as string,
  });
});

test('list and search name an entry that cannot be read, and show the others', () => {
  const file = '.flow/memory/bug/ui/hum-2026-03-01.md';
  const repo = Repo.of(LAMP)
    .write(file, Buffer.from('\ufeffThe lamp hums.\n', 'utf16le'))
    .write('.flow/memory/bug/ui/glare-2026-03-02.md', 'The lamp glares.\n');
  const warning = `${file} is not saved as UTF-8, so it is left out.`;
  expect(repo.must('memory', 'list')).toMatchObject({ count: 1, warnings: [warning] });
  for (const words of [['list'], ['search', 'lamp']]) {
    const { stdout } = repo.run(['memory', ...words]);
    expect(stdout).toContain('glare-2026-03-02');
    expect(stdout).toContain(warning);
  }
});

test('add takes the older --type, and needs a title', () => {
  const repo = Repo.of(LAMP);
  const added = repo.must(
    'memory',
    'add',
    '--type',
    'pitfall',
    'Bulbs get hot',
    '--no-overlap-check',
  );
  expect(added.entry_id).toMatch(/^bug\/build-errors\/bulbs-get-hot-/);
  expect(added.warnings).toEqual([expect.stringContaining('deprecated')]);
  expect(repo.run(['memory', 'add', '--track', 'bug', '--category', 'ui']).code).toBe(2);
});

test('add reports what it repeats, and changes an entry only when told to', async () => {
  const repo = Repo.of(LAMP);
  const add = (input: object) => dispatch('memory.add', { ...BUG, ...input }, callerIn(repo));
  const first = await add({ title: 'Dimmer flickers', tags: ['pwm'], module: 'src/dim.ts' });
  expect(first).toMatchObject({ overlap_level: 'low', matches: [], related_to: [], warnings: [] });
  const before = repo.read(first.path);

  const near = await add({ title: 'Fan hums', tags: ['PWM'] });
  expect(near).toMatchObject({ overlap_level: 'moderate', related_to: [first.entry_id] });
  expect(repo.read(near.path)).toContain(`related_to: [${first.entry_id}]`);

  const same = { title: 'The dimmer flickers again', tags: ['pwm', 'led'], module: 'src/dim.ts' };
  const repeat = await add(same);
  expect(repeat).toMatchObject({ action: 'created', overlap_level: 'high', related_to: [] });
  expect(repeat.matches[0]).toMatchObject({ id: first.entry_id, score: 4 });
  expect(await add({ ...same, overlapCheck: false })).toMatchObject({ overlap_level: 'low' });
  expect(repo.read(first.path)).toBe(before);

  expect(await add({ ...same, update: first.entry_id, body: 'At 5%.' })).toMatchObject({
    action: 'updated',
    entry_id: first.entry_id,
  });
  expect(repo.read(first.path)).toMatch(
    /^---\ntitle: Dimmer flickers\n.*tags: \[pwm, led\].*last_updated: .*\n## Update [\d-]+\n\nAt 5%.\n$/s,
  );
  await expect(add({ ...same, update: 'none' })).rejects.toThrow('No memory entry');
  await expect(add({ ...same, category: 'data', update: first.entry_id })).rejects.toThrow(
    'is not an entry of bug/data',
  );
});

test('read, list and search reach the newest entry of a name and the notes of a flat file', async () => {
  const entry = (tags: string) => `---\ntitle: Glare\ntags: [${tags}]\nmodule: ${tags}.ts\n---\n`;
  const repo = Repo.of(LAMP)
    .write('.flow/memory/bug/ui/glare-2026-01-01.md', entry('shade'))
    .write('.flow/memory/bug/ui/glare-2026-02-01.md', `${entry('bulb')}First.\nThe glare hurts.\n`)
    .write(
      '.flow/memory/pitfalls.md',
      '# Pitfalls\r\n\r\nHot bulbs.\r\n---\r\n## B\r\nLoose wires.',
    );
  const caller = callerIn(repo);
  const read = (id: string) => dispatch('memory.read', { id }, caller);
  const search = async (query: string, filter = {}) =>
    (await dispatch('memory.search', { query, ...filter }, caller)).matches;

  expect(await read('glare')).toMatchObject({ entry_id: 'bug/ui/glare-2026-02-01', legacy: false });
  for (const id of ['pitfalls', 'legacy/pitfalls', 'legacy/pitfalls.md'])
    expect((await read(id)).body).toMatch(/Hot.*Loose/s);
  expect(await read('legacy/pitfalls#2')).toMatchObject({
    legacy: true,
    index: 2,
    title: 'Loose wires.',
    path: '.flow/memory/pitfalls.md',
  });
  await expect(read('legacy/pitfalls#3')).rejects.toThrow('No memory entry');
  expect((await dispatch('memory.list', {}, caller)).legacy).toMatchObject([
    { filename: 'pitfalls.md', entries: 2 },
  ]);
  expect(await search('wires')).toMatchObject([{ entry_id: 'legacy/pitfalls#2', track: 'legacy' }]);
  expect(await search('glare', { tags: ['bulb'] })).toMatchObject([
    { snippet: 'The glare hurts.' },
  ]);
  expect(await search('glare', { module: 'shade.ts' })).toMatchObject([{ tags: ['shade'] }]);
  expect(await search('glare', { limit: 1 })).toHaveLength(1);
});
