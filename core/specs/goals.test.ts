import { expect, test } from 'vitest';
import { openFixture } from '../../test/support/findings';
import { depending, LAMP } from '../../test/support/lamp';
import { showSpec } from '../dialects/flow/show';
import { findSkip } from '../loops/pilot/decisions';
import { candidateOf } from '../loops/pilot/facts';
import { briefOf } from '../steps/brief';
import { findNextStep } from '../steps/next';
import { nodeIn } from '../views/node';
import { specsView } from '../views/specs';
import { isGoal } from './goals';
import { goalOf } from './handovers';
import { requireSpec } from './lookup';

function open(log: string, children = ['fn-1-lamp']) {
  const { project } = openFixture(`${LAMP}
    === specs/fn-2-home.md
    # Light the home
    ${log}${children.length > 0 ? depending('fn-2-home', children) : ''}`);
  return { project, spec: requireSpec(project, 'fn-2') };
}

const LOG = '## Goal log\n    - 2026-11-01: goal captured from prd.md';

test.for([
  [LOG, true],
  ['## Goal Log', true],
  ['See the goal log.', false],
  ['<!--\n    ## Goal log\n    -->', false],
] as const)('%j makes a goal: %s', ([text, expected]) => {
  expect(isGoal(open(text).spec)).toBe(expected);
});

test('a goal shows with its children', () => {
  const { project, spec } = open(LOG);
  expect(goalOf(spec)).toBe('');
  expect(showSpec(spec)).toMatchObject({
    is_goal: true,
    children: [{ id: 'fn-1-lamp', status: 'open', tasks: 2 }],
  });
  expect(briefOf(project, true).markdown).toContain('(goal; children: fn-1-lamp)');
  const node = nodeIn(specsView(project, 'me', []), spec.id);
  expect(node?.description).toBe('goal · 0/1');
  const parts = node?.children?.() ?? [];
  expect(parts.map(({ label }) => label)).toEqual(['Criteria', 'Children']);
  expect(parts[1]?.children?.().map(({ key }) => key)).toEqual(['fn-1-lamp']);
});

test('a goal that waits for nothing is still not planned or built', () => {
  const { spec } = open(LOG, []);
  expect(findNextStep([spec], { actor: 'me', requirePlanReview: true })).toBeUndefined();
  expect(findSkip(candidateOf(spec, 'me'))).toContain('goal');
});
