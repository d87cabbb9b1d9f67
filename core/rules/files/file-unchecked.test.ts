import { expect, test } from 'vitest';
import { expectFindings, openFixture } from '../../../test/support/findings';
import { LAMP } from '../../../test/support/lamp';
import { NO_HISTORY } from '../../specs/freeze/history';
import { findSpec, findTask } from '../../specs/resolve';
import { planFixAll } from '../engine/fix-all';

const CRITERIA = '## Acceptance Criteria\n    - **R1:** It works.';
const MARK = '^^^^^^^ file-unchecked';

const stray = (name: string, ...lines: string[]) => `${LAMP}
    === specs/${name}.json (absent)
    === specs/${name}.md
    ${['# Stray', ...lines].join('\n    ')}`;

test.for([
  ['fn-1-draft', '', 'fn-1 is fn-1-lamp'],
  ['fn-1-draft', CRITERIA, 'fn-1 is fn-1-lamp'],
  ['fn-1', CRITERIA, 'no .json sidecar'],
  ['fn-1-lamp-v2', CRITERIA, 'no .json sidecar'],
  ['login', CRITERIA, 'not a spec id'],
  ['вход', '## Acceptance\n    - It works.', 'not a spec id'],
  ['FN-2-login', '', 'not a spec id'],
  ['fn-2_login', '', 'not a spec id'],
  ['fn-1-lamp.3', '', 'named like a task'],
] as const)('%s.md is reported, and takes nothing from fn-1', ([name, text, reason]) => {
  const source = stray(name, MARK, text);
  expect(expectFindings(source)[0]?.message).toContain(reason);
  const { project } = openFixture(source);
  expect(findSpec(project, 'fn-1')?.id).toBe('fn-1-lamp');
  expect(findTask(project, 'fn-1.2')?.shortId).toBe('fn-1.2');
  expect(planFixAll(project, NO_HISTORY).applied).toEqual([]);
});

test.for([
  ['README', CRITERIA],
  ['spec-template', CRITERIA],
  ['flag-audit', '## Overview'],
  ['fn-1-summary', ''],
  ['fn-1-lamp-ideas', ''],
  ['fn-1-lamp.1', ''],
] as const)('%s.md is left alone', ([name, text]) => {
  expectFindings(stray(name, text));
});
