import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { beforeAll, expect, test } from 'vitest';
import { isThorough } from '../support/isolate';
import { readReport } from '../../core/evidence/review/answer';
import type { CheckResult } from '../../core/rules/engine/check-saved';
import { RULES } from '../../core/rules/engine/registry';
import { SUPPLIED_SECTIONS } from '../support/fixture';
import { scratch } from '../support/isolate';
import { anchor, LAMP, SIDECAR, SPEC, TASK_1 } from '../support/lamp';
import { CLI, Repo } from '../support/repo';
import type { Features } from './features';

// Nothing here is timed. Work that is quadratic in these inputs takes minutes, and is ended.

const FEATURES = path.join(scratch(), 'features.js');

beforeAll(() => {
  buildSync({
    entryPoints: [path.join(__dirname, 'features.ts')],
    outfile: FEATURES,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
  });
});

function capped(repo: Repo, ...args: string[]): string {
  const { stdout, stderr, signal } = spawnSync(
    process.execPath,
    ['--max-old-space-size=512', ...args],
    { cwd: repo.root, encoding: 'utf8', maxBuffer: Infinity, timeout: 100_000 },
  );
  expect([signal, stderr]).toEqual([null, '']);
  return stdout;
}

const run = (repo: Repo, line: string): unknown =>
  JSON.parse(capped(repo, CLI, ...line.split(' '), '--json'));
const check = (repo: Repo, line = 'check') => run(repo, line) as CheckResult;
const features = (repo: Repo, file: string, caret: string) =>
  JSON.parse(capped(repo, FEATURES, file, caret)) as Features;

function lens(repo: Repo): string {
  const written = run(repo, 'lens spec fn-1 --no-open') as { path: string };
  return repo.read(written.path);
}

const MANY = 10_000;
const each = <T>(make: (number: number) => T, length = MANY) =>
  Array.from({ length }, (_, index) => make(index + 1));
const lines = (make: (number: number) => string, length = MANY) =>
  `${each(make, length).join('\n')}\n`;
const line = (unit: string, length = 4_000_000) => unit.repeat(length / unit.length);

const HEAD = '## Acceptance Criteria\n';
const TWO = `${HEAD}- **R1:** Lamp turns on.\n- **R2:** Lamp dims.\n`;
const MANIFEST = '.Knowledge/manifest-routing.json';
const lamp = (spec = TWO) => Repo.of(LAMP).write(SPEC, spec);

test.for(['[', '`', '<!--', '|', '*', ' ', 'R1-R2, '])('a 4 MB line of %j', (unit) => {
  const half = line(unit, 2_000_000);
  const repo = lamp(`${HEAD}- **R1:** On${half}.\n- **R2:** Dims.\n\n## Notes\nSee ${half}.\n`);
  expect(features(repo, SPEC, '**R1')).toMatchObject({
    rules: [],
    hover: '**R1** · planned · fn-1-lamp',
    symbols: 2,
    lenses: 2,
    same: true,
    remark: 'person',
    merge: 'body-too-large',
  });
});

test('the commands read a 4 MB line of every kind', () => {
  const mixed = ['*', '[', '`', '<!--', '|', ' ', '1', '(a'].map((unit) => line(unit, 500_000));
  const repo = lamp(`## Goal\nLight.\n${TWO}- R1${mixed.join('')}.\n- **R4:** Blinks.\n`);
  repo.commit();
  repo.git('switch', '-qc', 'work');
  repo.write('lamp.ts', '').commit();
  expect(check(repo, 'check --fix').fixed).toMatchObject([{ rule: 'rid-gap' }]);
  expect(run(repo, 'coverage')).toMatchObject({ specs: [{ criteria: [{}, {}, { id: 'R3' }] }] });
  expect(run(repo, 'anchor fn-1.1')).toMatchObject({ task: 'fn-1-lamp.1' });
  expect(run(repo, 'pr body fn-1')).toMatchObject({ title: 'fn-1-lamp' });
  expect(lens(repo)).toContain('too large to show: it has over 250000 characters');
});

test('a task with 50,000 labels and 100,000 files', () => {
  const repo = lamp().write(
    TASK_1,
    `${lines(() => '- **Files:**', 50_000)}\n**Files:** ${line('`a/b` ', 600_000)}\n`,
  );
  expect(features(repo, TASK_1, '').paths).toBe(100_000);
});

test('10,000 criteria that are frozen and then shifted are said to be not checked', () => {
  const list = (shift: number) => HEAD + lines((n) => `- **R${n + shift}:** Bulb ${n} glows.`);
  const repo = lamp(list(0)).edit(SIDECAR, '{', '{"plan_review_status": "ship",');
  repo.commit();
  repo.write(SPEC, list(1));
  expect(check(repo).notChecked).toContainEqual({
    rule: 'rid-renumbered',
    reason: 'fn-1-lamp has over 500 criteria',
  });
  expect(features(repo, SPEC, '**R2')).toMatchObject({
    symbols: MANY,
    lenses: MANY,
    merge: '## Theirs\n\nNew.',
  });
});

test('of thousands of duplicates, a run fixes some and reports the rest', () => {
  const repo = lamp();
  // The commit shows which R2 the task means.
  repo.commit();
  const { fixed, findings } = check(
    repo.write(SPEC, TWO + lines((n) => `- **R2:** Bulb ${n}.`, isThorough ? MANY : 2000)),
    'check --fix',
  );
  expect(fixed[0]).toMatchObject({ fix: 'Give it the next unused number, R3' });
  expect(findings.findLast(({ rule }) => rule === 'rid-duplicate')?.message).toContain(
    'stops after 200 findings',
  );
});

test('10,000 gaps are not offered for renumbering', () => {
  const repo = lamp(TWO + lines((n) => `- **R${2 * n + 2}:** As R1-R${n}.`));
  expect(check(repo).findings.find(({ rule }) => rule === 'rid-gap')).toMatchObject({
    message: expect.stringContaining('too many to renumber') as string,
    fixable: false,
  });
});

test('tens of thousands of findings that comments silence', () => {
  const silence = RULES.map(({ id }) => `<!-- specrill-ignore ${id}: imported -->\n`).join('');
  const criteria = lines(
    (n) => `- **R${2 * n + 2}:** On.\n- R${2 * n + 2}: Off.\n- **R-${n}:** Dim.`,
  );
  const questions = lines((n) => `- Why? ${anchor(`q${n % 9}`, n % 2 ? 'opne' : 'answered')}`);
  const links = each((n) => `R${2 * n + 1}, r${n}`).join(', ');
  const repo = lamp(`${silence}${TWO}${criteria}## Notes\n${questions}`).write(
    TASK_1,
    `---\nsatisfies: [${links}]\n---\n${silence}# Wire it\n`,
  );
  expect(check(repo).findings).toEqual([]);
});

test('10,000 criteria that a table excuses, and 10,000 questions in one paragraph', () => {
  const repo = lamp(
    `${HEAD}${lines((n) => `- **R${n}:** On.`)}## Coverage\n|Req|Task|\n|-|-|\n${lines((n) => `|R${n}|no task|`)}` +
      `## Open Questions\n${lines((n) => `Why ${n}? ${anchor(`q${n}`, 'open')}`)}`,
  );
  expect(features(repo, SPEC, '**R1')).toMatchObject({
    rules: ['question-open'],
    symbols: 2 * MANY,
  });
});

test('10,000 tasks in a chain, and then in a ring', () => {
  const sidecar = (n: number, next: number[]) =>
    [
      `.flow/tasks/fn-1-lamp.${n}.json`,
      JSON.stringify({ id: `fn-1-lamp.${n}`, depends_on: next.map((to) => `fn-1-lamp.${to}`) }),
    ] as const;
  const repo = lamp()
    .writeAll(each((n) => sidecar(n, n < MANY ? [n + 1] : [])))
    .write(TASK_1, `---\nrequires: []\n---\n${SUPPLIED_SECTIONS}`);
  expect(features(repo, TASK_1, 'requires: [').suggestions).toBe(MANY - 1);
  repo.write(...sidecar(MANY, [1]));
  expect(check(repo).findings.filter(({ rule }) => rule === 'dependency-cycle')).toMatchObject([
    { message: expect.stringContaining('fn-1-lamp.18 → (9982 more) → fn-1-lamp.1.') as string },
  ]);
});

test('a lens leaves out the graph of over 300 tasks', () => {
  const repo = lamp().writeAll(each((n) => [`.flow/tasks/fn-1-lamp.${n}.md`, ''] as const, 301));
  expect(lens(repo)).toContain('not shown for more than 300 tasks');
});

test('10,000 topics in a ring', () => {
  const table = (value: (number: number) => unknown) =>
    Object.fromEntries(each((n) => [`t${n}`, value(n)] as const));
  const manifest = {
    fallbackTopic: 't1',
    topicPaths: table(() => '.Knowledge/t.md'),
    topicDependencies: table((n) => [`t${(n % MANY) + 1}`]),
  };
  const repo = Repo.of()
    .write('.Knowledge/t.md', '# T\n')
    .write(MANIFEST, JSON.stringify(manifest));
  expect(check(repo).findings.filter(({ rule }) => rule === 'topic-cycle')).toHaveLength(1);
  expect(run(repo, 'knowledge route x')).toMatchObject({ topics: { length: MANY } });
});

test('JSON that is too deep or has too many values is refused by name', () => {
  const deep = `{"id": "fn-1-lamp", "topicPaths": {}, "a": ${line('[', 1e6)}${line(']', 1e6)}}`;
  const repo = lamp()
    .write(SIDECAR, deep)
    .write(MANIFEST, deep)
    .write('.flow/tasks/fn-1-lamp.1.json', `{"depends_on": [${line('1,')}1]}`);
  expect(check(repo).findings.map(({ message }) => message.split('.')[0])).toEqual([
    'The JSON is nested over 1000 levels deep',
    'The JSON is nested over 1000 levels deep',
    'The JSON has over 500000 values',
  ]);
  expect(run(repo, 'list')).toMatchObject({ success: true });
  expect(features(repo, MANIFEST, ']]').suggestions).toBeUndefined();
});

test.for([
  ['> '.repeat(MANY), 'over 32 levels deep'],
  [lines((n) => `${'  '.repeat(n)}- a`, 400), 'over 32 levels deep'],
  [`${'*a '.repeat(MANY)}${'a* '.repeat(MANY)}`, 'too many marks'],
] as const)('a lens says what it cannot draw (%#)', ([text, reason]) => {
  expect(lens(lamp(`${TWO}## Notes\n${text}\n`))).toContain(reason);
});

test('a lens draws the deepest emphasis that it accepts', () => {
  const page = lens(lamp(`${TWO}## Notes\n${'*a '.repeat(740)}${'a* '.repeat(740)}\n`));
  expect(page.match(/<em>/g)).toHaveLength(740);
});

test("a reviewer's answer with 900,000 blank lines is read", () => {
  const answer = `\`\`\`json\n{${line('\n', 900_000)}"findings": []}\n\`\`\`\n<verdict>SHIP</verdict>`;
  expect(readReport(answer, []).verdict).toBe('SHIP');
});

test('deep YAML is no list, and a 4 MB summary is read', () => {
  const repo = lamp()
    .write(TASK_1, `---\nsatisfies: ${line('[')}\n---\n${SUPPLIED_SECTIONS}`)
    .write('.Knowledge/t.md', `---\nsummary: "${line('a')}"\n---\nBody`)
    .write(MANIFEST, '{"fallbackTopic": "t", "topicPaths": {"t": ".Knowledge/t.md"}}');
  expect(check(repo).findings.map(({ rule }) => rule)).toContain('satisfies-malformed');
  expect(run(repo, 'knowledge route x')).toMatchObject({ reading: [{ text: 'Body' }] });
});

test('markers past the limit are not read, and a lens without its text says so', () => {
  const markers = '<!-- flow-next:question id=a status=open --> '.repeat(20_500);
  const repo = lamp(`${TWO}## Open Questions\n${markers}\n`);
  expect(run(repo, 'inbox')).toMatchObject({ count: 20_001 });
  expect(repo.must('lens', 'spec', 'fn-1').message).toContain("The spec's text was left out");
});
