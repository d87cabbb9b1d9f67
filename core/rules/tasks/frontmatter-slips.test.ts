import { describe, expect, test } from 'vitest';
import { projectOf } from '../../../test/support/findings';
import { parseFixture, SUPPLIED_SECTIONS } from '../../../test/support/fixture';
import { LAMP, TASK_2 } from '../../../test/support/lamp';
import { NO_HISTORY } from '../../specs/freeze/history';
import { checkProject } from '../engine/check';
import { planFixAll } from '../engine/fix-all';

const TITLE = '# Fit the dimmer\n';
const SOUND = '---\nsatisfies: [R2]\n---\n';
const BOTH = '---\nsatisfies: [R2]\nrequires: []\n---\n';
const BLOCK = '---\nsatisfies:\n  - R2\n---\n';

const withTask = (text: string) => projectOf([...parseFixture(LAMP).files, [TASK_2, text]]);
const rulesOf = (text: string) => checkProject(withTask(text), NO_HISTORY).map(({ rule }) => rule);
const fixed = (text: string) =>
  planFixAll(withTask(text), NO_HISTORY).project.snapshot.file(TASK_2)?.text;

describe.for(['\n', '\r\n'])('with %j', (lineBreak) => {
  // The ruler must not be taken for a closing fence.
  const body = (head: string) =>
    `${head}${head.includes(TITLE) ? '' : TITLE}${SUPPLIED_SECTIONS}\n---\nNotes.\n`.replaceAll(
      '\n',
      lineBreak,
    );

  test.for([
    ['satisfies: [R2]\n---\n', SOUND],
    ['---\nsatisfies: [R2]\n', SOUND],
    ['satisfies: [R2]\n', SOUND],
    ['--\nsatisfies: [R2]\n---\n', SOUND],
    ['---\nsatisfies: [R2]\n--\n', SOUND],
    ['----\nsatisfies: [R2]\n—\n', SOUND],
    [' ---\nsatisfies: [R2]\n ---\n', SOUND],
    ['+++\nsatisfies: [R2]\n+++\n', SOUND],
    ['---\nsatisfies [R2]\n---\n', SOUND],
    ['---\nsatisfies = [R2]\n---\n', SOUND],
    ['---\nsatisfies：[R2]\n---\n', SOUND],
    ['---\nsatisfy: [R2]\n---\n', SOUND],
    ['---\nsatisifes: [R2]\n---\n', SOUND],
    ['---\nSatisfied: [R2]\n---\n', SOUND],
    ['---\n"satisfies": [R2]\n---\n', SOUND],
    ['\uFEFF--\nsatisfies: [R2]\n---\n', SOUND],
    ['\n---\nsatisfies: [R2]\n---\n', SOUND],
    ['<!-- note -->\n---\nsatisfies: [R2]\n---\n', `${SOUND}<!-- note -->\n`],
    [TITLE + SOUND, SOUND],
    ['---\nsatisfies: [R2]\nrequires: []\n', BOTH],
    ['---\nsatisfies:\n  - R2\n', BLOCK],
    ['---\nsatisfies\n  - R2\n---\n', BLOCK],
    ['size: M\nsatisfies: [R2]\n---\n', '---\nsize: M\nsatisfies: [R2]\n---\n'],
    ['---\nsatisfies: [R2]\n\nNote: soon.\n', `${SOUND}\nNote: soon.\n`],
  ])('%j is one finding, and is fixed', ([slip = '', sound = '']) => {
    expect(rulesOf(body(slip))).toEqual(['satisfies-malformed']);
    expect(fixed(body(slip))).toBe(body(sound));
  });

  test('two slips are both fixed', () => {
    expect(fixed(body('--\nsatisfy [R2]\n'))).toBe(body(SOUND));
  });
});

const task = (head: string) => head + TITLE + SUPPLIED_SECTIONS;

test('the other findings stay', () => {
  expect(rulesOf(task('satisfy: [R9]\n---\n'))).toEqual([
    'rid-uncovered',
    'satisfies-malformed',
    'satisfies-malformed',
    'satisfies-unknown',
  ]);
});

test('a misspelt requires is a dependency', () => {
  const text = task('---\nsatisfies: [R2]\nrequire: [fn-1.1]\n---\n');
  expect(rulesOf(text)).toEqual(['satisfies-malformed', 'requires-mismatch']);
  expect(fixed(text)).toBe(text.replace('require', 'requires'));
});

test('a key that is given twice is reported, and left to a person', () => {
  const text = task('---\nsatisfies: [R2]\nsatisfy: [R1]\n---\n');
  expect(rulesOf(text)).toEqual(['satisfies-malformed', 'satisfies-malformed']);
  expect(fixed(text)).toBe(text);
});

test.for([
  '---\nrequired: true\nsatisfied: yes\n---\n',
  'Satisfies R2 once it is wired.\n',
  'Satisfies: R2, once it is wired.\n',
  '# Title\n\nSatisfies: R2\n',
  '# Title\n\n**Satisfies:** R2\n\n---\n',
  '```\n---\nsatisfies: [R2]\n---\n```\n',
  '<!--\n---\nsatisfies: [R2]\n---\n-->\n',
])('%j is no slip', (head) => {
  expect(rulesOf(task(head))).toEqual(['rid-uncovered']);
});
