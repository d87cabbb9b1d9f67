import { expect, test } from 'vitest';
import { boundariesOf, goalOf as goalPointsOf } from '../../core/pr/spec-text';
import { planRenumbering } from '../../core/specs/citations/citations';
import { goalOf } from '../../core/specs/handovers';
import { requireSpec, requireTask } from '../../core/specs/lookup';
import { listedPathsOf } from '../../core/specs/task-paths';
import { expectFindings, openFixture } from '../support/findings';
import { LAMP } from '../support/lamp';

// Spec and task bodies as flow-next 9 writes them.

const spec = (title: string, goal: string, boundaries: string) => `
    === specs/fn-2-fan.md
    # ${title}

    Not the goal.

    ## ${goal}
    <!-- Say why. -->
    Rooms get hot.

    ## Acceptance Criteria
    <!--
    - **R1:** A sample.
    -->
    - **R1:** The fan turns.
    - **R2:** The fan stops.

    \`\`\`
    - **R3:** Another sample.
    \`\`\`

    ## ${boundaries}
    <!-- - A sample. -->
    - No heating.

    ## Resolved via Research
    Builds on fn-1:R2, and on fn-1:R7.

    ## Resolved via Experiment
    It turns.`;

test.for([
  ['Fan', 'Goal & Context', 'Boundaries'],
  ['Context menu', 'Overview', 'Non-goals'],
  ['Boundaries on the map', 'Context', 'Boundaries / non-goals'],
  ['Acceptance criteria editor', 'Goal & Context', 'Boundaries'],
] as const)('"%s", with %s and %s', ([title, goal, boundaries]) => {
  const source = LAMP + spec(title, goal, boundaries);
  const fan = requireSpec(openFixture(source).project, 'fn-2');
  expect(goalOf(fan)).toBe('Rooms get hot.');
  expect(goalPointsOf(fan)).toEqual(['Rooms get hot.']);
  expect(boundariesOf(fan)).toEqual(['No heating.']);
  expect(fan.criteria.all.map(({ text }) => text)).toEqual(['The fan turns.', 'The fan stops.']);
  expectFindings(source);
});

test("fn-1:R2 is the other spec's criterion", () => {
  const { project } = openFixture(LAMP + spec('Fan', 'Overview', 'Boundaries'));
  const editsInFan = (id: string) =>
    planRenumbering(requireSpec(project, id), new Map([['R2', 'R5']])).flatMap((change) =>
      change.path.includes('fn-2') && 'edits' in change
        ? change.edits.map(({ start }) => start)
        : [],
    );
  const text = requireSpec(project, 'fn-2').body?.text ?? '';
  const cited = text.indexOf('fn-1:R2') + 'fn-1:'.length;
  expect(editsInFan('fn-1')).toEqual([cited]);
  expect(editsInFan('fn-2')).not.toContain(cited);
});

test('a plain Touches line above the description lists paths', () => {
  const source = LAMP.replace(
    '# Wire the switch',
    '# Wire the switch\n\n    Touches: src/switch.ts, src/wires/**\n',
  );
  const { body } = requireTask(openFixture(source).project, 'fn-1.1');
  expect(body && listedPathsOf(body)).toMatchObject([
    { list: 'touches', path: 'src/switch.ts' },
    { list: 'touches', path: 'src/wires/**' },
  ]);
  expectFindings(source);
});
