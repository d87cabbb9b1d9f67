import { expect, test } from 'vitest';
import { openFixture } from '../../../test/support/findings';
import { markdownText } from '../../formats/markdown-text';
import { compareProjects } from './compare';
import { markdownStyle, renderMarkdown } from './render';

const projectOf = (list: string, id = 'fn-1-lamp') =>
  openFixture(`=== specs/${id}.md\n## Acceptance Criteria\n${list}`).project;

const DIMS = 'The lamp dims when the knob turns.';
const HUMS = 'A fan cools the bulb.';
const LIST = `- **R1:** ${DIMS}\n- **R2:** ${HUMS}`;

test.each([
  [`- **R1:** the lamp *dims*\n  when the knob turns [user]\n- **R2:** ${HUMS}`, []],
  [`${LIST}\n- **R3:** It is red.`, ['R3 added']],
  [`- **R2:** ${HUMS}`, ['R1 removed']],
  [LIST.replace('dims', 'never dims'), ['R1 reworded']],
  [`- **R1:** ${HUMS}`, ['R1 renumbered', 'R1 removed']],
  [
    `- **R1:** It is red.\n- **R2:** ${DIMS}\n- **R3:** ${HUMS}`,
    ['R1 added', 'R2 renumbered', 'R3 renumbered'],
  ],
  [
    `- **R2:** ${HUMS}\n- **R3:** ${DIMS.replace('turns', 'clicks')}`,
    ['R3 renumbered', 'R3 reworded'],
  ],
  [`- ~~**R1:** ${DIMS}~~ Retired.\n- **R2:** ${HUMS}`, ['R1 retired']],
])('%j differs by %j', (list, kinds) => {
  const [spec] = compareProjects(projectOf(LIST), projectOf(list));
  expect(spec?.changes.map(({ id, kind }) => `${id ?? ''} ${kind}`) ?? []).toEqual(kinds);
});

test('unnumbered criteria are paired by their words', () => {
  const plain = projectOf(`- ${DIMS}\n- ${HUMS}`);
  expect(
    compareProjects(plain, projectOf(`- ${HUMS}\n- ${DIMS.replace('dims', 'never dims')}`)),
  ).toMatchObject([{ changes: [{ id: null, kind: 'reworded', before: DIMS }] }]);
  expect(compareProjects(plain, projectOf(LIST))[0]?.changes).toMatchObject([
    { id: 'R1', kind: 'renumbered', from: null },
    { id: 'R2', kind: 'renumbered', from: null },
  ]);
});

test('a spec is followed through a new title or number, and another is not taken for it', () => {
  const against = (list: string, id: string) =>
    compareProjects(projectOf(LIST), projectOf(list, id));
  expect(against(LIST, 'fn-9-lamp')).toEqual([]);
  expect(against(LIST.replace('fan', 'pump'), 'fn-1-light')).toMatchObject([
    { id: 'fn-1-light', from: 'fn-1-lamp', changes: [{ id: 'R2', kind: 'reworded' }] },
  ]);
  expect(against('- **R1:** It is red.', 'fn-2-desk').map(({ status }) => status)).toEqual([
    'added',
    'removed',
  ]);
});

test('a merge conflict is named, and removes nothing', () => {
  const conflict = projectOf(`<<<<<<< ours\n${LIST}\n=======\n>>>>>>> theirs`);
  expect(compareProjects(projectOf(LIST), conflict)).toMatchObject([
    { broken: expect.stringContaining('merge conflict') as string, changes: [] },
  ]);
});

test.each([
  [
    'It waits 1.5 s.',
    'It never waits 15 s.',
    'It <ins>never</ins> waits <del>1\\.5</del> <ins>15</ins> s.',
  ],
  ['Run `a --b` now', 'Run `a --c` <b>', 'Run <del>`a --b` now</del> <ins>`a --c` \\<b\\></ins>'],
  ['灯可以调光', '灯不可以调光', '灯<ins>不</ins>可以调光'],
])('"%s" to "%s" is marked word by word', (before, after, marked) => {
  const specs = compareProjects(projectOf(`- **R1:** ${before}`), projectOf(`- **R1:** ${after}`));
  expect(renderMarkdown(specs, markdownStyle(markdownText))).toBe(
    `**fn-1-lamp**\n\n- **R1** reworded: ${marked}`,
  );
});
