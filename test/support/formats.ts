/** A small spec in each format other than `.flow/`. */
export const KIRO = {
  requirements: '.kiro/specs/login/requirements.md',
  design: '.kiro/specs/login/design.md',
  tasks: '.kiro/specs/login/tasks.md',
};
export const SPEC_KIT = { spec: 'specs/001-cart/spec.md', tasks: 'specs/001-cart/tasks.md' };
export const OPENSPEC = {
  main: 'openspec/specs/auth/spec.md',
  delta: 'openspec/changes/shorter/specs/auth/spec.md',
};

export const FORMATS: ReadonlyMap<string, string> = new Map([
  [
    KIRO.requirements,
    `### Requirement 1: Sign in

#### Acceptance Criteria

1. WHEN the password is <b>right</b> THEN it opens
2. WHEN it is wrong THEN it says so
3. WHEN it is wrong thrice THEN it locks
`,
  ],
  [KIRO.design, '**Validates: Requirements 1.2**\n'],
  [
    KIRO.tasks,
    `- [x] 1. Build the form, see R1 and fn-1
  - _Requirements: 1.1-1.3_
- [ ] 2. Test it
  - _Requirements: 1_
- [ ] 3. Lock it
  - _Requirements: 1.3, _
`,
  ],
  [
    SPEC_KIT.spec,
    `### User Story 1 - Fill it

A shopper adds things.

## Requirements

- **FR-001**: Adds an item.
- **FR-002**: Keeps it [NEEDS CLARIFICATION: how long?]
`,
  ],
  [SPEC_KIT.tasks, '- [x] T001 [US1] Add (FR-001)\n- [ ] T002 [] Keep, after T001, per FR-\n'],
  ['specs/002-pay/spec.md', '- FR-001: Pays for what 001/FR-001 added.\n'],
  [
    OPENSPEC.main,
    `## Requirements

### Requirement: Session expiry
It SHALL end after a day.

#### Scenario: Idle
- THEN it ends
`,
  ],
  ['openspec/changes/shorter/proposal.md', '## Why\nSafety.\n'],
  [
    OPENSPEC.delta,
    `## MODIFIED Requirements

### Requirement: Session expiry
It SHALL end after an hour.

#### Scenario: Idle
- THEN it ends
`,
  ],
]);
