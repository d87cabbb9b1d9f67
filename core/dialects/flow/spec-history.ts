import { unique } from '../../base/collections';
import type { FreezeTrigger } from '../../config/settings';
import type { Commit } from '../../history/file-log';
import { criteriaOf } from '../../specs/criteria/criteria';
import { advanceBaseline, mergeBaselines } from '../../specs/freeze/baseline';
import { findTrigger } from '../../specs/freeze/freeze';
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
}

const ABSENT: Version = { files: [], freeze: undefined };

/** Follows the commit graph, so a branch that forked before the freeze is not held to it. */
export function replayHistory(id: string, past: Past): SpecHistory {
  const paths = historyPaths(id);
  const touching = new Set(paths.flatMap((path) => past.commitsByPath.get(path) ?? []));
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
        const blob = commit.changes.get(path);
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
      version = { files, freeze: nextFreeze(files, parents, commit.id, past) };
    }
    versions.set(commit.id, version);
  }
  return { highest, freeze: version.freeze };
}

function nextFreeze(
  [body, sidecar, oldSidecar]: Version['files'],
  parents: readonly Version[],
  commit: string,
  past: Past,
): Version['freeze'] {
  const criteria = body?.isReadable ? criteriaOf(body).all : [];
  const inherited = unique(parents.flatMap(({ freeze }) => freeze ?? []));
  const [first] = inherited;
  if (first) {
    if (
      inherited.length === 1 &&
      parents.some((parent) => parent.freeze === first && parent.files[0] === body)
    )
      return first;
    const baseline: readonly Frozen[] = mergeBaselines(
      inherited.map((freeze) => freeze.baseline),
      criteria,
    );
    return { ...first, baseline: advanceBaseline(baseline, criteria, commit) };
  }
  const merged = body && past.mainline.has(commit) ? 'merged' : undefined;
  const record = readSpecSidecar(sidecar ?? oldSidecar).value;
  const status = { reviewed: isReviewed(record), ready: record?.ready ?? false };
  const trigger = findTrigger(status, past.triggers) ?? merged;
  return trigger && { trigger, commit, baseline: advanceBaseline([], criteria, commit) };
}
