import { expect, test } from 'vitest';
import { mergeSidecar } from '../../core/dialects/flow/sidecar-merge';
import { areDisjoint, pickWave } from '../../core/loops/work/waves';

test.each([
  ['src/a.ts', 'src/b.ts', true],
  ['src/a/**', 'src/ab/**', true],
  ['src/*.ts', 'src/*.css', true],
  ['src/*/a.ts', 'src/*/b.ts', true],
  ['app/[id]/a.ts', 'app/i/a.ts', true],
  ['src', 'src/a.ts', false],
  ['./src/', 'src\\a.ts', false],
  ['src/A.ts', 'src/a.ts', false],
  ['src/a*', 'src/*b', false],
  ['src/?.ts', 'src/a.ts', false],
  ['**/*.md', 'docs/a', false],
  ['{src/a,lib}/x', 'lib/x', false],
  ['lib/../src/a', 'src/a', false],
  ['primary::src/a', 'src/a', false],
  ['.', 'src', false],
])('%s and %s are disjoint: %s', (one, other, expected) => {
  expect([areDisjoint([one], [other]), areDisjoint([other], [one])]).toEqual([expected, expected]);
});

const task = (id: string, paths: string[], after: string[] = []) => ({ id, paths, after });
const [A, B, C] = [task('a', ['a']), task('b', ['b']), task('c', ['c'])];

test.each([
  ['stops at its width', [A, B, C], [], 'ab'],
  ['passes over an overlap', [A, task('x', ['x', 'a/y']), C], [], 'ac'],
  ['is one task that names no paths', [task('x', []), A], [], 'x'],
  ['leaves the paths of unmerged work alone', [task('x', ['a/y']), B], [A], 'b'],
  ['holds back what depends on unmerged work', [task('x', ['x'], ['a']), B], [A], 'b'],
])('a wave %s', (_name, runnable, unmerged, expected) => {
  expect(
    pickWave(runnable, unmerged, 2)
      .map(({ id }) => id)
      .join(''),
  ).toBe(expected);
});

const sidecar = (updated_at: string, rows: string[], more: object = {}) =>
  JSON.stringify({
    updated_at,
    review_attempts: rows.map((row) => ({ task: row[0], reservation_id: row })),
    ...more,
  });

test('a merged sidecar has every attempt once, both counters and the later time', () => {
  const merged = mergeSidecar({
    base: sidecar('1', ['p1']),
    ours: sidecar('3', ['p1', 'a1', 'a2'], { impl_review_rounds: { a: 0 } }),
    theirs: sidecar('2', ['p1', 'b1', 'b2'], { impl_review_rounds: { b: 2 }, other: true }),
  });
  expect(JSON.parse(merged ?? '')).toEqual(
    JSON.parse(
      sidecar('3', ['p1', 'a1', 'a2', 'b1', 'b2'], {
        impl_review_rounds: { a: 0, b: 2 },
        other: true,
      }),
    ),
  );
});

test.each([sidecar('2', [], { title: 'Fan' }), '{'])(
  'a sidecar is not merged with %s',
  (theirs) => {
    const [base, ours] = [sidecar('1', []), sidecar('1', [], { title: 'Lamp' })];
    expect(mergeSidecar({ base, ours, theirs })).toBeUndefined();
  },
);
