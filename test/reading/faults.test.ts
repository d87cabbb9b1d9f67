import { expect, test } from 'vitest';
import { coverageOf } from '../../core/specs/coverage';
import type { SpecCoverage } from '../../core/operations/specs/coverage';
import { EditorClient } from '../support/editor-client';
import { expectFindings, openFixture } from '../support/findings';
import { parseFixture } from '../support/fixture';
import {
  anchor,
  depending,
  LAMP,
  LAMP_SPEC,
  LAMP_TASKS,
  marked,
  QUESTIONS,
  SIDECAR,
  SPEC,
  TASK_2,
} from '../support/lamp';
import { Repo } from '../support/repo';

// Inputs that other tools misread.

const lamp = (source: string) => openFixture(source).project.spec('fn-1-lamp');
const idsIn = (source: string) => lamp(source)?.criteria.all.map(({ id }) => id);
const coverage = (repo: Repo) => (repo.json('coverage') as { specs: SpecCoverage[] }).specs;
const FAN = `
    === specs/fn-2-fan.md
    ## Acceptance Criteria
    - **R1:** Fan spins.`;

test('every spelling of a criterion is read, wrapped lines included', () => {
  const source = `${LAMP_SPEC}
    - **R3 - Timer** switches off.
    - **R4 (battery):** Lasts a night
      at full brightness.
    - [ ] **R5:** x
    ^^^^^^^^^^ rid-style
    1. **R6:** x
    ^^^^^^^ rid-style
    - R7: x
    ^^^^ rid-style
    - **R-8:** x
    #   ^^^ rid-malformed`;
  expectFindings(source);
  expect(idsIn(source)).toEqual(['R1', 'R2', 'R3', 'R4', 'R5', 'R6', 'R7']);
  expect(lamp(source)?.criteria.byId.get('R4')?.text).toContain(
    'Lasts a night at full brightness.',
  );
});

test.for(['\u001b[32m', '\u200b', '\ufeff'])(
  'a criterion pasted after %j is read, and fixed',
  (unseen) => {
    const repo = Repo.of(`${LAMP_SPEC}\n    ${unseen}- **R3:** Lamp blinks.`);
    expect(repo.rules()).toEqual(['rid-style']);
    expect(repo.rules('--fix')).toEqual([]);
    expect(repo.read(SPEC)).toContain('dims.\n- **R3:** Lamp blinks.');
  },
);

test('an empty title gives way to the id', () => {
  expect(
    lamp(`${LAMP_SPEC}\n    === specs/fn-1-lamp.json\n    { "id": "fn-1-lamp", "title": "" }`)
      ?.title,
  ).toBe('fn-1-lamp');
});

test('more findings than a rule reports are all fixed', () => {
  const plain = Array.from({ length: 210 }, (_, index) => `\n    - R${index + 3}: On.`).join('');
  const { fixed, findings } = Repo.of(LAMP_SPEC + plain).check('--fix');
  expect([fixed.length, findings]).toEqual([210, []]);
});

test('a sample in a fence or a comment is no criterion', () => {
  expect(
    idsIn(`${LAMP_SPEC}

    \`\`\`
    - **R9:** Sample.
    \`\`\`
    <!--
    - **R9:** Sample.
    -->`),
  ).toEqual(['R1', 'R2']);
});

test('a heading in a fence does not end the section', () => {
  expect(idsIn(LAMP_SPEC.replace('- **R2', '```sh\n    ## warm up\n    ```\n    - **R2'))).toEqual([
    'R1',
    'R2',
  ]);
});

test('R2a is an id of its own; R2ab and R-2 are malformed', () => {
  const source = `${LAMP_SPEC}
    - **R2a:** Lamp dims by remote.${LAMP_TASKS}
    === tasks/fn-1-lamp.3.md
    ---
    satisfies: [R2a]
    ---
    === tasks/fn-1-lamp.4.md
    ---
    satisfies: [R2ab, R-2]
    #           ^^^^ satisfies-malformed
    #                 ^^^ satisfies-malformed
    ---`;
  expectFindings(source);
  const spec = lamp(source);
  expect(
    spec &&
      coverageOf(spec).map(({ criterion, tasks }) => [
        criterion.id,
        tasks.map(({ number }) => number),
      ]),
  ).toEqual([
    ['R1', [1]],
    ['R2', [2]],
    ['R2a', [3]],
  ]);
});

test('CRLF and a BOM change nothing, and fixes keep them', () => {
  const source = `${LAMP_SPEC}\n    - R4: Lamp blinks.${LAMP_TASKS.replace('[R2]', '[R2, r4]')}`;
  const windows = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  const clean = Repo.of(source);
  const other = Repo.of().writeAll(
    [...parseFixture(source).files].map(([file, text]) => [file, windows(text)] as const),
  );
  expect(clean.rules()).toEqual(['rid-style', 'rid-gap', 'rid-uncovered', 'satisfies-malformed']);
  expect(other.check().findings).toEqual(clean.check().findings);
  expect(coverage(other)).toEqual(coverage(clean));

  for (const repo of [clean, other]) expect(repo.rules('--fix')).toEqual([]);
  expect(clean.read(TASK_2)).toContain('[R2, R3]');
  for (const file of [SPEC, TASK_2]) expect(other.read(file)).toBe(windows(clean.read(file)));
});

test('a sidecar in conflict is one finding, breaks only its spec, and is never written', () => {
  const conflicted =
    '{\n<<<<<<< HEAD\n  "id": "fn-1-lamp"\n=======\n  "id": "fn-1-light"\n>>>>>>> other\n}\n';
  const repo = Repo.of(LAMP + FAN).write(SIDECAR, conflicted);
  expect(repo.check('--fix').findings).toMatchObject([
    { rule: 'merge-conflict', file: SIDECAR, line: 2 },
  ]);
  expect(
    coverage(repo).map(({ id, broken, criteria }) => [id, broken !== undefined, criteria.length]),
  ).toEqual([
    ['fn-1-lamp', true, 2],
    ['fn-2-fan', false, 1],
  ]);
  expect(repo.read(SIDECAR)).toBe(conflicted);
});

test('a conflict around R2 is no duplicate', () => {
  const conflict = [
    '<<<<<<< HEAD',
    '^^^^^^^^^^^^ merge-conflict',
    '- **R2:** Lamp fades.',
    '=======',
    '- **R2:** Lamp dims.',
    '>>>>>>> other',
  ];
  expectFindings(LAMP.replace('- **R2:** Lamp dims.', conflict.join('\n    ')));
});

test.for([
  ['[]', 1, 1],
  ['', 1, 1],
  ['{\n  "id": "fn-1-lamp.2",\n  "status": "to', 3, 13],
] as const)('the sidecar %j is invalid, at a position', ([text, line, column]) => {
  const file = '.flow/tasks/fn-1-lamp.2.json';
  expect(Repo.of(LAMP).write(file, text).check().findings).toMatchObject([
    { rule: 'sidecar-invalid', file, line, column },
  ]);
});

test('null dependencies are none', () => {
  expectFindings(`${LAMP}
    === tasks/fn-1-lamp.2.json
    { "id": "fn-1-lamp.2", "depends_on": null }`);
});

test.for([
  anchor('', 'open'),
  anchor('a1', 'opne'),
  '<!-- flow-next:question id=a1 status=answered',
])('%s is malformed, and its question is still open', (comment) => {
  const source =
    QUESTIONS + marked(`- Which bulb? ${comment}`, comment, 'question-malformed', 'question-open');
  expectFindings(source);
  expect(lamp(source)?.questions).toMatchObject([{ text: 'Which bulb?', status: 'open' }]);
});

test('a cycle of specs names its path', () => {
  const [finding] = expectFindings(
    LAMP +
      depending('fn-1-lamp', ['fn-2-fan'], 'dependency-cycle') +
      depending('fn-2-fan', ['fn-1-lamp']),
  );
  expect(finding?.message).toContain('fn-1-lamp → fn-2-fan → fn-1-lamp');
});

test('in a fresh clone, finished tasks are done on the word of committed files', () => {
  const repo = Repo.of(LAMP.replace('lamp.md', 'lamp.md (done)')).edit(
    TASK_2,
    'summary\nTBD',
    'summary\nFitted.',
  );
  repo.commit();
  expect(repo.rules()).toEqual([]);
  expect(coverage(repo)).toMatchObject([
    {
      criteria: [{ state: 'done' }, { state: 'done' }],
      inferredDone: ['fn-1-lamp.1', 'fn-1-lamp.2'],
    },
  ]);
  expect(repo.run(['coverage']).stdout).toContain(
    '2 tasks counted as done from the committed files',
  );
});

test('a criterion without a task is unplanned, and the only one flagged', () => {
  const source = `${LAMP_SPEC}
    - **R3:** Lamp blinks.
    #   ^^ rid-uncovered${LAMP_TASKS}`;
  expectFindings(source);
  expect(coverage(Repo.of(source))[0]?.criteria.map(({ state }) => state)).toEqual([
    'planned',
    'planned',
    'unplanned',
  ]);
});

test('ids resolve within their own workspace folder', async () => {
  const repo = new Repo().write('site/index.md', '# Site\n');
  for (const folder of ['api', 'app']) repo.writeAll(parseFixture(LAMP).files, folder);
  const client = await EditorClient.start(repo, { folders: ['site', 'api', 'app'] });
  await client.type(`api/${SPEC}`, '- **R2:** Lamp dims.\n', '');
  await client.open(`app/${TASK_2}`);
  await client.expectRules(`api/${TASK_2}`, ['satisfies-unknown']);
  await client.expectRules(`app/${TASK_2}`, []);
  const health = client.notifications.findLast(({ method }) => method === 'specrill/health');
  expect(health?.params).toMatchObject({
    projects: [{ root: repo.path('api') }, { root: repo.path('app') }],
  });
});
