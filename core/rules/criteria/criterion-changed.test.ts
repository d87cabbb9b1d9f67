import { expect, test } from 'vitest';
import { expectFindings, openFixture } from '../../../test/support/findings';
import { openProject } from '../../dialects/open';
import { coverageOf, shownState } from '../../specs/coverage';
import { requireSpec } from '../../specs/lookup';
import type { Project } from '../../specs/project';
import { checkProject } from '../engine/check';
import { planFixAll, withChanges } from '../engine/fix-all';

const spec = (flags: string, text: string, id = 'fn-1-lamp') =>
  `=== specs/${id}.md (${flags})\n## Acceptance Criteria\n- **R1:** ${text}\n`;
const task = (flags: string, { number = 1, commit = 'abc1234', satisfies = 'R1' } = {}) =>
  `=== tasks/fn-1-lamp.${number}.md (${flags})\n---\nsatisfies: [${satisfies}]\n---\n## Description\nx\n## Acceptance\nx\n## Done summary\n${commit ? 'Built.' : 'TBD'}\n## Evidence\n- Commits: ${commit}\n`;

const MARK = '#   ^^ criterion-changed\n';
const BUILT = spec('commit 1', 'It dims.') + task('commit 1');
const CHANGED = BUILT + spec('now', 'It never dims.') + MARK;

test('it gives the old and new words and the finished tasks', () => {
  const [finding] = expectFindings(task('commit 1', { number: 2 }) + CHANGED);
  expect(finding?.message).toMatch(
    /^R1 changed after fn-1-lamp\.1 and fn-1-lamp\.2 were done\. It said "It dims\." and now says "It never dims\."/,
  );
  expect(finding?.related).toHaveLength(2);
});

test('of a long criterion it shows the part that differs', () => {
  const long = (last: string) => `${'Many words come first. '.repeat(20)}It ${last}.`;
  const source = spec('commit 1', long('dims')) + task('commit 1') + spec('now', long('hums'));
  expect(expectFindings(source + MARK)[0]?.message).toMatch(/"….*It dims\.".*"….*It hums\."/);
});

test.each([
  ['in a buffer', BUILT + spec('saved', 'It dims.') + spec('now', 'It hums.') + MARK],
  ['in a closed spec', BUILT + spec('done', 'It hums.') + MARK],
  [
    'though later work was for the new words',
    BUILT +
      spec('commit 2', 'It hums.') +
      task('commit 2', { number: 2 }) +
      spec('now', 'It hums.') +
      MARK,
  ],
])('a change is found %s', (_name, source) => {
  expect(expectFindings(source)).toHaveLength(1);
});

test.each([
  ['only markup differs', BUILT + spec('now', 'it *DIMS* [user]')],
  ['the words came back', BUILT + spec('commit 2', 'It hums.') + spec('now', 'It dims.')],
  [
    'it was reworded before the task was done',
    spec('commit 1', 'It dims.') +
      task('commit 1', { commit: '' }) +
      spec('commit 2', 'It hums.') +
      task('commit 2'),
  ],
  [
    'the task was committed before its plan',
    spec('commit 1', 'It dims.') +
      task('commit 1', { satisfies: 'R1, R2' }) +
      spec('commit 2', 'It hums.\n- **R2:** It is red.'),
  ],
  ['the task was reset', BUILT + spec('now', 'It hums.') + task('now', { commit: '' })],
  [
    'the task was finished again',
    BUILT + spec('now', 'It hums.') + task('now', { commit: 'def5678' }),
  ],
  [
    'that was committed',
    BUILT + spec('commit 2', 'It hums.') + task('commit 2', { commit: 'def5678' }),
  ],
])('nothing is found if %s', (_name, source) => {
  expect(expectFindings(source)).toEqual([]);
});

function decide(title: RegExp) {
  const { project, history } = openFixture(CHANGED);
  const fix = checkProject(project, history)[0]
    ?.fixes?.()
    .find((each) => title.test(each.title));
  const after = openProject(
    withChanges(project.snapshot, fix?.changes ?? []),
    undefined,
    history.baselines,
  );
  return { after, history, findings: checkProject(after, history) };
}

const stateIn = (project: Project) => coverageOf(requireSpec(project, 'fn-1')).map(shownState);

function edited(project: Project, path: string, from: string, text: string) {
  const start = project.snapshot.file(path)?.text.indexOf(from) ?? -1;
  const edits = [{ start, end: start + from.length, text }];
  return openProject(
    withChanges(project.snapshot, [{ path, edits }]),
    undefined,
    project.baselines,
  );
}

test('check --fix decides nothing', () => {
  const { project, history } = openFixture(CHANGED);
  expect(planFixAll(project, history).applied).toEqual([]);
});

test('an acceptance holds for those words only', () => {
  const { after, history, findings } = decide(/^Accept/);
  expect([findings, stateIn(after)]).toEqual([[], ['done']]);
  const again = edited(after, '.flow/specs/fn-1-lamp.md', 'never', 'rarely');
  expect(stateIn(again)).toEqual(['changed']);
  expect(checkProject(again, history)[0]?.message).toContain('It said "It never dims."');
});

test('reopening holds for as long as its task satisfies the criterion', () => {
  const { after, findings } = decide(/^Reopen/);
  expect([findings, stateIn(after)]).toEqual([[], ['in-progress']]);
  expect(after.task('fn-1-lamp.2')?.body?.text).toContain(
    '- Before: It dims.\n- Now: It never dims.',
  );
  expect(stateIn(edited(after, '.flow/tasks/fn-1-lamp.2.md', '[R1]', '[]'))).toEqual(['changed']);
});
