import { expect, test } from 'vitest';
import { mergeBodies } from '../sync/merge';
import { inSpecForm, issueTextOf } from './issue-text';

const SPEC = `# Lamp

- Not a criterion [R1]

## Acceptance Criteria

- **R1:** The lamp turns on
  at dusk. [user]
  - Unlike [R2]
- **R2:** A knob dims it slowly.
- **R3 (power):** It needs no battery.
- [x] It was drawn.

\`\`\`
- **R9:** A sample.
\`\`\`
`;
const ISSUE = issueTextOf(SPEC, undefined);

function merge(from: string, to: string, keep?: 'flow' | 'tracker', flow = SPEC) {
  expect(ISSUE).toContain(from);
  const bodies = { baseFlow: SPEC, baseTracker: ISSUE, flow, tracker: ISSUE.replace(from, to) };
  return mergeBodies(inSpecForm(bodies, undefined), keep);
}

test('the bullets of the criteria become a checklist, and nothing else does', () => {
  expect(ISSUE).toBe(
    SPEC.replace(
      /- \*\*R1[^]*- \[x\]/,
      `- [ ] The lamp turns on
  at dusk. [user] [R1]
  - [ ] Unlike [R2]
- [ ] A knob dims it slowly. [R2]
- [ ] **R3 (power):** It needs no battery.
- [x]`,
    ).trim(),
  );
  expect(issueTextOf(SPEC.replaceAll('\n', '\r\n'), undefined)).toBe(ISSUE);
});

test.for([
  ['- [ ] A knob', '- [x] A knob', '', ''],
  ['- [ ] A knob', '- A knob', '', ''],
  ['slowly. [R2]', 'slowly.', '', ''],
  ['slowly. [R2]', 'slowly. \\[R2\\]', '', ''],
  ['on\n  at dusk. [user] [R1]', 'on [R1]\n  at dusk. [user]', '', ''],
  ['slowly. [R2]', 'slowly. [R2] Or fast.', 'slowly.', 'slowly. Or fast.'],
  ['it slowly. [R2]', 'it very slowly.', 'slowly', 'very slowly'],
  ['dusk', 'dawn', 'dusk', 'dawn'],
  ['Unlike', 'Quite unlike it or', 'Unlike', 'Quite unlike it or'],
  ['no battery', 'a battery', 'no battery', 'a battery'],
  ['was drawn', 'was well drawn', 'was drawn', 'was well drawn'],
  ['drawn.', 'drawn.\n- [ ] It hums.', 'drawn.', 'drawn.\n- It hums.'],
  ['drawn.', 'drawn.\n- [ ] It hums. [R4]', 'drawn.', 'drawn.\n- Proposed: **R4:** It hums.'],
  ['drawn.', 'drawn.\n- [ ] It hums. [R2]', 'drawn.', 'drawn.\n- Proposed: **R2:** It hums.'],
] as const)('%j to %j in the issue', ([from, to, was, is]) => {
  expect(merge(from, to)).toEqual({ text: SPEC.replace(was, is), clashes: [] });
});

test('a criterion that the issue lost is a conflict, and its side retires the R-ID', () => {
  const line = '- [ ] A knob dims it slowly. [R2]\n';
  expect(merge(line, '')).toMatchObject({ text: SPEC, clashes: [{ kept: undefined }] });
  expect(merge(line, '', 'flow').text).toBe(SPEC);
  expect(merge(line, '', 'tracker').text).toBe(
    SPEC.replace('A knob dims it slowly.', '~~A knob dims it slowly.~~ Removed in the tracker.'),
  );
});

test("the issue's side leaves a criterion that only the spec has", () => {
  const flow = SPEC.replace('slowly.', 'fast.\n- **R4:** It hums.');
  expect(merge('slowly', 'gently', 'tracker', flow).text).toBe(flow.replace('fast', 'gently'));
});

test.for([ISSUE.slice(ISSUE.indexOf('## Acc')), ISSUE])(
  'only the spec can win when all its criteria are gone (%#)',
  (gone) => {
    const { text, clashes } = merge(gone, '', 'tracker');
    expect(text).toContain(SPEC.slice(SPEC.indexOf('## Acc')));
    expect(clashes).toContainEqual(expect.objectContaining({ kept: undefined }));
  },
);
