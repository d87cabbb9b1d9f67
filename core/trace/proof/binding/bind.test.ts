import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openFixture } from '../../../../test/support/findings';
import { groupBy } from '../../../base/collections';
import { SourceFile } from '../../../workspace/source-file';
import { parseJunit } from '../reports/junit';
import { testCasesOf, type TestCase } from '../reports/test-cases';
import { binderFor, type BoundTest } from './bind';

const CRITERIA = [1, 2, 3, 4, 5, 6, 7].map((n) => `- **R${n}:** It holds ${n}.`).join('\n');
const { project } = openFixture(`
=== specs/fn-7-cart.md
# Cart
## Acceptance Criteria
${CRITERIA}
=== specs/fn-8-bill.md
# Bill
## Acceptance Criteria
${CRITERIA}`);

function bind(files: Record<string, string>, tests: readonly TestCase[], home?: string) {
  const sources = new Map(
    Object.entries(files).map(([path, text]) => [path, SourceFile.of(path, text)]),
  );
  const paths = [...sources.keys()];
  return binderFor(project, { files: paths, citing: paths, read: (file) => sources.get(file) })(
    tests,
    home === undefined ? undefined : project.spec(home),
  );
}

function bindReport(runner: string, report: string, change = (text: string) => text) {
  const folder = `test/trace/runners/${runner}`;
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.(?:mjs|py|go)$/.test(file))
    .map((file): [string, string] => [file, change(readFileSync(`${folder}/${file}`, 'utf8'))]);
  const parsed = parseJunit(readFileSync(`${folder}/${report}.xml`, 'utf8'));
  if (parsed.problem !== undefined) throw new Error(parsed.problem);
  return bind(Object.fromEntries(files), testCasesOf(parsed.cases, true));
}

/** By R-ID, the line and outcome of each test. */
const byCriterion = (bound: readonly BoundTest[]) =>
  Object.fromEntries(
    [...groupBy(bound, ({ criteria }) => criteria.map(({ id }) => id).join() || 'unbound')].map(
      ([id, tests]) => [
        id,
        tests
          .map(
            ({ test, declaration }) =>
              `${declaration?.line ?? '?'} ${test.outcome}${test.retried ? ' retried' : ''}`,
          )
          .sort()
          .join(', '),
      ],
    ),
  );

const NODE = {
  R1: '4 passed',
  R2: '8 failed, 8 passed, 8 passed',
  R3: '11 skipped, 12 skipped',
  R4: '17 passed',
  R5: '20 passed',
  unbound: '25 failed',
};
const PYTEST = {
  R1: '4 passed',
  R2: '13 failed, 13 passed, 13 passed',
  R3: '17 skipped, 21 skipped',
  R4: '30 passed, 30 passed',
  R5: '34 passed',
  R6: '44 passed retried',
  R7: '50 failed retried',
  unbound: '54 failed',
};

test.each([
  ['node', 'node-20', 'cart.check.mjs', /^Expected "actual" to be strictly unequal to: 2/, NODE],
  ['node', 'node-24', 'cart.check.mjs', /^Expected "actual" to be strictly unequal to: 2/, NODE],
  ['pytest', 'pytest', 'tests/test_cart.py', /^assert 2 != 2/, PYTEST],
  ['pytest', 'pytest-xunit1', 'tests/test_cart.py', /^assert 2 != 2/, PYTEST],
  [
    'vitest',
    'vitest',
    'cart.check.mjs',
    /^expected 2 not to be 2/,
    {
      R1: '3 passed',
      R2: '7 failed, 7 passed, 7 passed',
      R3: '10 skipped, 11 skipped',
      R4: '15 passed, 15 passed',
      R5: '20 passed',
      R6: '26 passed',
      R7: '28 failed',
      unbound: '30 failed',
    },
  ],
  [
    'go',
    'gotestsum',
    'cart/cart_test.go',
    /^cart_test.go:16: count is 2$/,
    {
      R1: '9 passed',
      R2: '14 failed retried, 14 passed, 14 passed',
      R3: '22 skipped',
      R4: '29 passed',
      R5: '32 passed',
      R6: '37 passed retried',
      R7: '45 failed retried',
      unbound: '49 failed retried',
    },
  ],
])('a real report binds: %s, %s', (runner, report, file, failure, expected) => {
  const bound = bindReport(runner, report);
  expect(byCriterion(bound)).toEqual(expected);
  expect(new Set(bound.map((each) => each.file))).toEqual(new Set([file]));
  expect(bound.find((each) => each.test.outcome === 'failed')?.test.failure).toMatch(failure);
  const withCrlf = bindReport(runner, report, (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`);
  expect(byCriterion(withCrlf)).toEqual(expected);
});

const passed = (name: string, ...origins: string[]): TestCase => ({
  name,
  origins,
  outcome: 'passed',
});
const cited = (bound: readonly BoundTest[]) =>
  bound.map(({ criteria }) =>
    criteria.map(({ spec, id }) => `${spec.id.slice(0, 4)}:${id}`).join(' '),
  );

test.each([
  ['a header is above no test', '// fn-7 R1\n\ntest("a", () => {});', 'a', ''],
  ["the next test's comment", 'test("a", () => {});\n// fn-7 R1\ntest("b", () => {});', 'a', ''],
  ['a helper below', 'test("a", () => {\n});\nfunction b() {\n  // fn-7 R1\n}', 'a', ''],
  ['a test that is commented out', '// fn-7 R1\n// test("a", () => {});', 'a', ''],
  ['a block comment', '/**\n * fn-7 (R1–R2)\n */\ntest("a", () => {});', 'a', 'fn-7:R1 fn-7:R2'],
  ['a comment at the end of its line', 'test("a", () => {}); // fn-7 R1', 'a', 'fn-7:R1'],
  ['a wrapped call', '// fn-7 R1\ntest(\n  "a",\n  () => {},\n);', 'a', 'fn-7:R1'],
  [
    'a template at the margin',
    'test("a", () => {\n  b(`\nc\n`);\n  // fn-7 R1\n});',
    'a',
    'fn-7:R1',
  ],
  [
    'a table in a template',
    '// fn-7 R1\ntest.each`\n  n\n  ${1}\n`("is $n", () => {});',
    'is 1',
    'fn-7:R1',
  ],
  ['a quotation mark', "// fn-7 R1\nit('it\\'s \"a\"', () => {});", 'it\'s "a"', 'fn-7:R1'],
  ['another script', '// fn-7:R1\nit("灯可以调光", () => {});', '灯可以调光', 'fn-7:R1'],
  ['a suite', '// fn-7 R1\ndescribe("s", () => {\n  it(name, () => {});\n});', 's > a', 'fn-7:R1'],
  [
    'a sibling',
    'describe("s", () => {\n  it("a", f);\n  // fn-7 R1\n  it("b", f);\n});',
    's > a',
    '',
  ],
  [
    "Jest's joined titles",
    'describe("s", () => {\n  // fn-7 R1\n  it("a", f);\n});',
    's a',
    'fn-7:R1',
  ],
  ['a bare id and one spec in the file', '// For fn-8.\n\ntest("R2 a", f);', 'R2 a', 'fn-8:R2'],
  ['a bare id in a comment', '// For fn-8.\n\n// R2, R3\ntest("a", f);', 'a', 'fn-8:R2 fn-8:R3'],
  ['a bare id in code', '// For fn-8.\n\ntest("a", () => R2.put());', 'a', ''],
  ['a bare id and two specs', '// For fn-7 and fn-8.\n\ntest("R2 a", f);', 'R2 a', ''],
  ['a bare id and no spec', 'test("R2 a", f);', 'R2 a', ''],
  ['a suite over the file', '// For fn-7.\n', 'fn-8 > R1-R2 a', 'fn-8:R1 fn-8:R2'],
  ['another spec, or no such id', '', 'fn-70:R1 fn-7:R10 fn-9:R1', ''],
])('%s', (_, source, name, expected) => {
  expect(cited(bind({ 'a.test.js': source }, [passed(name, 'a.test.js')]))).toEqual([expected]);
});

test("a bare id takes its spec from the file's name, and else from the task", () => {
  const files = { 'fn-8.test.js': '', 'a.test.js': '', 'b.test.js': '// fn-8' };
  const tests = Object.keys(files).map((file) => passed('R2 a', file));
  expect(cited(bind(files, tests, 'fn-7-cart'))).toEqual(['fn-8:R2', 'fn-7:R2', 'fn-8:R2']);
});

test('tests with one title keep their own citations', () => {
  const files = {
    'a/x.test.js': '// fn-7 R1\ntest("works", f);',
    'b/x.test.js': 'test("works", f);',
  };
  const named = [passed('works', '/ci/b/x.test.js'), passed('works', 'C:\\ci\\a\\x.test.js')];
  expect(cited(bind(files, named))).toEqual(['', 'fn-7:R1']);
  expect(cited(bind(files, [passed('works'), passed('works')]))).toEqual(['fn-7:R1', '']);
  expect(cited(bind(files, [passed('works')]))).toEqual(['']);
});

test("a row's citation is not the whole table's", () => {
  const source = 'func TestSum(t *testing.T) {\n\trows := []string{"fn-7 R1 a", "fn-7 R2 b"}\n}';
  const tests = ['TestSum/fn-7_R1_a', 'TestSum/fn-7_R2_b'].map((name) => passed(name, 'shop'));
  expect(cited(bind({ 'sum_test.go': source }, tests))).toEqual(['fn-7:R1', 'fn-7:R2']);
});

test('a file that cannot be loaded fails what its tests cite', () => {
  const files = { 'a.test.js': '// fn-7 R1\ntest("a", f);\ntest("fn-7:R2 b", f);' };
  const failed = { name: '/ci/a.test.js', origins: [], outcome: 'failed' } as const;
  expect(cited(bind(files, [failed]))).toEqual(['fn-7:R1 fn-7:R2']);
});
