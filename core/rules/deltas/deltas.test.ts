import { describe, expect, test } from 'vitest';
import { expectFindings, expectFix, openFixture, projectOf } from '../../../test/support/findings';
import { parseFixture } from '../../../test/support/fixture';
import { applyEdits } from '../../base/edits';
import { NO_HISTORY } from '../../specs/freeze/history';
import { checkProject } from '../engine/check';

const MAIN = `=== openspec/specs/cart/spec.md
## Requirements
### Requirement: Saved cart
It SHALL last a day.
#### Scenario: Reload
- THEN it is there
### Notes
Not part of a scenario.
### Requirement: Empty cart
It SHALL NOT be paid for.
`;
const change = (name: string, text: string) =>
  `=== openspec/changes/${name}/specs/cart/spec.md\n${text}\n`;
const marked = (line: string, name: string, rule?: string) =>
  rule ? `${line}\n${' '.repeat(line.lastIndexOf(name))}${'^'.repeat(name.length)} ${rule}` : line;
const entry = (kind: string, name: string, rule?: string) =>
  `## ${kind} Requirements\n${marked(`### Requirement: ${name}`, name, rule)}\n`;
const rename = (from: string, to: string, rules: (string | undefined)[] = []) =>
  `## RENAMED Requirements
${marked(`- FROM: \`### Requirement: ${from}\``, from, rules[0])}
${marked(`- TO: \`### Requirement: ${to}\``, to, rules[1])}
`;
const UNKNOWN = 'satisfies-unknown';
const TWICE = 'rid-duplicate';
const OVERLAP = 'delta-overlap';

/** Each has the text of one change, or of two. */
const CASES: Record<string, string[]> = {
  'an addition that was applied early': [
    `${entry('ADDED', 'Empty cart')}\nIt SHALL NOT be paid for.`,
  ],
  'a removal that is gone': [entry('REMOVED', 'Wish list')],
  'a rename that was applied early': [rename('No items', 'Empty cart')],
  'the new name of its own rename': [rename('Empty cart', 'Bare') + entry('MODIFIED', 'Bare')],
  'an old name that is used anew': [rename('Empty cart', 'Bare') + entry('ADDED', 'Empty cart')],
  'a name that another change adds': [entry('ADDED', 'Gift'), entry('MODIFIED', 'Gift')],
  'a name that another change gives': [rename('Empty cart', 'Bare'), entry('MODIFIED', 'Bare')],
  'two changes that do the same': [entry('REMOVED', 'Empty cart'), entry('REMOVED', 'Empty cart')],
  'closing marks and spaces': [entry('modified', '  Empty cart ##  ')],
  'headings in fences and comments': [
    `~~~\n${entry('MODIFIED', 'A')}~~~\n<!--\n${entry('MODIFIED', 'B')}-->`,
  ],
  'an unknown name': [entry('MODIFIED', '購入の上限', UNKNOWN)],
  'an unknown rename': [rename('Gift', 'Present', [UNKNOWN])],
  'a removal in other letter case': [
    `## REMOVED Requirements\n${marked('- `### Requirement: empty cart`', 'empty cart', UNKNOWN)}`,
  ],
  'a renamed requirement that drops a scenario': [
    rename('Saved cart', 'Kept') + entry('MODIFIED', 'Kept', 'scenario-dropped'),
  ],
  'an addition with other words': [`${entry('ADDED', 'Empty cart', TWICE)}It SHALL be hidden.`],
  'an addition in other letter case': [entry('ADDED', 'Empty Cart', TWICE)],
  'a name added twice': [entry('ADDED', 'Gift') + entry('ADDED', 'Gift', TWICE)],
  'a name modified and removed': [
    entry('MODIFIED', 'Empty cart') + entry('REMOVED', 'Empty cart', TWICE),
  ],
  'the old name of its own rename': [
    rename('Empty cart', 'Bare') + entry('MODIFIED', 'Empty cart', TWICE),
  ],
  'a rename to a name that is taken': [rename('Empty cart', 'Saved cart', [undefined, TWICE])],
  'a rename beside a modification': [
    rename('Empty cart', 'Bare', [OVERLAP]),
    entry('MODIFIED', 'Empty cart', OVERLAP),
  ],
  'two additions of one name': [
    `${entry('ADDED', 'Gift', OVERLAP)}Wrapped.`,
    `${entry('ADDED', 'Gift', OVERLAP)}Boxed.`,
  ],
  'half a rename': [
    `## RENAMED Requirements\n${marked('FROM: ### Requirement: A', 'FROM: ### Requirement: A', 'delta-misplaced')}`,
  ],
  'a requirement under no delta heading': [
    `## Requirements\n${marked('### Requirement: A', '### Requirement: A', 'delta-misplaced')}`,
  ],
};

describe.for(Object.entries(CASES))('%s', ([, texts]) => {
  const source = MAIN + texts.map((text, at) => change(`c${at}`, text)).join('');

  test('gets the marked findings, also with CRLF and a BOM', () => {
    const messages = expectFindings(source).map(({ message }) => message);
    const findings = checkProject(projectOf(asOnWindows(source)), NO_HISTORY);
    expect(findings.map(({ message }) => message)).toEqual(messages);
  });

  test('gets none in the archive', () => {
    const { project } = openFixture(source.replaceAll('changes/', 'changes/archive/'));
    expect(checkProject(project, NO_HISTORY)).toEqual([]);
  });
});

const windows = (text: string) => text.replaceAll('\n', '\r\n');
const asOnWindows = (source: string) =>
  [...parseFixture(source).files].map(([path, text]) => [path, `\uFEFF${windows(text)}`] as const);

test('a change whose tasks are all ticked is still checked', () => {
  const tasks = '=== openspec/changes/a/tasks.md\n- [x] 1.1 Done\n';
  const other = change('b', entry('REMOVED', 'Empty cart', OVERLAP));
  expectFindings(MAIN + tasks + change('a', entry('MODIFIED', 'Empty cart', OVERLAP)) + other);
});

test('a capability with no main spec takes only additions', () => {
  const [finding] = expectFindings(
    change('a', entry('ADDED', 'A') + entry('MODIFIED', 'B', UNKNOWN)),
  );
  expect(finding?.message).toContain('There is no main spec cart');
});

test('a main spec that cannot be read gets one note, and no name is checked', () => {
  const deltas = entry('MODIFIED', 'A', 'layout-unknown') + entry('MODIFIED', 'B');
  expectFindings(`=== openspec/specs/cart/spec.md\n## Behaviour\nA, B.\n${change('a', deltas)}`);
});

test('a main spec has a name twice', () => {
  expectFindings(MAIN + marked('### Requirement: Empty cart', 'Empty cart', TWICE));
});

test('a scenario name that stands twice must be kept twice', () => {
  const twice = `${MAIN}#### Scenario: Pay\n#### Pay\n`;
  expectFindings(
    twice + change('a', `${entry('MODIFIED', 'Empty cart', 'scenario-dropped')}#### Pay`),
  );
});

const mainWith = (text: string) => `=== openspec/specs/cart/spec.md\n${text}`;
const stray = (kind: string) =>
  `${marked(`## ${kind} Requirements`, `## ${kind} Requirements`, 'delta-misplaced')}\n`;

test.for([
  ['a name that is like none', change('a', entry('MODIFIED', 'Gift wrap', UNKNOWN))],
  [
    'a name that the change uses already',
    change('a', entry('MODIFIED', 'Empty carts', UNKNOWN) + entry('REMOVED', 'Empty cart')),
  ],
  ['a REMOVED heading in a main spec', `${stray('REMOVED')}### Requirement: Gone\n`],
])('no fix is offered for %s', ([, text = '']) => {
  expect(expectFindings(MAIN + text).map(({ fixes }) => fixes?.())).toEqual([[]]);
});

const NEXT = '\n### Notes\nKept.  \n\n## REMOVED Requirements\n### Requirement: Empty cart';

describe.for([
  {
    title: 'Change to "Empty cart"',
    before: MAIN + change('a', rename('Emtpy cart', 'Bare', [UNKNOWN])),
    after: change('a', rename('Empty cart', 'Bare')),
  },
  {
    title: 'Bring back 1 scenario',
    before:
      MAIN +
      change('a', `${entry('MODIFIED', 'Saved cart', 'scenario-dropped')}#### New  \n${NEXT}`),
    after: change(
      'a',
      `${entry('MODIFIED', 'Saved cart')}#### New  \n\n#### Scenario: Reload\n- THEN it is there\n${NEXT}`,
    ),
  },
  {
    title: 'Change to "## Requirements"',
    before: mainWith(`# Cart\n${stray('ADDED')}### Requirement: A\n`),
    after: mainWith('# Cart\n## Requirements\n### Requirement: A\n'),
  },
  {
    title: 'Remove the heading',
    before: `${MAIN}${stray('ADDED')}### Requirement: A\n`,
    after: `${MAIN}### Requirement: A\n`,
  },
])('the fix $title', ({ title, before, after }) => {
  test('clears its finding, and changes nothing else', () => expectFix(before, title, after));

  test('keeps CRLF', () => {
    const [finding] = checkProject(projectOf(asOnWindows(before)), NO_HISTORY);
    const edits = finding
      ?.fixes?.()[0]
      ?.changes.flatMap((each) => ('edits' in each ? each.edits : []));
    const [expected = ''] = parseFixture(after).files.values();
    expect(applyEdits(finding?.file.text ?? '', edits ?? [])).toBe(windows(expected));
  });
});
