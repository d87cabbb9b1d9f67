import { expect, test } from 'vitest';
import { mergeBodies } from './merge';
import { projectionOf } from './units';

const SPEC = `---
owner: team
---
# Lamp

## Goal <!-- scope: business -->

A room needs light.

## Acceptance Criteria

- **R1:** The lamp turns on at dusk. [user]
- **R2:** A knob dims it slowly.

## Sync Log

- An old comment
`;

function merge(from: string, to: string, flow = SPEC, keep?: 'flow' | 'tracker') {
  const baseTracker = projectionOf(flow).replaceAll('- **', '* **').replace('[user]', '\\[user\\]');
  expect(baseTracker).toContain(from);
  return mergeBodies(
    { baseFlow: flow, baseTracker, flow, tracker: baseTracker.replace(from, to) },
    keep,
  );
}

test('the tracker gets no frontmatter, scope comment or Sync Log', () => {
  expect(projectionOf(SPEC)).toBe(
    SPEC.slice(SPEC.indexOf('# Lamp'), SPEC.indexOf('\n\n## Sync')).replace(/ <!--.*/, ''),
  );
});

test.for([SPEC, SPEC.replaceAll('\n', '\r\n')])(
  'an edit changes its line and no other byte (%#)',
  (flow) => {
    expect(merge('at dusk', 'at early dusk', flow)).toEqual({
      text: flow.replace('at dusk', 'at early dusk'),
      clashes: [],
    });
  },
);

test.for([
  ['slowly.', 'slowly.\n* **R17:** It sings.', '- Proposed: **R17:** It sings.'],
  ['slowly.', 'slowly.\n* **R1:** It sings.', '- Proposed: **R1:** It sings.'],
  ['slowly.', 'slowly. [user]', 'slowly. (user)'],
] as const)('a pull invents no R-ID or source: %s to %j', ([from, to, expected]) => {
  const { text, clashes } = merge(from, to);
  expect([text, clashes]).toEqual([expect.stringContaining(expected), []]);
});

test.for([
  [
    '**R2:** A knob',
    '**R2:** A timer ends it.\n* **R3:** A knob',
    'another meaning or number',
    undefined,
  ],
  ['slowly.', 'slowly.\n```', 'unclosed fence', undefined],
  ['\n* **R2:** A knob dims it slowly.', '', 'lacks R2', 'tracker'],
  ['## Goal\n\nA room needs light.\n\n', '', 'was deleted in the tracker', 'tracker'],
] as const)('%j to %j waits for a person', ([from, to, why, kept]) => {
  expect(merge(from, to)).toMatchObject({
    text: SPEC,
    clashes: [{ why: expect.stringContaining(why) as string, kept: undefined }],
  });
  expect(merge(from, to, SPEC, 'tracker').clashes[0]?.kept).toBe(kept);
});
