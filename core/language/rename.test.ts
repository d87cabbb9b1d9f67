import { expect, test } from 'vitest';
import { expectChanges, openFixture } from '../../test/support/findings';
import { spanAt } from '../base/text';
import { planRename, refuseOtherIds } from './rename';
import { retirements } from './retire';
import { findReference } from './targets';

const SPEC = '.flow/specs/fn-1-lamp.md';

/** The caret is at the `‸` of `around`. */
function cursorAt(source: string, path: string, around: string) {
  const opened = openFixture(source);
  const file = opened.project.snapshot.file(path);
  const start = file?.text.indexOf(around.replace('‸', '')) ?? -1;
  if (!file || start < 0) throw new Error(`${path} lacks ${around}`);
  return { ...opened, file, offset: start + around.indexOf('‸') };
}

const lamp = (notes: string, flags = '') => `
=== specs/fn-1-lamp.md ${flags}
## Acceptance Criteria
- **R1:** Lamp turns on.
- **R2:** Lamp dims.
- **R3:** Lamp blinks.

${notes}`;

test.each([
  ['must not regress fn-2 (‸R1)', 'fn-2-fan R1'],
  ['merged into [[fn-2]] as R1-‸R2', 'fn-2-fan R2'],
  ['fn-2 R1–‸2', 'fn-2-fan R2'],
  ['‸R2 of fn-2', 'fn-2-fan R2'],
  ['`fn-2 ‸R2`', 'fn-2-fan R2'],
  ['fn-2 asks for more, in its ‸R9', 'fn-2-fan R9'],
  ['fn-2 must not slow it down (‸R1)', 'fn-1-lamp R1'],
  ['it goes to fn-2 (‸R3)', 'fn-1-lamp R3'],
  ['fn-99 (‸R1)', undefined],
  ['```\n‸R1\n```', undefined],
  ['fn-2.1/.2/‸.3', 'fn-2-fan.3'],
  ['fn-2.1, .2 and ‸.3', 'fn-2-fan.3'],
  ['fn-2.1-‸.3', 'fn-2-fan.3'],
  ['fn-2 task ‸.3', 'fn-2-fan.3'],
  ['fn-2.1 comes before ‸.3', 'fn-1-lamp.3'],
  ['phase-2 (‸.3)', 'fn-1-lamp.3'],
  ['fn-99.1/‸.3', undefined],
])('%j leads to %s', (around, expected) => {
  const source = `${lamp(around.replace('‸', ''))}
=== tasks/fn-1-lamp.3.md
=== tasks/fn-2-fan.3.md
=== specs/fn-2-fan.md
## Acceptance Criteria
- **R1:** Fan spins.
- **R2:** Fan slows.
- **R9:** Fan stops.`;
  const target = findReference(cursorAt(source, SPEC, around))?.targets[0];
  expect(
    target?.kind === 'criterion'
      ? `${target.spec.id} ${target.criterion.id}`
      : target?.kind === 'task'
        ? target.task.id
        : target?.kind,
  ).toBe(expected);
});

test('a number that is still cited is taken, although no criterion has it', () => {
  const { project, history } = openFixture(lamp('R4 was dropped.'));
  const [spec] = project.specs;
  const criterion = spec?.criteria.byId.get('R2');
  expect(() => spec && criterion && planRename(spec, criterion, history, 'R4')).toThrow(
    'R4 is in use in fn-1-lamp. R5 is free.',
  );
});

test('in a list of ids, anything but one criterion is refused', () => {
  const source = `${lamp('')}
=== tasks/fn-1-lamp.1.md
---
satisfies: [R1, R9]
requires: [fn-1.2]
---
# Wire it`;
  const refuse = (around: string) => () =>
    refuseOtherIds(cursorAt(source, '.flow/tasks/fn-1-lamp.1.md', around));
  expect(refuse('R9‸')).toThrow('"R9" does not name one criterion');
  for (const around of ['R1,‸ ', 'fn‸-1.2']) expect(refuse(around)).toThrow('Only an R-ID');
  expect(refuse('Wi‸re')).not.toThrow();
});

function retire(source: string) {
  const cursor = cursorAt(source, SPEC, 'Lamp ‸dims');
  return { cursor, actions: retirements(cursor, spanAt(cursor.offset, 0)) };
}

const tasks = (id: string) => `
=== tasks/fn-1-lamp.1.md (done)
---
satisfies: [${id}]
---
=== tasks/fn-1-lamp.2.md
---
satisfies: [R1, ${id}]
---
Meets ${id}.
=== specs/fn-2-fan.md
As fn-1 ${id}.`;

test('after a retirement, citations follow the text, and work that has begun is asked about', () => {
  const notes = (id: string, range: string) =>
    `## Coverage\n| Req | Task |\n| --- | --- |\n| ${id} | .2 |\n\nSee ${id}, then ${range}.`;
  const { cursor, actions } = retire(lamp(notes('R2', 'R1-R3'), '(reviewed)') + tasks('R2'));
  const changes = actions[0]?.changes ?? [];
  const after = lamp(notes('R4', 'R1, R3, R4')) + tasks('R4');
  expectChanges(cursor, changes, after.replace('R2:**', 'R2:** SUPERSEDED by R4\n- **R4:**'));
  expect(
    changes.flatMap((change) =>
      ('edits' in change ? change.edits : []).flatMap(({ doubt }) =>
        doubt ? [change.path, doubt] : [],
      ),
    ),
  ).toEqual([
    '.flow/tasks/fn-1-lamp.1.md',
    'Work on fn-1.1 began under R2, and may not count for R4',
  ]);
});

test('a criterion whose id is defined twice cannot be retired', () => {
  expect(retire(lamp('', '(reviewed)')).actions).toHaveLength(1);
  expect(retire(lamp('- **R2:** Lamp hums.', '(reviewed)')).actions).toEqual([]);
});
