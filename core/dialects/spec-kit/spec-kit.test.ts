import { expect, test } from 'vitest';
import { expectFindings, projectOf } from '../../../test/support/findings';
import { inboxOf } from '../../inbox/inbox';
import { checkProject } from '../../rules/engine/check';
import { NO_HISTORY } from '../../specs/freeze/history';
import { isDangling } from '../../specs/links';
import { requireSpec } from '../../specs/lookup';
import { inboxView } from '../../views/inbox';

const SPEC = `# Feature Specification: Cart

### User Story 1 - Fill it (Priority: P1)

### ユーザーストーリー 2 - 支払う

### Histoire 3 — Partager (Priorité : P3)

## Requirements

- **FR-001**: Adds
  an item.
- FR-002: Removes (a) one or (b) all.
- **FR-003** _(Done)_: Totals.
- **FR-003a:** Rounds.
- FR-003 default is prose.
- **SC-1**: Fast.
<!-- - **FR-050**: Hidden. -->
`;

const open = (tasks: string, spec = SPEC, convert = (text: string) => text) =>
  requireSpec(
    projectOf([
      ['specs/001-cart/spec.md', convert(spec)],
      ['specs/001-cart/tasks.md', convert(tasks)],
      ['specs/002-pay/spec.md', '- **FR-002-009**: Pays.\n'],
    ]),
    '001-cart',
  );

test.each(['\n', '\r\n'])('reads every spelling with %j line endings', (ending) => {
  const spec = open(
    `- [X] **T001** [P] [US1] Add
  - [ ] a checklist box, FR-001
- [x] T002a Remove
- [ ] T002-MIN Trim
- [ ] T003 Total
- [x] T003.1 Round

#### T004: Share [US3]

Covers FR-003.

## Notes
- T001/T002 can run in parallel, FR-002

\`\`\`
- [ ] T009 An example
\`\`\`
`,
    SPEC,
    (text) => text.replaceAll('\n', ending),
  );
  expect(spec.title).toBe('Cart');
  expect(spec.criteria.all.map(({ id, text }) => `${id} ${text}`)).toEqual([
    'FR-001 Adds an item.',
    'FR-002 Removes (a) one or (b) all.',
    'FR-003 Totals.',
    'FR-003a Rounds.',
    'SC-1 Fast.',
  ]);
  expect(spec.groups.map(({ id }) => id)).toEqual(['US1', 'US2', 'US3']);
  expect(
    spec.tasks.map(({ id, title, progress, satisfies }) =>
      [id, title, progress.status, ...satisfies].join(' '),
    ),
  ).toEqual([
    '001-cart.T001 Add done FR-001',
    '001-cart.T002a Remove done',
    '001-cart.T002-MIN Trim todo',
    '001-cart.T003 Total todo',
    '001-cart.T003.1 Round done',
    '001-cart.T004 Share [US3] todo FR-003',
  ]);
  expect(spec.tasks.at(-1)?.entry?.box).toBeUndefined();
});

test.each([
  ['FR-001..003', 'FR-001 FR-002 FR-003'],
  ['FR-001〜FR-003', 'FR-001 FR-002 FR-003'],
  ['FR-001-FR-003', 'FR-001 FR-002 FR-003'],
  ['FR-001 through FR-003', 'FR-001 FR-002 FR-003'],
  ['FR-001/003/SC-001', 'FR-001 FR-003 SC-1'],
  ['FR-001-003', 'FR-001 FR-003'],
  ['FR-002b', 'FR-002'],
  ['FR-001, 002-pay/FR-009', 'FR-001'],
  ['spec 002 FR-002-009 and 077/FR-050', ''],
  ['`FR-050` and REQ-FR-050', ''],
  ['FR-050 was retired', ''],
  ['per FR-003, US1/AC2, like US9', 'FR-003'],
])('%j cites %j, and nothing dangles', (text, ids) => {
  const { tasks, links } = open(`- [ ] T001 Do ${text}\n`);
  expect(tasks[0]?.satisfies.join(' ')).toBe(ids);
  expect(links.filter((link) => !link.isLoose && isDangling(link))).toEqual([]);
});

test('faults are found once, in a finished spec too, and gaps and uncited ids are none', () => {
  expectFindings(`
=== specs/001-cart/spec.md
### User Story 1 - Fill it (Priority: P1)
### User Story 1 - Pay (Priority: P2)
               ^ rid-duplicate
## Requirements
- **FR-001**: Adds.
- **FR-007**: Nobody cites this.
- **FR-007**: Totals.
    ^^^^^^ rid-duplicate
=== specs/001-cart/tasks.md
- [x] T001 [US1, US4] Add FR-001/002
                 ^^^ satisfies-unknown
                                 ^^^ satisfies-unknown
- [x] T005 [US4] Pay as 002/FR-002 says
                            ^^^^^^ satisfies-unknown
- [x] T005 [US5] Total
      ^^^^ task-duplicate
            ^^^ satisfies-unknown
=== specs/002-pay/spec.md
- FR-001: Pays.
=== specs/002-pay/tasks.md
- [ ] T001 [US1] Stories that cannot be read are not missing`);
});

test('only a marker that asks something is a question', () => {
  const source = `
=== specs/001-cart/spec.md
- **FR-001**: Keeps items for [NEEDS CLARIFICATION: how long?]
                              ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ question-open
- **FR-002**: Ships [NEEDS CLARIFICATION]
                    ^^^^^^^^^^^^^^^^^^^^^ question-open
- **FR-007**: Retains data for [NEEDS CLARIFICATION: retention period not specified]

Use [NEEDS CLARIFICATION: specific question] or \`[NEEDS CLARIFICATION: why?]\`.
<!-- [NEEDS CLARIFICATION: hidden?] -->
- [x] No [NEEDS CLARIFICATION] markers remain`;
  const [finding] = expectFindings(source);
  expect(finding?.message).toContain('Replace the marker with the answer.');
  const { project } = open('', finding?.file.text);
  expect(inboxOf(project).map(({ text }) => text)).toEqual(['how long?', 'FR-002: Ships']);
  const [row] = inboxView(project);
  expect(row).toMatchObject({
    context: undefined,
    place: { span: { start: finding?.span.start } },
  });
});

test('the specs/ folder of something else has no spec and no finding', () => {
  const project = projectOf([
    ['specs/001-wire/spec.md', '# Wire format\n[NEEDS CLARIFICATION: why?]\n'],
    ['specs/001-wire/tasks.md', '- [ ] T001 [US1] FR-001\n- [ ] T001 Again\n'],
  ]);
  expect(project.specs).toEqual([]);
  expect(checkProject(project, NO_HISTORY)).toEqual([]);
});

test('text that was pasted with no-break spaces is read as with plain ones', () => {
  const pasted = (text: string) => text.replaceAll(' ', '\u00a0');
  const files = [
    ['specs/001-cart/spec.md', pasted('- **FR-001**: Adds an item.\n')],
    ['specs/001-cart/tasks.md', pasted('- [ ] T001 Add it (FR-001)\n- [x] T002 Show it\n')],
  ] as const;
  const { criteria, tasks } = requireSpec(projectOf(files), '001-cart');
  expect(criteria.all.map(({ id, text }) => [id, text])).toEqual([['FR-001', 'Adds an item.']]);
  expect(tasks.map(({ id, progress, satisfies }) => [id, progress.status, satisfies])).toEqual([
    ['001-cart.T001', 'todo', ['FR-001']],
    ['001-cart.T002', 'done', []],
  ]);
});
