import { expect, test } from 'vitest';
import { expectFindings, expectFix, openFixture, projectOf } from '../../../test/support/findings';
import { NO_HISTORY } from '../../specs/freeze/history';
import { planFixAll } from '../engine/fix-all';

const KIRO = `
=== .kiro/specs/cart/requirements.md
### Requirement 1: Cart
1. It survives a reload.
2. It shows a total.
`;
const TASKS = '=== .kiro/specs/cart/tasks.md\n';

const fixedIn = (source: string) => {
  const { project, history } = openFixture(source);
  return planFixAll(project, history).applied.map(({ title }) => title);
};

test('a dangling citation in a finished spec is changed to the nearest id, by hand only', () => {
  const before = `${KIRO}${TASKS}- [x] 1. Do
  - _Requirements: 1.1, 1.7_
#                       ^^^ satisfies-unknown`;
  expectFix(
    before,
    'Change to 1.2: It shows a total.',
    `${TASKS}- [x] 1. Do\n  - _Requirements: 1.1, 1.2_`,
  );
  expect(fixedIn(before)).toEqual([]);
});

test('a range is checked at its ends, a missing requirement once, and a design by a warning', () => {
  const findings = expectFindings(`${KIRO}${TASKS}- [x] 1. Do (Requirement 8.8)
  - _Requirements: 1.1-1.9, 5_
#                      ^^^ satisfies-unknown
#                           ^ satisfies-unknown
- [x] 2. Do
  - _Requirements: 5_
=== .kiro/specs/cart/design.md
**Validates: Requirements 1.3**
#                         ^^^ satisfies-unknown`);
  expect(
    findings.map(({ severity, message }) => `${severity} ${message.split(' Cite')[0]}`),
  ).toEqual([
    'warning cart has no 1.3: that list ends at 1.2.',
    'error cart has no 1.9: that list ends at 1.2.',
    'error cart has no 5: that list ends at 1. It is cited 2 times in this file.',
  ]);
});

test('a comment silences a citation', () => {
  const source = `${KIRO}${TASKS}# Plan
- [x] 1. Do
  <!-- specrill-ignore satisfies-unknown: cut -->
  - _Requirements: 1.7_`;
  expect(expectFindings(source)).toEqual([]);
});

test('a doubled heading is one finding, and its items follow its new number', () => {
  expectFix(
    `${KIRO}### Requirement 1: Pay
#               ^ rid-duplicate
1.1. It takes cards.
1.2. It takes cash.
### Requirement 1, notes`,
    'Give it the next unused number, 2',
    `${KIRO}### Requirement 2: Pay\n2.1. It takes cards.\n2.2. It takes cash.\n### Requirement 1, notes`,
  );
});

test('a doubled criterion gets a number that nothing cites', () => {
  const tasks = `${TASKS}- [x] 1. Do (Requirement 1.3)`;
  const before = `${KIRO}2. It is kept.\n^ rid-duplicate\n${tasks}`;
  expectFix(before, 'Give it the next unused number, 1.4', `${KIRO}4. It is kept.`);
  expect(fixedIn(before)).toEqual([]);
});

test('--fix renumbers a duplicate only if nothing may mean it', () => {
  const fixedWith = (tasks: string) => {
    const project = projectOf([
      ['specs/001-cart/spec.md', '- **FR-001**: A\n- **FR-001**: B\n'],
      ['specs/001-cart/tasks.md', tasks],
    ]);
    return planFixAll(project, NO_HISTORY).applied.map(({ title }) => title);
  };
  expect(fixedWith('- [ ] T001 A\n- [ ] T001 B')).toEqual([
    'Give it the next unused number, FR-002',
    'Give it the next unused id, T002',
  ]);
  expect(fixedWith('- [ ] T001 A, FR-001\n- [ ] T001 B\n- [ ] T002 After T001')).toEqual([]);
});

test('an uncited criterion is a note, once a task cites any', () => {
  const cited = `${KIRO}^ rid-uncovered\n${TASKS}- [ ] 1. Do\n  - _Requirements: 1.1_`;
  expect(expectFindings(cited)).toMatchObject([{ severity: 'info' }]);
  expectFindings(`${KIRO}${TASKS}- [ ] 1. Do`);
  expectFindings(`${KIRO}${TASKS}- [ ] 1. Do\n  - _Requirements: All_`);
});

test('with no requirements a spec gets one note, and none before it has tasks', () => {
  expectFindings(`${TASKS}- [x] 1. Do
  - _Requirements: 1.1, 1.2_
#                  ^^^ layout-unknown`);
  expectFindings('=== .kiro/specs/cart/design.md\n**Validates: Requirements 1.3**');
  expectFindings('=== .kiro/specs/cart/requirements.md\n# Requirements\nTo come.');
});

test('a dependency on no task is found and removed, and so is a cycle', () => {
  expectFix(
    `${TASKS}- [ ] 1. A\n- [ ] 2. B\n  - _Depends: 1, 9_\n#                ^ dependency-unknown`,
    'Remove this dependency',
    `${TASKS}- [ ] 1. A\n- [ ] 2. B\n  - _Depends: 1_`,
  );
  expectFix(
    `${TASKS}- [ ] 1. A\n  - _Depends: 2_\n#             ^ dependency-cycle\n- [ ] 2. B\n  - _Depends: 1_`,
    'Remove the dependency of cart.1 on cart.2',
    `${TASKS}- [ ] 1. A\n  - _Depends: none_\n- [ ] 2. B\n  - _Depends: 1_`,
  );
});
