import { expect, test } from 'vitest';
import { openFixture } from '../../../test/support/findings';
import { requireSpec, requireTask } from '../../specs/lookup';
import { nodesAt } from '../../views/node';
import { specsView } from '../../views/specs';
import { findReceipt } from '../receipts';
import { SourceFile } from '../../workspace/source-file';
import { haveSameWords } from '../../specs/changed/words';
import { finishingGaps, specGaps, stopsPerson } from './established';
import type { Facts } from './facts';
import type { Gap } from './gap';
import { survivalOf } from './work-facts';
import type { WorkFacts } from './work-gaps';

const TASK = 'fn-1-lamp.1';
const REVIEWS = { env: { FLOW_REVIEW_BACKEND: 'codex' } };

function lamp({ criteria = '- **R1:** It dims.', record = {}, settings = {}, sidecar = {} } = {}) {
  const { project } = openFixture(`
=== .flow/specrill.json
${JSON.stringify(settings)}
=== specs/fn-1-lamp.json
${JSON.stringify({ id: 'fn-1-lamp', status: 'open', ...sidecar })}
=== specs/fn-1-lamp.md
# Lamp
## Acceptance Criteria
${criteria}
=== tasks/${TASK}.md (done)
---
satisfies: [R1]
---
## Done summary
Built.
## Evidence
<!-- specrill:done ${JSON.stringify({ version: 1, criteria: { R1: 'It dims.' }, ...record })} -->`);
  return requireSpec(project, 'fn-1');
}

const factsWith = (more: Partial<Facts> = {}): Facts => ({
  tree: { head: 'a'.repeat(40), branch: 'main', dirty: [] },
  work: new Map(),
  gates: new Map(),
  receipts: [],
  deferred: [],
  fromTop: (file) => file,
  ...more,
});

const named = (gaps: readonly Gap[]) => gaps.map(({ kind, evidence }) => `${kind} ${evidence}`);
const gapsOf = (spec = lamp(), more: Partial<Facts> = {}) =>
  named(specGaps(spec, factsWith(more), { env: {} }));

test.each([
  ['It dims.', '**it**  _DIMS_ [inferred]', true],
  ['See the guide, then stop', 'See [the guide](docs/a.md); then `stop`.', true],
  ['It has: - a knob - a cord', 'It has: * a knob * a cord', true],
  ['灯可以调光', '灯可以 调光。', true],
  ['It dims.', 'It never dims.', false],
  ['Under 1.5 s', 'Under 15 s', false],
  ['It takes < 5', 'It takes > 5', false],
  ['Down to -5', 'Down to 5', false],
  ['a != b', 'a = b', false],
  ['灯可以调光', '灯不可以调光', false],
])('"%s" and "%s" have the same words: %s', (a, b, same) => {
  expect(haveSameWords(a, b)).toBe(same);
});

test.each([
  ['- **R1:** It\n  *dims* [user]', []],
  ['- **R1:** It flickers.', ['criteria contrary']],
  ['- **R2:** It hums.', ['criteria contrary', 'criteria missing']],
  ['- ~~**R1:** It dims.~~ Retired.', []],
  ['- **R1:** It dims.\n- **R2:** It hums.', ['criteria missing']],
])('with the criteria %j, the gaps are %j', (criteria, gaps) => {
  expect(gapsOf(lamp({ criteria }))).toEqual(gaps);
});

test('a record of a newer version proves nothing, and contradicts nothing', () => {
  expect(gapsOf(lamp({ record: { version: 2 } }))).toEqual(['criteria missing']);
});

test.each<[Partial<WorkFacts>, string[]]>([
  [{}, []],
  [{ found: false }, []],
  [{ outside: ['b'] }, []],
  [{ outside: ['b'], content: 'gone', summaryInHead: true }, []],
  [{ outside: ['b'], content: 'partly' }, ['work missing']],
  [{ outside: ['b'], content: 'undone', summaryInHead: true }, ['work contrary']],
  [{ content: 'undone' }, ['work contrary']],
  [{ revertedBy: 'c', content: 'gone', summaryInHead: true }, ['work contrary']],
  [{ revertedBy: 'c' }, []],
])('work that is %j has the gaps %j', (more, gaps) => {
  const usual = { cited: ['b'], found: true, outside: [], summaryInHead: false };
  const work = new Map([[TASK, { ...usual, content: 'present' as const, ...more }]]);
  expect(gapsOf(lamp(), { work })).toEqual(gaps);
});

test.each([
  ['a', 'a\nb\nc', 'x\r\n  b\r\n', 'present'],
  ['a', 'a\nb\nc\nd', 'a\nb', 'partly'],
  ['a', 'a\nb', 'a\nz', 'gone'],
  ['a\nb', 'a', 'a\nb\nz', 'gone'],
  ['a\nb', 'a', 'z', 'present'],
])('a change from %j to %j, in a file that is now %j, is %s', (before, after, now, content) => {
  expect(survivalOf([{ before, after, now }])).toBe(content);
});

test.each([
  [{ current: true }, [], ['finding contrary']],
  [{ current: false, changed: ['README.md'] }, [], ['finding contrary']],
  [{ current: false, changed: ['a.ts'] }, [], ['finding missing']],
  [{ current: false }, [], ['finding missing']],
  [{ current: true }, ['It burns'], []],
])('a finding in a receipt that is %j, with %j deferred, gives %j', (state, deferred, gaps) => {
  const spec = lamp();
  const open_p0p1 = [{ severity: 'P0', reason: 'It burns', file: 'a.ts:3' }];
  const text = JSON.stringify({ type: 'impl_review', id: TASK, verdict: 'NEEDS_WORK', open_p0p1 });
  const receipts = [findReceipt(spec.project, SourceFile.of('r.json', text)) ?? []]
    .flat()
    .map((receipt) => ({ ...receipt, reason: '', changed: undefined, ...state }));
  expect(gapsOf(spec, { receipts, deferred })).toEqual(gaps);
});

test('missing evidence stops a person only where the project asks for it', () => {
  const stopping = (requireEvidence: unknown, gates: Facts['gates'] = new Map()) => {
    const spec = lamp({ settings: { gates: { test: 'true' }, requireEvidence } });
    const gaps = finishingGaps(requireTask(spec.project, TASK), factsWith({ gates }), REVIEWS);
    return named(gaps.filter((gap) => stopsPerson(spec, gap)));
  };
  expect(stopping(undefined)).toEqual([]);
  expect(stopping(false, new Map([['test', 'failed']]))).toEqual(['gates contrary']);
  expect(stopping(['gates'])).toEqual(['gates missing']);
  expect(stopping(true, new Map([['test', 'passed']]))).toEqual(['work missing', 'review missing']);
});

test.each([
  ['unknown', ['review missing']],
  ['ship', []],
  ['not_required', []],
])('with reviews on, a completion review that is %s gives %j', (status, gaps) => {
  const spec = lamp({ sidecar: { completion_review_status: status } });
  expect(named(specGaps(spec, factsWith(), REVIEWS))).toEqual(gaps);
});

test('an override holds for the gap that it names, and for no later one', () => {
  const criteria = '- **R1:** It flickers.';
  const gaps = specGaps(lamp({ criteria }), factsWith(), { env: {} });
  const record = { override: { by: 'me', at: '2026-01-01', gaps } };
  expect(gapsOf(lamp({ criteria, record }))).toEqual([]);
  expect(gapsOf(lamp({ criteria: '- **R1:** It hums.', record }))).toEqual(['criteria contrary']);
});

test('the Specs view does not show a changed criterion or its task as done', () => {
  const { project } = lamp({ criteria: '- **R1:** It flickers.' });
  const [handover, ...groups] = nodesAt(specsView(project, 'me', [], {}, factsWith()), [
    'fn-1-lamp',
  ]);
  expect(handover?.label).toBe('Plan');
  expect(groups.map(({ description }) => description)).toEqual(['0 of 1 done', '0 of 1 done']);
  const row = { tone: 'bad', description: expect.stringContaining('criterion changed') as string };
  expect(groups.flatMap((group) => group.children?.())).toMatchObject([row, row]);
});
