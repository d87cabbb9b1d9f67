import { unique } from '../base/collections';
import { sha256 } from '../base/digest';
import { excerpt, listed } from '../base/prose';
import type { Documents } from './documents';
import type { Observed } from './observe';
import type { Check, Run, RunCriterion } from './record';
import { findRejection, isPlanned } from './scope';
import { RECORDS, type RecordName } from './transitions';

// Where a run stands, as pure functions of its record and of what is there now.

export interface RunFacts {
  readonly documents: Documents;
  readonly observed: Observed;
}

/** What a record made now would rest on. */
export function basisOf(
  name: RecordName,
  { documents: { digests }, observed }: RunFacts,
): Record<string, string> {
  const all = Object.entries({ ...digests, code: observed.code });
  return Object.fromEntries(all.slice(0, RECORDS.indexOf(name) + 1));
}

const CHANGES: Readonly<Record<string, string>> = {
  requirements: 'the criteria or boundaries',
  design: 'the design text',
  plan: "the task's acceptance or paths",
  code: 'the code',
};

/** Earliest first. */
export function staleRecords(run: Run, facts: RunFacts): { record: RecordName; reason: string }[] {
  return RECORDS.flatMap((record) => {
    const now = basisOf(record, facts);
    const changed = Object.entries(run.records[record] ?? {}).find(
      ([part, digest]) => now[part] !== digest,
    )?.[0];
    return changed ? [{ record, reason: `${CHANGES[changed] ?? changed} changed` }] : [];
  });
}

/** An allowed write and the brake hold for one version of the plan. */
export const planOf = ({ records, scope }: Run): string =>
  sha256(JSON.stringify([records.plan, scope.paths])).slice(0, 16);

/** The changed paths that neither the plan nor a person accounts for. */
export const unexplainedPaths = (run: Run, observed: Observed): string[] =>
  observed.paths.filter((file) => !isPlanned(run, file) && !isAllowed(run, file, observed));

const isAllowed = (run: Run, file: string, observed: Observed) =>
  run.decisions.some(
    ({ decision, paths, contents }) =>
      decision === 'allow-once' &&
      paths.includes(file) &&
      (contents ? contents[file] === contentAt(observed, file) : !findRejection(run, file)),
  );

/** A changed path has no digest when the run has undone what was uncommitted before it. */
export const contentAt = ({ contents }: Observed, file: string): string | null =>
  contents[file] === undefined ? 'as committed' : contents[file];

/** A sentence on those of the files that a person rejected, with their reasons. */
export function describeRejection(run: Run, files: readonly string[]): string | undefined {
  const rejected = files.filter((file) => findRejection(run, file));
  const reasons = unique(
    rejected.map((file) => `"${excerpt(findRejection(run, file)?.reason ?? '', 400)}"`),
  );
  return rejected.length > 0
    ? `A person rejected changes to ${listed(rejected)} (${reasons.join(', ')}).`
    : undefined;
}

/** The latest result of each check that ran on this very code. */
export const currentChecks = ({ checks }: Run, { code }: Observed): Check[] => [
  ...new Map(
    checks.filter((check) => check.code === code).map((check) => [check.name, check]),
  ).values(),
];

export interface Proof extends RunCriterion {
  readonly proof: 'current' | 'failing' | 'stale' | 'none';
  readonly reason: string;
}

/** A check proves a criterion for as long as both its text and the code are unchanged. */
export function proofsOf(run: Run, { documents, observed }: RunFacts): Proof[] {
  return documents.criteria.map(({ id, text }) => {
    const isFor = (check: Check) =>
      check.criteria.some((each) => each.id === id && each.text === text);
    const latest = currentChecks(run, observed);
    const current = run.checks
      .filter((check) => check.code === observed.code && isFor(check))
      .flatMap(({ name }) => latest.find((check) => check.name === name) ?? []);
    const failed = current.find(({ passed }) => !passed);
    if (current[0])
      return failed
        ? { id, text, proof: 'failing', reason: `${failed.name} failed` }
        : { id, text, proof: 'current', reason: `${current[0].name} passed` };
    const old = run.checks.findLast(
      ({ passed, criteria }) => passed && criteria.some((each) => each.id === id),
    );
    if (!old) return { id, text, proof: 'none', reason: 'no check has passed for it' };
    return {
      id,
      text,
      proof: 'stale',
      reason: `${isFor(old) ? 'the code' : 'its text'} changed after ${old.name} passed`,
    };
  });
}

/** Why the tests do not count as passed. A gate that failed at delivery is tried again there. */
export function findTestGap(run: Run, facts: RunFacts): string | undefined {
  const failed = currentChecks(run, facts.observed).find(
    ({ passed, source }) => !passed && source !== 'gate',
  );
  const unproven = proofsOf(run, facts).find(({ proof }) => proof !== 'current');
  return failed
    ? `${failed.name} failed on this code`
    : unproven && `${unproven.id} has no current proof: ${unproven.reason}`;
}
