import { expect, test } from 'vitest';
import { openFixture } from '../../test/support/findings';
import { KIRO, OPENSPEC, SPEC_KIT } from '../../test/support/format-projects';
import { anchor, depending } from '../../test/support/lamp';
import { loadFacts, type Facts } from '../evidence/established/facts';
import type { Project } from '../specs/project';
import { NO_OUTLOOK } from './facts';
import { findIdle } from './idle';
import type { Notice } from './model';
import { loadOutlook } from './outlook';
import { overviewOf } from './overview';
import { renderOverviewPanel } from './page/render';

const NOW = Date.parse('2026-03-10T12:00:00Z');

async function overview(source: string, more: Partial<Facts> = {}) {
  const { project } = openFixture(source);
  const established = { ...(await loadFacts(project, undefined, project.specs)), ...more };
  const { steps } = await outlook(project, true, established);
  const idle = await findIdle(project.specs, undefined, [], NOW);
  return overviewOf(project, { steps, idle, established, runs: [], now: NOW });
}

function outlook(project: Project, trusted: boolean, facts?: Facts) {
  const { layout } = project.snapshot;
  const session = { cwd: layout.root, env: {}, trusted, layout, git: undefined };
  return loadOutlook(session, project, facts, []);
}

const said = (notices: readonly Notice[]) =>
  notices.map(({ label, task, spec, text }) => `${label} ${task ?? spec?.shortId ?? '-'}: ${text}`);

const claimed = (id: string, at: string) => `
    === tasks/${id}.md
    === tasks/${id}.json
    { "id": "${id}", "status": "in_progress", "assignee": "agent-1", "updated_at": "${at}" }`;

const PROJECT = `
    === specs/fn-1-a.md (done)
    === specs/fn-2-b.md
    === tasks/fn-2-b.1.md (blocked)
    === specs/fn-3-c.md
    ## Acceptance Criteria
    - **R1:** It is on.
    - **R2:** It dims.
    - It is quiet.
    === tasks/fn-3-c.1.md (done)
    ---
    satisfies: [R1]
    ---
    # Wire${claimed('fn-3-c.2', '2026-03-05T09:00:00Z')}${claimed('fn-3-c.3', '2026-03-08T09:00:00Z')}
    === specs/fn-4-d.md
    === tasks/fn-4-d.1.md (done)
    === specs/fn-5-e.md
    ## Open Questions

    - Which bulb? ${anchor('0123456789abcdef', 'open')}
    === specs/fn-6-f.md
    # Later${depending('fn-6-f', ['fn-1-a', 'fn-3-c', 'fn-99-gone'])}
    === specs/fn-7-g.md`;

test('each open spec is one card, in the column of its group', async () => {
  const { columns, shelves } = await overview(PROJECT);
  expect(columns.map(({ label, cards }) => [label, ...cards.map((c) => c.shortId)])).toEqual([
    ['Needs you', 'fn-2', 'fn-5'],
    ['In progress', 'fn-3', 'fn-4'],
    ['Ready'],
    ['Waiting', 'fn-6'],
    ['Draft', 'fn-7'],
  ]);
  expect(shelves).toMatchObject([{ label: 'Closed', specs: [{ id: 'fn-1-a' }] }]);
  expect(columns[1]?.cards[0]).toMatchObject({
    tasks: [{ status: 'done' }, { status: 'in_progress' }, { status: 'in_progress' }],
    proofs: { claimed: 1, none: 1, passing: 0, failing: 0, stale: 0 },
    unnumbered: 1,
    holders: ['agent-1'],
    target: { file: '.flow/specs/fn-3-c.md', line: 1 },
  });
  expect(columns[0]?.cards[1]?.step).toMatchObject({
    who: 'person',
    subject: { step: 'answer', spec: 'fn-5-e' },
  });
});

test('what waits and what is stuck are each said once, with a place and an action', async () => {
  const { waiting, stuck } = await overview(PROJECT);
  expect(said(waiting)).toEqual(['question fn-5: Which bulb?']);
  expect(waiting[0]).toMatchObject({
    target: { file: '.flow/specs/fn-5-e.md', line: 3 },
    action: { command: 'answerQuestion', subject: { question: '0123456789abcdef' } },
  });
  expect(said(stuck)).toEqual([
    expect.stringMatching(/^blocked fn-2\.1: /),
    'idle fn-3.2: agent-1 has held it for 5 days, with no sign of work in the last 3.',
    'finished fn-4: Its tasks are done, and it is not closed.',
  ]);
  expect(stuck.slice(0, 2).map(({ action }) => action)).toMatchObject([
    { command: 'unblockTask', subject: { task: 'fn-2-b.1' } },
    { command: 'releaseTask', subject: { task: 'fn-3-c.2' } },
  ]);
});

test('a failed gate is stuck once, though it stops every spec', async () => {
  const { stuck } = await overview(
    `
    === .flow/specrill.json
    { "gates": { "test": "npm test" } }
    === specs/fn-1-a.md
    === specs/fn-2-b.md`,
    { gates: new Map([['test', 'failed']]) },
  );
  expect(said(stuck)).toEqual(['gate failed -: The gate "test" failed on this code.']);
});

test('the graph tells a wait that is over from one that holds, and shows a missing spec', async () => {
  const [cluster, ...others] = (await overview(PROJECT)).dependencies;
  expect(others).toEqual([]);
  expect(cluster?.edges.map(({ from, isMet }) => [from, isMet])).toEqual([
    ['fn-1-a', true],
    ['fn-3-c', false],
    ['fn-99-gone', false],
  ]);
  expect(cluster?.nodes.find(({ id }) => id === 'fn-99-gone')?.group).toBe('missing');
});

test('a cycle and a spec that waits for itself are drawn, and a long chain is listed', async () => {
  const spec = (id: string, after: string) => `\n    === specs/${id}.md${depending(id, [after])}`;
  const chain = Array.from({ length: 60 }, (_, n) => spec(`fn-${n + 11}-x`, `fn-${n + 10}-x`));
  const source = [spec('fn-1-a', 'fn-2-b'), spec('fn-2-b', 'fn-1-a'), spec('fn-3-c', 'fn-3-c')];
  const { html } = renderOverviewPanel(await overview([...source, ...chain].join('')), true);
  expect(html.match(/class="arrow/g)).toHaveLength(3);
  expect(html).not.toContain('NaN');
  expect(html).toContain('These 61 specs are tied too closely to draw.');
  expect(html).toContain('fn-70</a> depends on fn-69.');
});

test.each([
  ['Kiro', KIRO, 'In progress: loans, Next: work on task 1.3', []],
  ['Spec Kit', SPEC_KIT, 'Ready: 005-feeds, Next: work on task T001', []],
  ['OpenSpec', OPENSPEC, 'Ready: add-waiver, Next: work on task 1.1', ['Current', 'Closed']],
])('a project of %s has its cards and steps', async (format, source, card, shelved) => {
  const { formats, columns, shelves } = await overview(source);
  expect(formats).toEqual([format]);
  expect(
    columns.flatMap(({ label, cards }) =>
      cards.map(({ id, step }) => `${label}: ${id}, ${step?.label ?? ''}`),
    ),
  ).toEqual([card]);
  expect(shelves.map(({ label }) => label)).toEqual(shelved);
});

test('an untrusted workspace has no steps and no buttons, and says why', async () => {
  expect((await outlook(openFixture(PROJECT).project, false)).steps.size).toBe(0);
  const all = await overview(PROJECT);
  expect(renderOverviewPanel(all, true).html).toContain('data-action');
  const { html } = renderOverviewPanel(all, false);
  expect(html).not.toContain('data-action');
  expect(html).toContain('Trust this workspace');
});

test('an empty project offers a first spec', () => {
  const { project } = openFixture('=== .flow/meta.json\n{}');
  const empty = overviewOf(project, { ...NO_OUTLOOK, established: undefined, runs: [], now: NOW });
  expect(renderOverviewPanel(empty, true).html).toMatch(/No specs yet.*newSpec/);
});
