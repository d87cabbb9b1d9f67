import { expect, test } from 'vitest';
import { openFixture } from '../../test/support/findings';
import { findCitations } from '../trace/citations/find-citations';
import { renderTestsWanted } from './anchor-tests';

const LAMP = `
  === specs/fn-1-lamp.md
  ## Acceptance Criteria
  - **R1:** It turns on.
  - **R2:** It dims.
  === tasks/fn-1-lamp.1.md
  ---
  satisfies: [R2, R9]
  ---
  === tasks/fn-1-lamp.2.md
  # Tidy up`;

const wanted = (fixture: string) =>
  openFixture(fixture).project.spec('fn-1-lamp')?.tasks.map(renderTestsWanted) ?? [];

test('the anchor gives the citations that a test is to use', () => {
  const [first = '', second] = wanted(LAMP);
  expect(first).toContain('above it: "fn-1 R2".');
  expect(findCitations(first)).toHaveLength(1);
  expect(second).toBe('');
});

test('it gives the whole id where two specs have one number', () => {
  expect(wanted(`${LAMP}\n  === specs/fn-1-fan.md\n  # Fan`)[0]).toContain('"fn-1-lamp R2"');
});
