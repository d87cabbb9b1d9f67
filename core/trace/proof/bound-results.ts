import { groupBy, unique } from '../../base/collections';
import type { Spec } from '../../specs/project';
import type { BoundTest } from './binding/bind';
import type { CriterionResult, TestResult } from './results';

/** These keep a spec's results within what is read as one file. A failure is the last to be left out. */
const MAX_TESTS = 5000;
const MAX_FAILURE_TEXTS = 100;

/** By spec, its criteria that have bound tests. `files` holds only those of the tests. */
export function criterionResults(bound: readonly BoundTest[]): Map<Spec, CriterionResult[]> {
  const links = bound.flatMap((each) =>
    each.criteria.map((to) => ({ ...to, test: resultOf(each) })),
  );
  return new Map(
    [...groupBy(links, ({ spec }) => spec)].map(([spec, own]) => {
      const byId = groupBy(own, ({ id }) => id);
      const results = [...byId].map(([id, some]): CriterionResult => {
        const tests = some.map(({ test }) => test);
        return {
          id,
          text: spec.criteria.byId.get(id)?.text ?? '',
          files: unique(tests.flatMap(({ file }) => file ?? [])),
          tests: withinLimits(tests, byId.size),
        };
      });
      return [spec, results];
    }),
  );
}

function resultOf({ test, file, declaration }: BoundTest): TestResult {
  const { name, outcome, failure, seconds, retried } = test;
  return {
    name: name.slice(0, 500),
    file,
    line: declaration?.line,
    outcome,
    failure,
    seconds,
    retried,
  };
}

const ORDER = ['failed', 'passed', 'skipped'];

const withinLimits = (tests: readonly TestResult[], shares: number) =>
  tests
    .toSorted((a, b) => ORDER.indexOf(a.outcome) - ORDER.indexOf(b.outcome))
    .slice(0, Math.ceil(MAX_TESTS / shares))
    .map((test, index) =>
      index < Math.max(5, MAX_FAILURE_TEXTS / shares) ? test : { ...test, failure: undefined },
    );
