import { expect, test } from 'vitest';
import { openFixture } from '../../../test/support/findings';
import { Refusal } from '../../base/errors';
import { requireBody, requireSpec } from '../lookup';
import { planNumbering } from './numbering';

function number(source: string) {
  const { project, history } = openFixture(source);
  const spec = requireSpec(project, 'fn-1');
  const plan = planNumbering(spec, requireBody(spec), history);
  return plan instanceof Refusal ? plan.code : plan.criteria.map(({ id }) => id).join(' ');
}

const lamp = (flags: string, ...lines: string[]) =>
  [`\n=== specs/fn-1-lamp.md${flags && ` (${flags})`}`, '## Acceptance', ...lines].join('\n');
const table = (cell: string) => `\n## Coverage\n| Req | What |\n|---|---|\n| ${cell} | Off. |`;
const MIXED = lamp('', '- **R1:** On.', '- Dims.');

test.for([
  ['nothing else', MIXED, 'R2'],
  ['history', lamp('commit 1', '- **R1:** On.', '- **R5:** Off.') + MIXED, 'R6'],
  ['a task', `${MIXED}\n=== tasks/fn-1-lamp.1.md\n---\nsatisfies: [R3]\n---`, 'R4'],
  ['a table row', MIXED + table('R2-R4'), 'R5'],
  ['a hidden criterion', `${MIXED}\n## Power\n- **R2:** Off.`, 'R3'],
  ['a malformed label', `${MIXED}\n- **R-2:** Off.`, 'R3'],
] as const)('numbers start above those that %s has used', ([, source, ids]) => {
  expect(number(source)).toBe(ids);
});

test('a frozen criterion that lost its label gets it back, once', () => {
  expect(
    number(
      lamp('commit 1, reviewed', '- **R1:** On.', '- **R2:** Dims.') +
        lamp('reviewed', '- Off.', '- **R1:** On.', '- Dims.', '- Dims.'),
    ),
  ).toBe('R3 R2 R4');
});

test.for([
  lamp('', '- On.') + table('R1'),
  lamp('', '- On.') + table('R1-R2'),
  lamp('', '- R1 On.', '- R2 Dims.'),
])('it refuses to guess: %j', (source) => {
  expect(number(source)).toBe('numbering-unclear');
});
