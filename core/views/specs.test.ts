import { expect, test } from 'vitest';
import { openFixture } from '../../test/support/findings';
import { anchor, LAMP } from '../../test/support/lamp';
import { foundNodes } from './found';
import { nodeIn, nodesAt } from './node';
import { projectName } from './project-name';
import { specsView } from './specs';

const { project } = openFixture(`${LAMP}
    === specs/fn-2-fan.md
    # Fan
    It stands by the heater.
    ## Open Questions
    - How fast? ${anchor('a1', 'open')}
    - How loud? ${anchor('a2', 'open')}
    === specs/fn-3-heater.md
    # Heater
    === tasks/fn-3-heater.1.md (done)
    === tasks/fn-3-heater.2.md (in_progress)
    === specs/fn-4-timer.md
    # Timer
    === specs/fn-4-timer.json
    {"id": "fn-4-timer", "title": "Timer", "depends_on_epics": ["fn-3-heater"]}
    === specs/fn-5-idea.md
    # Idea
    === specs/fn-6-old.md (done)
    # Old
    === tasks/fn-6-old.1.md (done)`);

test('each group has its own icon, and a row its progress and what waits for a person', () => {
  const rows = specsView(project, 'me', []).flatMap(({ label, expanded, children }) =>
    (children?.() ?? []).map((row) => [label, expanded, row.key, row.icon, row.lead, row.badge]),
  );
  expect(rows).toEqual([
    ['Needs you', true, 'fn-2-fan', 'question', undefined, '2'],
    ['In progress', true, 'fn-3-heater', 'play-circle', '1/2', undefined],
    ['Ready', true, 'fn-1-lamp', expect.stringContaining('circle'), '0/2', undefined],
    ['Waiting', true, 'fn-4-timer', 'watch', undefined, undefined],
    ['Draft', true, 'fn-5-idea', 'edit', undefined, undefined],
    ['Closed', false, 'fn-6-old', 'pass', undefined, undefined],
  ]);
});

const searched = (search: string) => specsView(project, 'me', [], { search });

test('a search finds a full id, puts a title first, and shows the task that an id names', () => {
  expect(searched('fn-3-heater')[0]?.key).toBe('fn-3-heater');
  expect(searched('heater')[0]?.key).toBe('fn-3-heater');
  const view = searched('fn-1.2');
  expect(nodeIn(view, 'fn-1-lamp')?.expanded).toBe(true);
  expect(nodesAt(view, ['fn-1-lamp']).map(({ label }) => label)).toEqual(['fn-1.2 Fit the dimmer']);
});

test('Go To puts the best match first, whichever project has it', () => {
  const other = openFixture('=== specs/fn-1-stove.md\n# Stove\nNo heater is needed.').project;
  const labels = (text: string) => foundNodes([other, project], text).map(({ node }) => node.label);
  expect(labels('heater')[0]).toBe('fn-3 Heater');
  expect(labels('heater')).toContain('fn-1 Stove');
  expect(labels('fn-1.2')[0]).toBe('fn-1.2 Fit the dimmer');
  expect(labels('fn-3-heater')[0]).toBe('fn-3 Heater');
});

test('projects in folders of one name are told apart by their parents', () => {
  const roots = ['/a/web/app', '/a/phone/app', '/a/api'];
  expect(roots.map((root) => projectName(root, roots))).toEqual(['web/app', 'phone/app', 'api']);
});

test('the spec that is marked ready is next, and not an older draft', () => {
  const marked = openFixture(`
    === specs/fn-1-idea.md
    # Idea
    === specs/fn-2-fan.md
    # Fan
    ## Acceptance Criteria
    - **R1:** Fan spins.
    === specs/fn-2-fan.json
    {"id": "fn-2-fan", "title": "Fan", "ready": true}`).project;
  const view = specsView(marked, 'me', []);
  expect(['fn-1-idea', 'fn-2-fan'].map((id) => nodeIn(view, id)?.description)).toEqual([
    'no tasks',
    'next: plan its tasks',
  ]);
});
