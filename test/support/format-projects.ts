export const KIRO_TASKS = '.kiro/specs/loans/tasks.md';

export const KIRO = `=== .kiro/specs/loans/requirements.md
# Requirements

## Introduction

Members borrow tools.

### Requirement 1: Loans

#### Acceptance Criteria

1. A member can borrow a tool.
2. Overdue loans send one reminder.
3. A <b>lost</b> tool is charged.
=== ${KIRO_TASKS}
- [ ] 1. Loans
- [x] 1.1 Lend tools
  - _Requirements: 1.1_
- [ ]* 1.2 Fuzz the form
- [ ] 1.3 Send reminders
  - Use the mail queue
  - _Requirements: 1.2_
- [ ] 2. Charge for losses
  - _Requirements: 1.3_
`;

export const SPEC_KIT = `=== specs/005-feeds/spec.md
# Feature Specification: Feeds

### User Story 1 - Follow a shelf (Priority: P1)

A member follows a shelf to hear of new tools.

## Requirements

- **FR-001**: The feed MUST list the newest first.
- **FR-002**: The feed MUST be valid Atom.
=== specs/005-feeds/tasks.md
- [ ] T001 [US1] Sort the entries (FR-001)
- [ ] T002 Write the XML (FR-002)
`;

export const OPENSPEC = `=== openspec/specs/fees/spec.md
## Requirements

### Requirement: Late fee
The system SHALL charge a late fee.

#### Scenario: Late
- **WHEN** a tool is late
=== openspec/changes/add-waiver/proposal.md
## Why

Fees put people off.
=== openspec/changes/add-waiver/specs/fees/spec.md
## ADDED Requirements

### Requirement: Waiver
The system SHALL let staff waive a fee.

#### Scenario: First time
- **WHEN** it is the first fee
=== openspec/changes/add-waiver/tasks.md
- [ ] 1.1 Add the button
=== openspec/changes/archive/2025-01-01-fees/tasks.md
- [ ] 1.1 Never done
`;
