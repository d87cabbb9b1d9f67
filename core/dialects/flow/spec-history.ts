import { groupBy, unique } from '../../base/collections';
import type { FreezeTrigger } from '../../config/settings';
import type { Commit } from '../../history/file-log';
import { criteriaOf } from '../../specs/criteria/criteria';
import { advanceBaseline, mergeBaselines } from '../../specs/freeze/baseline';
import { findDrift, hasDrift, MAX_COMPARED, NO_DRIFT } from '../../specs/freeze/drift';
import { findTrigger, hasDuplicates } from '../../specs/freeze/freeze';
import type { Frozen } from '../../specs/freeze/frozen';
import type { SpecHistory } from '../../specs/freeze/history';
import { ridNumber } from '../../specs/ids';
import { EPICS, SPECS } from '../../workspace/layout';
import type { SourceFile } from '../../workspace/source-file';
import { isReviewed, readSpecSidecar } from './sidecars';

export const historyPaths = (id: string): string[] => [
  `${SPECS}/${id}.md`,
  `${SPECS}/${id}.json`,
  `${EPICS}/${id}.json`,
];

export interface Past {
  /** Parents first. */
  readonly commits: readonly Commit[];
  readonly commitsByPath: ReadonlyMap<string, readonly Commit[]>;
  readonly blob: (id: string, path: string) => SourceFile | undefined;
  readonly triggers: readonly FreezeTrigger[];
  /** The commits on the default branch's own line. */
  readonly mainline: ReadonlySet<string>;
}

/** The spec as of one commit. */
interface Version {
  readonly files: readonly (SourceFile | undefined)[];
  readonly freeze: SpecHistory['freeze'];
  /** Its list breaks with what is frozen. */
  readonly drifts?: boolean;
  readonly confusedSince?: string;
  readonly previous?: Version;
}

const ABSENT: Version = { files: [], freeze: undefined };

/** Follows the commit graph, so a branch that forked before the freeze is not held to it. */
export function replayHistory(
  id: string,
  past: Past,
  formerIds: readonly string[] = [],
): SpecHistory {
  const paths = historyPaths(id);
  const pathsById = [id, ...formerIds].map(historyPaths);
  const touching = new Set(pathsById.flat().flatMap((path) => past.commitsByPath.get(path) ?? []));
  const versions = new Map<string, Version>();
  let version = ABSENT;
  let highest = 0;

  const first = past.commits.findIndex((commit) => touching.has(commit));
  for (const commit of first < 0 ? [] : past.commits.slice(first)) {
    version = versions.get(commit.parents[0] ?? '') ?? ABSENT;
    const parents =
      commit.parents.length > 1
        ? unique(commit.parents.map((each) => versions.get(each) ?? ABSENT))
        : [version];
    if (
      parents.length > 1 ||
      touching.has(commit) ||
      (!version.freeze && past.mainline.has(commit.id))
    ) {
      const before = version.files;
      const files = paths.map((path, index) => {
        // A rename deletes the file under one id, and adds it under another.
        const changes = pathsById.map((each) => commit.changes.get(each[index] ?? path));
        const blob = changes.find(Boolean) ?? changes.find((change) => change === null);
        return blob === undefined
          ? before[index]
          : blob === null
            ? undefined
            : past.blob(blob, path);
      });
      highest = criteriaOf(files[0]).all.reduce(
        (most, criterion) => Math.max(most, ridNumber(criterion.id)),
        highest,
      );
      const { freeze, drifts } = nextFreeze(files, parents, commit.id, past);
      const confusedSince =
        drifts || hasDuplicates(criteriaOf(files[0]))
          ? (parents.find((parent) => parent.confusedSince)?.confusedSince ?? commit.id)
          : undefined;
      version = { files, freeze, drifts, confusedSince, previous: version };
    }
    versions.set(commit.id, version);
  }
  const { freeze, confusedSince } = version;
  return { highest, freeze, confusedSince, texts: freeze ? undefined : lastTexts(version) };
}

function lastTexts(last: Version): Record<string, string> {
  const wanted = new Set(criteriaOf(last.files[0]).byId.keys());
  const texts: Record<string, string> = {};
  for (
    let version: Version | undefined = last;
    version && wanted.size > 0;
    version = version.previous
  )
    for (const [id, [only, other]] of groupBy(criteriaOf(version.files[0]).all, (each) => each.id))
      if (only && !other && wanted.delete(id)) texts[id] = only.text;
  return texts;
}

function nextFreeze(
  [body, sidecar, oldSidecar]: Version['files'],
  parents: readonly Version[],
  commit: string,
  past: Past,
): Pick<Version, 'freeze' | 'drifts'> {
  const criteria = body?.isReadable ? criteriaOf(body).all : [];
  const inherited = unique(parents.flatMap(({ freeze }) => freeze ?? []));
  const [first] = inherited;
  if (first) {
    const same = parents.find((parent) => parent.freeze === first && parent.files[0] === body);
    if (inherited.length === 1 && same) return same;
    const baseline: readonly Frozen[] = mergeBaselines(
      inherited.map((freeze) => freeze.baseline),
      criteria,
    );
    const drift = criteria.length > MAX_COMPARED ? NO_DRIFT : findDrift(baseline, criteria);
    const freeze = { ...first, baseline: advanceBaseline(baseline, criteria, commit, drift) };
    return { freeze, drifts: hasDrift(drift) };
  }
  const merged = body && past.mainline.has(commit) ? 'merged' : undefined;
  const record = readSpecSidecar(sidecar ?? oldSidecar).value;
  const status = {
    reviewed: isReviewed(record),
    ready: record?.ready ?? false,
    approved: record?.spec_approval?.approved === true,
  };
  const trigger = findTrigger(status, past.triggers) ?? merged;
  return {
    freeze: trigger && {
      trigger,
      commit,
      baseline: advanceBaseline([], criteria, commit, NO_DRIFT),
    },
  };
}
