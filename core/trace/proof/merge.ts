import type { Spec } from '../../specs/project';
import { findChange, testKey } from './proof';
import type { CriterionResult, Result, TestResult } from './results';

/** What a run saw, besides the tests that it bound to this spec. */
export interface Seen {
  /** Whether it was asked about this spec, and was not narrowed by hand. */
  readonly isWhole: boolean;
  /** What became of a test that it did not report: its declaration is gone, ran with other cases, or did not run. */
  readonly fateOf: (test: TestResult, id: string) => 'gone' | 'ran' | 'idle';
}

/**
 * The earlier results without what `result` replaces, and then `result`. A run of some tests says
 * nothing of the others, so they stay until they run again or are gone.
 */
export function mergeResults(
  spec: Spec,
  earlier: readonly Result[],
  result: Result,
  seen: Seen,
): Result[] {
  const kept = earlier.map((old) => ({
    ...old,
    criteria: old.criteria.flatMap((entry) => {
      const now = result.criteria.find(({ id }) => id === entry.id);
      if (entry.tests.length === 0) return now || old.command === result.command ? [] : [entry];
      const tests = entry.tests.filter(survivorTest(spec, old, entry, result, now, seen));
      return tests.length > 0 && spec.criteria.byId.has(entry.id) ? [{ ...entry, tests }] : [];
    }),
  }));
  return [...kept, result].filter(({ criteria }) => criteria.length > 0).map(withoutUnusedDigests);
}

function survivorTest(
  spec: Spec,
  old: Result,
  entry: CriterionResult,
  result: Result,
  now: CriterionResult | undefined,
  { isWhole, fateOf }: Seen,
) {
  const isStale = findChange(spec, old, entry) !== undefined;
  const isRepeat = old.command === result.command;
  const reported = new Map(now?.tests.map((test) => [testKey(test), test.outcome]));
  return (test: TestResult): boolean => {
    const outcome = reported.get(testKey(test));
    // A runner that is told to run one test reports the others as skipped.
    if (outcome === 'skipped')
      return test.outcome !== 'skipped' && !isRepeat && !(isStale && isWhole);
    if (outcome) return false;
    if (test.line === undefined)
      return reported.size > 0 ? !isRepeat && !isStale : !(isRepeat && isWhole);
    return (!isStale && !isRepeat) || fateOf(test, entry.id) === 'idle';
  };
}

function withoutUnusedDigests(result: Result): Result {
  const used = new Set(result.criteria.flatMap(({ files }) => files));
  const digests = Object.entries(result.digests).filter(([file]) => used.has(file));
  return { ...result, digests: Object.fromEntries(digests) };
}
