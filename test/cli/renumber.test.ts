import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { FROZEN_LAMP, INSERTION, LAMP, SIDECAR, SPEC, stateFile } from '../support/lamp';
import { Repo } from '../support/repo';

const FAN = `
    === specs/fn-1-fan.md
    # fn-1-fan Fan
    Unlike fn-1-lamp.1, fn-1 R1 needs a motor.`;

const MERGED = `${LAMP}${FAN}
    === specs/fn-1-lamp.md
    # fn-1-lamp Lamp
    See fn-1.2, fn-1-lamp-notes.md, fn-1-fan, fn-10 and https://example.com/fn-1-lamp.md.
    ## Acceptance Criteria
    - **R1:** Lamp turns on.
    - **R2:** Lamp dims.
    === specs/fn-1-lamp.json
    { "id": "fn-1-lamp", "branch_name": "fn-1-lamp", "impl_review_rounds": { "fn-1-lamp.1": 2 } }
    === specs/fn-1-lamp-notes.md
    # Notes
    === specs/fn-1-lamp-notes.json (absent)
    === specs/fn-2-room.md
    # Room
    Needs \`fn-1-lamp\` R1,
    and fn-1 R2.
    === specs/fn-2-room.json
    { "id": "fn-2-room", "depends_on_epics": ["fn-1-lamp", "fn-1-fan"] }
    === .flow/review-receipts/impl-fn-1-lamp.1.json
    { "type": "impl_review", "id": "fn-1-lamp.1", "verdict": "SHIP" }
    === src/lamp.js
    // fn-1-lamp R1`;

test('files, state, receipts and sure mentions follow, and the other mentions are listed', () => {
  const repo = Repo.of(MERGED).write(stateFile(1), '{ "status": "in_progress" }');
  repo.commit();
  expect(repo.rules().filter((rule) => rule === 'spec-number-shared')).toHaveLength(2);
  const before = repo.files();
  const { stdout } = repo.run(['spec', 'renumber', 'fn-1-lamp', '--dry-run']);
  expect(stdout).toContain('fn-1-lamp would become fn-3-lamp.');
  expect(stdout).toContain('.flow/specs/fn-2-room.md:3: fn-1');
  expect(repo.files()).toEqual(before);

  expect(repo.must('spec', 'renumber', 'fn-1-lamp')).toMatchObject({
    id: 'fn-3-lamp',
    branch_name: 'fn-1-lamp',
    mentions_left: [
      { file: '.flow/specs/fn-2-room.md', line: 3, text: 'fn-1' },
      { file: 'src/lamp.js', line: 1, text: 'fn-1-lamp' },
    ],
  });
  expect(Object.keys(repo.files()).filter((file) => file.includes('fn-1-lamp'))).toEqual([]);
  expect(repo.read('.flow/specs/fn-3-lamp.md')).toContain(
    '# fn-3-lamp Lamp\nSee fn-3.2, fn-3-lamp-notes.md, fn-1-fan, fn-10 and https://example.com/fn-1-lamp.md.',
  );
  expect(repo.read('.flow/specs/fn-1-fan.md')).toContain('Unlike fn-3-lamp.1, fn-1 R1 needs');
  expect(repo.read('.flow/specs/fn-2-room.md')).toContain('`fn-3-lamp` R1,\nand fn-1 R2.');
  expect(repo.read('.flow/review-receipts/impl-fn-3-lamp.1.json')).toContain('"fn-3-lamp.1"');
  expect(repo.read('src/lamp.js')).toBe(before['src/lamp.js']);
  expect(JSON.parse(repo.read('.flow/specs/fn-3-lamp.json'))).toMatchObject({
    branch_name: 'fn-1-lamp',
    former_ids: ['fn-1-lamp'],
    impl_review_rounds: { 'fn-3-lamp.1': 2 },
  });
  expect(repo.must('show', 'fn-2')).toMatchObject({ depends_on_epics: ['fn-3-lamp', 'fn-1-fan'] });
  expect(repo.must('show', 'fn-3.1')).toMatchObject({ status: 'in_progress' });
  expect(repo.must('show', 'fn-1')).toMatchObject({ id: 'fn-1-fan' });
  expect(repo.rules()).toEqual([]);
});

test('an id with no slug takes its dependents along, and no mention is guessed', () => {
  const repo = Repo.of(MERGED.replaceAll('fn-1-lamp', 'fn-1'));
  repo.write(
    '.flow/specs/fn-1.md',
    `\uFEFF${repo.read('.flow/specs/fn-1.md').replaceAll('\n', '\r\n')}`,
  );
  const room = repo.read('.flow/specs/fn-2-room.md');
  repo.must('spec', 'renumber', 'fn-1');
  expect(repo.read('.flow/specs/fn-3.md')).toMatch(/^\uFEFF# fn-3 Lamp\r\nSee fn-3\.2, /);
  expect(repo.read('.flow/specs/fn-2-room.md')).toBe(room);
  expect(repo.must('show', 'fn-2')).toMatchObject({ depends_on_epics: ['fn-3', 'fn-1-fan'] });
  expect(repo.must('show', 'fn-1')).toMatchObject({ id: 'fn-1-fan' });
});

test.for([
  ['renumber', 'fn-1'],
  ['set-title', 'fn-1', '--title', 'Light'],
])('%s keeps the freeze, and hides no renumbered criterion', (args) => {
  const repo = Repo.of(FROZEN_LAMP).edit(SPEC, ...INSERTION);
  repo.commit();
  const before = repo.rules();
  expect(before).toContain('rid-renumbered');
  const { id } = repo.must('spec', ...args);
  expect(repo.rules()).toEqual(before);
  repo.commit();
  expect(repo.rules()).toEqual(before);
  repo.must('spec', 'renumber', String(id));
  repo.commit();
  expect(repo.rules()).toEqual(before);
});

test('a live run and a tracker issue each refuse it', () => {
  const repo = Repo.of(LAMP + FAN);
  repo.commit();
  repo.must('run', 'open', 'fn-1-lamp.1');
  expect(repo.json('spec', 'renumber', 'fn-1-lamp')).toMatchObject({ code: 'run-live' });
  const linked = Repo.of(LAMP).write(
    SIDECAR,
    '{ "id": "fn-1-lamp", "tracker": { "identifier": "WOR-1" } }',
  );
  expect(linked.json('spec', 'renumber', 'fn-1')).toMatchObject({ code: 'spec-tracked' });
});

test('cached findings neither hide a shared number nor outlast it', async () => {
  const repo = Repo.of(LAMP);
  repo.commit();
  // Only a file that has settled is cached.
  const cached = async () => {
    while (!(repo.check(), repo.has('.git/specrill/cache/findings.json'))) await sleep(200);
  };
  await cached();
  repo
    .write('.flow/specs/fn-1-fan.md', '# Fan\n')
    .write('.flow/specs/fn-1-fan.json', '{ "id": "fn-1-fan" }');
  expect(repo.rules()).toEqual(['spec-number-shared', 'spec-number-shared']);
  repo.remove('.flow/specs/fn-1-fan.md', '.flow/specs/fn-1-fan.json');
  expect(repo.rules()).toEqual([]);
});
