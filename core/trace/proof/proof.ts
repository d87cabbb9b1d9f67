import { groupBy } from '../../base/collections';
import { counted, excerpt, listed, quote } from '../../base/prose';
import { haveSameWords } from '../../specs/changed/words';
import { coverageOfCriterion } from '../../specs/coverage';
import type { Criterion } from '../../specs/criteria/criterion';
import type { Spec } from '../../specs/project';
import { isDone } from '../../specs/status';
import {
  hasNewerResults,
  MOVED,
  resultsOf,
  type CriterionResult,
  type Result,
  type TestResult,
} from './results';

export type ProofState = 'none' | 'claimed' | 'passing' | 'failing' | 'stale';

export interface ProofTest extends TestResult {
  /** The criterion's words or one of its files changed since it ran. */
  readonly stale: boolean;
  readonly source: Result['source'];
  readonly at: string;
}

/** Whether a criterion holds now. */
export interface Proof {
  readonly proof: ProofState;
  /** A sentence, which may hold a user's text. */
  readonly reason: string;
  /** The last result of each bound test, failures first. */
  readonly tests: readonly ProofTest[];
}

/** What only git can tell. `loadProofFacts` asks it. */
export interface ProofFacts {
  /** By spec id, what the reports in its evidence folder show, oldest first. */
  readonly committed: ReadonlyMap<string, readonly Result[]>;
  /** By spec id, a sentence on each of those reports that cannot be read. */
  readonly problems: ReadonlyMap<string, readonly string[]>;
  /** By `laterKey`, the files that became a criterion's after a result and have changed since. */
  readonly later: ReadonlyMap<string, readonly string[]>;
}

export const NO_PROOF_FACTS: ProofFacts = {
  committed: new Map(),
  problems: new Map(),
  later: new Map(),
};

export const laterKey = (spec: Spec, id: string, { at }: Result): string =>
  `${spec.id} ${id} ${at}`;

/** The one answer. It reads the snapshot and the facts, and nothing else. */
export function proofOf(spec: Spec, criterion: Criterion, facts = NO_PROOF_FACTS): Proof {
  if (criterion.retired) return { proof: 'none', reason: 'It is retired.', tests: [] };
  const own = entriesOf(spec, criterion, resultsOf(spec), facts);
  const isRunHere = own.some(({ tests }) => tests.some((test) => counts(test) && !test.stale));
  // A committed report cannot be run again, so a result from here replaces one that is stale.
  const committed = entriesOf(spec, criterion, facts.committed.get(spec.id) ?? [], facts).filter(
    ({ change }) => !isRunHere || !change,
  );
  const entries = [...committed, ...own];
  const tests = latest(entries.map((entry) => entry.tests));
  const ran = tests.filter(counts);
  const answer = (proof: ProofState, reason: string) => ({ proof, reason, tests });

  const failed = ran.filter(({ outcome, stale }) => outcome === 'failed' && !stale);
  if (failed[0]) {
    const more = failed.length > 1 ? `, as did ${failed.length - 1} more` : '';
    const cause = excerpt(failed[0].failure?.split('\n')[0] ?? '', 160).replace(/[.:]$/, '');
    const name = excerpt(failed[0].name, 160);
    return answer('failing', `"${name}" failed${where(failed)}${more}${cause && `: ${cause}`}.`);
  }
  const outdated = ran.find(({ stale }) => stale);
  if (outdated) {
    const { change = '' } = entries.find((entry) => entry.tests.includes(outdated)) ?? {};
    const isOnlySome = ran.some(({ stale }) => !stale);
    return answer(
      'stale',
      isOnlySome ? `${change} ${quote(outdated.name)} has not run again.` : change,
    );
  }
  if (ran.length > 0) {
    const retried = ran.filter((test) => test.retried).length;
    const after = retried > 0 ? `, ${retried} after a retry` : '';
    return answer('passing', `${counted(ran.length, 'test')} passed${where(ran)}${after}.`);
  }

  const lack = hasNewerResults(spec)
    ? 'its test results were stored by a newer Specrill'
    : tests.length > 0
      ? 'its tests were skipped'
      : 'no test that cites it has run';
  const { state, changes, tasks } = coverageOfCriterion(spec, criterion);
  if (state === 'done' || (changes.length > 0 && tasks.every(isDone)))
    return answer('claimed', `Its tasks are done, but ${lack}.`);
  const claim = own.findLast(({ isClaim }) => isClaim);
  return claim
    ? answer('claimed', `${quote(claim.command)} passed, but ${lack}.`)
    : answer(
        'none',
        tasks.length > 0 || spec.supports('coverage')
          ? `It is not done, and ${lack}.`
          : `${lack.charAt(0).toUpperCase()}${lack.slice(1)}.`,
      );
}

const counts = ({ outcome }: TestResult) => outcome !== 'skipped';

function entriesOf(
  spec: Spec,
  criterion: Criterion,
  results: readonly Result[],
  facts: ProofFacts,
) {
  return results.flatMap((result) => {
    const { source, at, command } = result;
    const entry = result.criteria.find(({ id }) => id === criterion.id);
    if (!entry) return [];
    const own = findChange(spec, result, entry);
    const later = facts.later.get(laterKey(spec, criterion.id, result)) ?? [];
    const change = own ?? (later.length > 0 ? changedSince(later) : undefined);
    const tests = entry.tests.map((test) => ({ ...test, stale: change !== undefined, source, at }));
    const isClaim = tests.length === 0 && haveSameWords(entry.text, criterion.text);
    return [{ tests, change, command, isClaim }];
  });
}

/** Why a result no longer counts, as a sentence, going by the files that it recorded. */
export function findChange(
  spec: Spec,
  { digests }: Result,
  { id, text, files }: CriterionResult,
): string | undefined {
  const now = spec.criteria.byId.get(id)?.text ?? '';
  if (now !== text && !haveSameWords(now, text)) return 'Its words changed after its tests ran.';
  const moved = files.filter((file) => digests[file] === MOVED);
  if (moved.length > 0) return `${listed(moved, 3)} changed while its tests ran.`;
  const { otherFiles } = spec.project.snapshot;
  const changed = files.filter((file) => otherFiles.digest(file) !== digests[file]);
  return changed.length > 0 ? changedSince(changed) : undefined;
}

const changedSince = (files: readonly string[]) =>
  `${listed(files, 3)} changed after its tests ran.`;

export const testKey = ({ file = '', name }: Pick<TestResult, 'file' | 'name'>): string =>
  `${file}\0${name}`;

/** Of the results, oldest first, the best for each test: one that counts now, else one that once did. */
function latest(results: readonly (readonly ProofTest[])[]): ProofTest[] {
  const rank = (tests: readonly ProofTest[]) =>
    tests.some(counts) ? (tests.some(({ stale }) => stale) ? 1 : 2) : 0;
  const best = new Map<string, ProofTest[]>();
  for (const tests of results)
    for (const [key, alike] of groupBy(tests, testKey))
      if (rank(alike) >= rank(best.get(key) ?? [])) best.set(key, alike);
  const hasFailed = ({ outcome }: TestResult) => Number(outcome === 'failed');
  return [...best.values()].flat().sort((a, b) => hasFailed(b) - hasFailed(a));
}

function where(tests: readonly ProofTest[]): string {
  if (tests.some(({ source }) => source === 'import')) return ' in an imported report';
  return tests.some(({ source }) => source === 'evidence') ? ' in a committed report' : '';
}
