import { groupBy } from '../../../base/collections';
import type { Outcome } from '../results';
import type { JunitCase } from './junit';

/** One test of a report, with its runner's habits taken out. */
export interface TestCase {
  /** With the suites around it, as in `cart > totals > sums 2 items`. */
  readonly name: string;
  /** What may tell its file or its spec: a path, a module or a package. The most exact comes first. */
  readonly origins: readonly string[];
  readonly outcome: Outcome;
  readonly failure?: string | undefined;
  readonly seconds?: number | undefined;
  /** The runner tried it more than once. */
  readonly retried?: boolean | undefined;
}

export const isGoName = (name: string): boolean =>
  /^(?:Test|Example|Fuzz)(?![a-z])[\p{L}\p{N}_]*(?:\/\S*)?$/u.test(name);

/** The suites, outermost first, and then the test. */
export const titlesOf = (name: string): string[] => name.split(isGoName(name) ? '/' : / [>›] /);

/** `commandFailed` tells a Go test that passed on a retry from one that `-count` saw both pass and fail. */
export function testCasesOf(report: readonly JunitCase[], commandFailed = false): TestCase[] {
  const attempts = [...groupBy(report, (each) => (isUnique(each) ? keyOf(each) : each)).values()];
  const settle = (forgives: boolean) => attempts.flatMap((each) => settled(each, forgives));
  const forgiven = settle(true);
  const isExplained = !commandFailed || forgiven.some(({ outcome }) => outcome === 'failed');
  return withoutGoParents(isExplained ? forgiven : settle(false));
}

/** A function's name stands once in its module, so a repeat is a retry. Titles may simply be alike. */
const isUnique = ({ name, classname }: JunitCase) =>
  classname !== 'test' && (isGoName(name) || /^test\w*(?:\[.*\])?$/s.test(name));

const keyOf = ({ name, classname, suites }: JunitCase) => [...suites, classname, name].join('\0');

function settled(attempts: readonly JunitCase[], forgives: boolean): TestCase[] {
  const find = (outcome: Outcome) => attempts.findLast((each) => each.outcome === outcome);
  const [passed, failed] = [find('passed'), find('failed')];
  // gotestsum lists each failed attempt. pytest lists one as if it had passed, and the last as it ended.
  const isGo = attempts.some(
    ({ name, classname, suites }) => isGoName(name) && suites.at(-1) === classname,
  );
  const last = (isGo && forgives ? passed : undefined) ?? failed ?? attempts.at(-1);
  if (!last) return [];
  const { outcome, failure, seconds } = last;
  const retried = attempts.length > 1 && (!isGo || failed !== undefined);
  return [{ ...nameOf(last), outcome, failure, seconds, retried: retried || undefined }];
}

function nameOf({ name, classname, suites, file }: JunitCase): Pick<TestCase, 'name' | 'origins'> {
  const paths = file ? [file] : [];
  // node:test nests its suites, calls every class "test", and escapes a quotation mark twice.
  if (classname === 'test')
    return { name: [...suites, name].join(' > ').replaceAll('&quot;', '"'), origins: paths };
  const isModule = /^[\w$]+(?:\.[\w$]+)*$/.test(classname) && !isGoName(name);
  const classes = isModule ? classname.split(/[.$]/).filter((part) => /^[A-Z]/.test(part)) : [];
  return {
    name: [...classes, name].join(' > '),
    origins: [...paths, classname, ...suites.toReversed()].filter(Boolean),
  };
}

/** Go lists a test beside its subtests. It passes when they are all skipped, and fails when one does. */
function withoutGoParents(cases: readonly TestCase[]): TestCase[] {
  const hasFailedChild = new Map<string, boolean>();
  for (const { name, origins, outcome } of cases.filter((each) => isGoName(each.name))) {
    for (let end = name.indexOf('/'); end > 0; end = name.indexOf('/', end + 1)) {
      const parent = `${origins.join()} ${name.slice(0, end)}`;
      hasFailedChild.set(parent, hasFailedChild.get(parent) === true || outcome === 'failed');
    }
  }
  return cases.filter(({ name, origins, outcome }) => {
    const childFailed = hasFailedChild.get(`${origins.join()} ${name}`);
    return childFailed === undefined || (outcome === 'failed' && !childFailed);
  });
}
