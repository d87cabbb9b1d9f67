import { expect, test } from 'vitest';
import { parseJunit } from './junit';
import { testCasesOf } from './test-cases';

test.each([
  ['', 'is empty'],
  ['{"tests": []}', 'is not well-formed XML (line 1:'],
  ['<testsuite>\n<testcase name="a">', 'is not well-formed XML (line 2:'],
  ['<testsuite><testcase name="a"></testsuite>', 'is not well-formed XML'],
  ['<testsuite><testcase name="&nbsp;"/></testsuite>', 'is not well-formed XML'],
  ['<coverage/>', 'is not JUnit XML: it starts with <coverage>'],
  [
    '<!DOCTYPE t [<!ENTITY a "b"><!ENTITY c "&a;&a;">]><testsuite name="&c;"/>',
    'declares XML entities',
  ],
  ['<!DOCTYPE t [<!ENTITY a SYSTEM "notes.txt">]><testsuite/>', 'declares XML entities'],
  ['<testsuite>'.repeat(300), 'nests more than 200 elements'],
])('refuses %#', (text, problem) => {
  expect(parseJunit(text).problem).toContain(problem);
});

function casesIn(text: string, commandFailed = false) {
  const parsed = parseJunit(`<testsuite name="pkg">${text}</testsuite>`);
  if (parsed.problem !== undefined) throw new Error(parsed.problem);
  return testCasesOf(parsed.cases, commandFailed);
}

test('reads an error, CDATA, colours and a long attribute', () => {
  const error = `<error message="\x1b[31mNo\x1b[0m" type="${'a'.repeat(100_000)}"><![CDATA[a < b]]></error>`;
  expect(casesIn(`<testcase name="a &amp; b" time="1.5">${error}</testcase>`)).toMatchObject([
    { name: 'a & b', outcome: 'failed', failure: 'No\na < b', seconds: 1.5 },
  ]);
});

test.for(['\r\n', '\r'])('reads %j as a line feed', (ending) => {
  const failure = `<failure>No${ending}at cart.js</failure>`;
  expect(casesIn(`<testcase name="a">${failure}</testcase>`)[0]?.failure).toBe('No\nat cart.js');
});

test("leaves out Node 24's wrapper around an error", () => {
  const body = `\n[Error [ERR_TEST_FAILURE]: No [x]] {\n  code: 'ERR_TEST_FAILURE',\n  failureType: 'testCodeFailure',\n  cause: Error: No [x]\n}`;
  const [read] = casesIn(
    `<testcase name="a"><failure message="No [x]">${body}</failure></testcase>`,
  );
  expect(read?.failure).toMatch(/^No \[x\]\n {2}cause: /);
});

test('a Go test that both failed and passed was retried, unless nothing else failed the command', () => {
  const twice =
    '<testcase classname="pkg" name="TestA"><failure/></testcase><testcase classname="pkg" name="TestA"/>';
  expect(casesIn(twice)).toMatchObject([{ outcome: 'passed', retried: true }]);
  expect(casesIn(twice, true)).toMatchObject([{ outcome: 'failed' }]);
});

test('two tests with one title are not a retry', () => {
  const twice = '<testcase name="it works"><failure/></testcase><testcase name="it works"/>';
  expect(casesIn(twice).map(({ outcome }) => outcome)).toEqual(['failed', 'passed']);
});

test('a Go test whose subtests were all skipped has not passed', () => {
  const cases = casesIn('<testcase name="TestA"/><testcase name="TestA/b"><skipped/></testcase>');
  expect(cases.map(({ outcome }) => outcome)).toEqual(['skipped']);
});
