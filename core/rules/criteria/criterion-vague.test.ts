import { expect, test } from 'vitest';
import { projectOf } from '../../../test/support/findings';
import { slice } from '../../base/text';
import { reportsOf } from '../engine/check';

/** What is marked in a numbered criterion, and in an unnumbered one. */
function marksIn(words: string, status = 'open') {
  const text = `## Acceptance\n- **R1:** ${words}\n- [ ] ${words}\n`;
  const spec = projectOf([
    ['.flow/specs/fn-1-lamp.md', text],
    ['.flow/specs/fn-1-lamp.json', JSON.stringify({ id: 'fn-1-lamp', status })],
  ]).spec('fn-1-lamp');
  const reports = spec ? reportsOf(spec, ['criterion-vague']) : expect.unreachable();
  return reports.map(({ span }) => slice(text, span));
}

test.for([
  ['TBD', 'TBD'],
  ['The limit is TBD.', 'TBD'],
  ['TODO: say how', 'TODO'],
  ['It lasts ??? hours.', '???'],
  ['<what must be true>', '<what must be true>'],
  ['Search should be fast.', 'fast'],
  ['Unlike R2, the page loads\n  quickly on phones. [user]', 'quickly'],
  ['A User-Friendly dial.', 'User-Friendly'],
  ['It handles errors gracefully.', 'gracefully'],
  ['It takes 2 formats: CSV, JSON, etc.', 'etc.'],
] as const)('%j is vague', ([words, mark]) => {
  expect(marksIn(words)).toEqual([mark, mark]);
});

test.for([
  'Search is fast: under 200 ms.',
  'Search is fast, under 200 ms.',
  'The fast path fails fast.',
  'It returns well under the timeout.',
  'No TODO comments remain, and no TBD.',
  'A task goes back to todo.',
  'It shows `TBD` or "user-friendly". <!-- etc. -->',
  'It reads /etc/hosts.',
])('%j is not', (words) => {
  expect(marksIn(words)).toEqual([]);
});

test('a closed spec is left alone', () => {
  expect(marksIn('TBD', 'done')).toEqual([]);
});
