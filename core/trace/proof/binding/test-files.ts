import path from 'node:path';
import { groupBy, maxBy } from '../../../base/collections';
import { isGoName, type TestCase } from '../reports/test-cases';

const NOT_CODE =
  /\.(?:md|txt|json|xml|ya?ml|html?|css|snap|lock|map|svg|png|jpe?g|gif|pyc|gz|log|out|info|lcov|prof)$/i;

export const isCode = (file: string): boolean => /[^/]\.\w+$/.test(file) && !NOT_CODE.test(file);

export const looksLikeTest = (file: string): boolean => isCode(file) && /test|spec/i.test(file);

/**
 * Gives the project's files that a test may be in, by what its report says. A runner writes paths
 * from its own folder or from another machine, so the longest common end decides.
 */
export function fileFinder(files: readonly string[]): (test: TestCase) => readonly string[] {
  const code = files.filter(isCode);
  const byName = groupBy(code, (file) => path.posix.basename(file));
  const byStem = groupBy(code, (file) => path.posix.parse(file).name);
  const go = code.filter((file) => file.endsWith('_test.go'));

  function ofPath(origin: string): string[] {
    const parts = origin.split(/[\\/]/);
    return closest(byName.get(parts.at(-1) ?? '') ?? [], parts, (file) => file);
  }

  /** `tests.test_cart.TestTotals` is in `tests/test_cart.py`. */
  function ofModule(origin: string): string[] {
    const parts = /^[\w$-]+(?:\.[\w$-]+)*$/.test(origin) ? origin.split(/[.$]/) : [];
    const end = parts.findLastIndex((part) => byStem.get(part)?.some(looksLikeTest));
    const named = byStem.get(parts[end] ?? '') ?? [];
    return closest(named, parts.slice(0, end + 1), (file) => file.replace(/\.\w+$/, ''));
  }

  const known = new Map<string, readonly string[]>();
  return ({ name, origins }) => {
    const isGo = isGoName(name) && go.length > 0;
    const key = [isGo, ...origins].join('\0');
    const find = () =>
      origins.map(ofPath).find((found) => found.length > 0) ??
      (isGo
        ? closest(go, origins[0]?.split('/') ?? [], (file) => path.posix.dirname(file))
        : undefined) ??
      ofModule(origins[0] ?? '');
    if (!known.has(key)) known.set(key, find());
    return known.get(key) ?? [];
  };
}

function closest(
  files: readonly string[],
  wanted: readonly string[],
  compared: (file: string) => string,
): string[] {
  const scores = groupBy(files, (file) => {
    const parts = compared(file).split('/');
    let common = 0;
    while (common < parts.length && parts.at(-1 - common) === wanted.at(-1 - common)) common++;
    // Of two with the same end, the one whose whole path it is.
    return common + (common === parts.length ? 0.5 : 0);
  });
  return maxBy(scores, ([score]) => score)?.[1] ?? [];
}
