import picomatch from 'picomatch';
import { expect, test } from 'vitest';
import { matchesGlob } from './glob';

const pathsOf = (names: readonly string[]) =>
  names.flatMap((a) => [a, ...names.flatMap((b) => [`${a}/${b}`, `${a}/${b}/a`, `a/${a}/${b}`])]);

test('wildcards mean what they mean to picomatch', () => {
  const files = pathsOf(['a', 'b', 'ab', '.a', 'a.js']);
  // To picomatch `a/**` covers `a`, and `*/**` does not.
  const globs = pathsOf(['a', '*', '**', 'a*', '?b', '*.{js,ts}', '{a,b}']).filter(
    (glob) => /[*?]/.test(glob) && !/\*\/\*\*$/.test(glob),
  );
  for (const glob of globs) {
    const oracle = picomatch.makeRe(glob, { dot: true });
    expect(
      files.filter((file) => matchesGlob(glob, file)),
      glob,
    ).toEqual(files.filter((file) => oracle.test(file)));
  }
});

test.for<[string, string, boolean]>([
  ['src', 'src/a/b.js', true],
  ['src', 'srcs/b.js', false],
  ['{src,lib/{a,b}}', 'lib/b/c.js', true],
  ['{src/**,lib/*.js}', 'src/a/b', true],
  ['{id}/a,b', '{id}/a,b', true],
  ['a{b,c', 'a{b,c', true],
  ['(shop)/[id]/+page!', '(shop)/[id]/+page!', true],
  ['?.js', '😀.js', true],
])('%s on %s is %s', ([glob, file, expected]) => {
  expect(matchesGlob(glob, file)).toBe(expected);
});

test.for([
  ['*a', 'a'],
  ['**/a/', 'a/'],
  ['{a,aa,*}', 'a'],
])('forty times %s is answered, where backtracking would never end', ([part = '', name = '']) => {
  const [glob, file] = [`${part.repeat(40)}b`, name.repeat(200)];
  expect([matchesGlob(glob, `${file}c`), matchesGlob(glob, `${file}b`)]).toEqual([false, true]);
});
