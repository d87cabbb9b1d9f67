import path from 'node:path';
import { ancestors } from '../core/base/paths';
import { GREEN_RECEIPTS } from '../core/evidence/green-receipts';
import { SCRATCH, SCRATCH_RECEIPT } from '../core/evidence/receipts';
import type { Watched } from '../core/host/folder-watcher';
import { FEATURES } from '../core/knowledge/feature-map';
import { loopFolder } from '../core/loop-state/lease';
import { tickJournal } from '../core/loop-state/ticks';
import { syncFolder } from '../core/trackers/record';
import {
  KNOWLEDGE,
  MEMORY,
  PILOT_RUNS,
  proofFolder,
  RALPH_RUNS,
  runsFolder,
  sourceFolders,
  undoneFolder,
  type Layout,
} from '../core/workspace/layout';
import { subfoldersOf } from '../core/workspace/loose-files';
import { SPEC_FOLDERS } from '../core/workspace/spec-folders';

/** Older runs of Ralph no longer change. */
const LIVE_RUNS = 3;

/** Every folder whose files show in the editor. */
export function foldersToWatch(layout: Layout): Watched[] {
  const { root, git } = layout;
  const runs = subfoldersOf(root, RALPH_RUNS).slice(-LIVE_RUNS);
  const twoLevelsOf = (top: string) =>
    subfoldersOf(root, top).flatMap((folder) => [folder, ...subfoldersOf(root, folder)]);
  const watched = [
    ...sourceFolders(layout).filter(({ deep }) => !deep),
    ...SPEC_FOLDERS.flatMap(({ path: top, within }) => foldersFrom(root, top, within)).map(
      (folder) => ({ path: folder, names: undefined }),
    ),
    ...[...twoLevelsOf(KNOWLEDGE), MEMORY, ...twoLevelsOf(MEMORY), KNOWLEDGE].map((folder) => ({
      path: folder,
      names: undefined,
    })),
    ...(git ? [git.own, git.common, path.join(git.own, 'reftable')] : []).map((folder) => ({
      path: folder,
      names: undefined,
    })),
    // `git init`, here or at the top of a repository with several projects.
    ...(git ? [] : ancestors(root).slice(0, 3)).map((folder) => ({
      path: path.join(folder, '.git'),
      names: /^HEAD$/,
    })),
    { path: path.dirname(tickJournal(layout)), names: /\.jsonl$/ },
    { path: loopFolder(layout), names: undefined },
    { path: runsFolder(layout), names: /\.json$/ },
    { path: undoneFolder(layout), names: undefined },
    { path: proofFolder(layout), names: /\.json$/ },
    { path: syncFolder(layout), names: /\.json$/ },
    { path: SCRATCH, names: SCRATCH_RECEIPT },
    { path: RALPH_RUNS, names: undefined },
    ...runs.map((run) => ({ path: run, names: /^(?:progress\.txt|PAUSE|STOP)$/ })),
    ...[
      PILOT_RUNS,
      GREEN_RECEIPTS,
      FEATURES,
      '.flow/receipts',
      '.flow/reviews',
      ...runs.map((run) => `${run}/receipts`),
    ].map((folder) => ({ path: folder, names: /\.json$/ })),
  ];
  return watched.map(({ path: folder, names }) => ({ folder: path.resolve(root, folder), names }));
}

const foldersFrom = (root: string, top: string, within: RegExp): string[] => [
  top,
  ...subfoldersOf(root, top)
    .filter((folder) => within.test(folder))
    .flatMap((folder) => foldersFrom(root, folder, within)),
];
