import { expect, test } from 'vitest';
import { evidenceOf, statusStep, type StatusFacts } from './status-step';
import type { Slot } from '../tracker';

const BEGUN: StatusFacts = { evidence: 'none', specDone: false, reviewed: true, tasks: 'begun' };
const MERGED = { evidence: 'merged', specDone: true } as const;

test.for<[Partial<StatusFacts>, Slot | undefined, string]>([
  [{}, 'todo', 'in_progress'],
  [{}, 'in_review', 'nothing'],
  [{ tasks: 'none' }, 'todo', 'nothing'],
  [{ evidence: 'open' }, 'in_progress', 'in_review'],
  [{ evidence: 'merged' }, 'in_progress', 'in_review'],
  [MERGED, 'in_review', 'done'],
  [{ ...MERGED, reviewed: false }, 'in_review', 'nothing'],
  [MERGED, 'in_progress', 'ask'],
  [{ specDone: true }, 'todo', 'nothing'],
  [{ specDone: true, evidence: 'closed-unmerged' }, 'todo', 'ask'],
  [{ specDone: true, evidence: 'unknown' }, 'todo', 'ask'],
  [{}, 'done', 'ask'],
  [{ evidence: 'merged' }, 'done', 'ask'],
  [{ evidence: 'merged', tasks: 'finished' }, 'done', 'nothing'],
  [{ evidence: 'open', tasks: 'finished' }, 'done', 'ask'],
  [{ ...MERGED, wasUnfinished: true }, 'in_progress', 'done'],
  [{ specDone: true, evidence: 'open' }, 'in_progress', 'in_review'],
  [{ specDone: true, evidence: evidenceOf(['MERGED', 'OPEN']) }, 'in_review', 'nothing'],
  [{}, 'cancelled', 'ask'],
  [{}, undefined, 'ask'],
])('%j beside an issue that is %s: %s', ([standing, theirs, expected]) => {
  const step = statusStep({ ...BEGUN, ...standing }, theirs, {});
  expect(step.do === 'write' ? step.slot : step.do).toBe(expected);
});

test('a merged pull request outranks the others', () => {
  expect([
    evidenceOf(['CLOSED', 'MERGED']),
    evidenceOf(['CLOSED', 'OPEN']),
    evidenceOf([]),
  ]).toEqual(['merged', 'ambiguous', 'none']);
});
