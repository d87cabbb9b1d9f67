import path from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { unique } from '../../base/collections';
import { UsageError } from '../../base/errors';
import { relativePath } from '../../base/paths';
import { openCache } from '../../history/cache';
import { commitsTouching, loadBlobs, loadFileLog } from '../../history/file-log';
import {
  findDefaultBranch,
  findMergeBase,
  findUnreachable,
  requireCommit,
} from '../../history/refs';
import { loadWorkTree } from '../../history/work-tree';
import { readContent } from '../../host/files';
import { GitError, type Git } from '../../host/git';
import { NO_HISTORY, type History, type SpecHistory } from '../../specs/freeze/history';
import type { Project } from '../../specs/project';
import { writtenCommits } from '../../specs/task-body';
import { EPICS, SPECS } from '../../workspace/layout';
import type { SourceFile } from '../../workspace/source-file';
import { ownerOf } from './catalog';
import { loadBaselines, versionOf } from './changed/load-baselines';
import { flow } from './flow';
import { formerIdsOf } from './sidecars';
import { historyPaths, replayHistory } from './spec-history';

export interface HistoryScope {
  /** Closed specs too. */
  readonly all?: boolean;
  /** Closed specs too, if they changed since the merge base with this ref. */
  readonly base?: string;
  /** These specs, even if closed. */
  readonly also?: readonly string[];
}

/** Covers open specs, and those that differ from HEAD. `git` is absent in an untrusted workspace. */
export async function loadHistory(
  project: Project,
  git: Git | undefined,
  scope: HistoryScope = {},
): Promise<History> {
  const { layout } = project.snapshot;
  const missing = (reason: string): History => ({ ...NO_HISTORY, notChecked: reason });
  if (!layout.git) {
    if (scope.base) throw new UsageError('--base needs a git repository.');
    return missing('this folder is not in a git repository');
  }
  if (!git) return missing('the workspace is not trusted, so git is not run');

  try {
    const { head, changed } = await loadWorkTree(git, { within: SPECS, untracked: false });
    if (!head) return missing('the repository has no commits yet');
    const { top, common } = layout.git;
    const touched = [
      ...changed.map((file) => relativePath(layout.root, path.join(top, file))),
      ...(scope.base ? await changedSince(git, scope.base) : []),
    ];
    const chosen = new Set([...(scope.also ?? []), ...touched.map((file) => ownerOf(file)?.spec)]);
    const ids = project.specs
      .filter((spec) => spec.dialect === flow)
      .filter((spec) => scope.all === true || !spec.done || chosen.has(spec.id))
      .map(({ id }) => id);

    const wantsMainline = project.settings.freeze.includes('merged');
    const mainline = wantsMainline ? (await findDefaultBranch(git))?.commit : undefined;
    const boundary = readContent(path.join(common, 'shallow')).text;
    const key = JSON.stringify([head, mainline, boundary, project.settings.freeze]);
    const [specs, unreachable, baselines] = await Promise.all([
      loadSpecs(project, git, ids, { head, mainline, key }),
      loadUnreachable(project, git, head),
      loadBaselines(
        project,
        git,
        ids.flatMap((id) => project.spec(id) ?? []),
        head,
      ),
    ]);
    const notChecked = boundary
      ? 'this is a shallow clone, so older commits were not compared (run "git fetch --unshallow")'
      : wantsMainline && !mainline
        ? 'there is no default branch, so the "merged" trigger was not applied'
        : undefined;
    return {
      specs,
      baselines,
      head,
      notChecked,
      unreachable: new Set(unreachable),
      key: key + unreachable.join(),
    };
  } catch (error) {
    if (error instanceof GitError) return missing(error.message);
    throw error;
  }
}

/** Only what the bodies cite: runtime state may name commits of another work tree's branch. */
async function loadUnreachable(project: Project, git: Git, head: string): Promise<string[]> {
  const hashes = project.specs
    .flatMap((spec) => (spec.dialect !== flow || spec.done ? [] : spec.tasks))
    .flatMap(({ body }) => writtenCommits(body));
  if (hashes.length === 0) return [];
  const cache = openCache<string[]>(project.snapshot.layout, 'unreachable');
  const key = [head, ...hashes].join();
  const known = cache.read(key);
  const found = known ?? [...(await findUnreachable(git, hashes))];
  if (!known) await cache.write(key, found);
  return found;
}

async function changedSince(git: Git, base: string): Promise<string[]> {
  const commit = await requireCommit(git, base);
  const from = (await findMergeBase(git, commit)) ?? commit;
  return (
    await git.text(['diff', '--name-only', '--relative', '--no-renames', '-z', from, '--', SPECS])
  ).split('\0');
}

interface Viewpoint {
  readonly head: string;
  readonly mainline: string | undefined;
  readonly key: string;
}

async function loadSpecs(
  project: Project,
  git: Git,
  ids: readonly string[],
  from: Viewpoint,
): Promise<Map<string, SpecHistory>> {
  const cache = openCache<Record<string, SpecHistory>>(project.snapshot.layout, 'criteria');
  const { key } = from;
  const known = cache.read(key) ?? {};
  const entryOf = (id: string) => [id, ...formerIdsOf(project.spec(id))].join();
  const unknown = ids.filter((id) => !known[entryOf(id)]);
  if (unknown.length > 0) {
    for (const [id, history] of Object.entries(await replayAll(project, git, unknown, from)))
      known[entryOf(id)] = history;
    await cache.write(key, known);
  }
  return new Map(
    ids.flatMap((id) => {
      const history = known[entryOf(id)];
      return history ? [[id, history]] : [];
    }),
  );
}

async function replayAll(
  project: Project,
  git: Git,
  ids: readonly string[],
  from: Viewpoint,
): Promise<Record<string, SpecHistory>> {
  const [commits, line] = await Promise.all([
    // Whole folders: git matches two pathspecs several times faster than a hundred.
    loadFileLog(git, from.head, [SPECS, EPICS]),
    from.mainline ? git.text(['rev-list', '--first-parent', from.mainline]) : '',
  ]);
  const commitsByPath = commitsTouching(
    commits,
    ids.flatMap((id) => [id, ...formerIdsOf(project.spec(id))]).flatMap(historyPaths),
  );
  const versions = [...commitsByPath].flatMap(([file, all]) =>
    all.flatMap(({ changes }) => changes.get(file) ?? []),
  );
  const blobs = await loadBlobs(git, unique(versions));
  const mainline = new Set(line.split('\n'));

  const histories: Record<string, SpecHistory> = {};
  for (const id of ids) {
    // Parsed versions are dropped with their spec, and a keystroke can be served between specs.
    const files = new Map<string, SourceFile>();
    const blob = (blobId: string, file: string) => {
      const found = files.get(blobId) ?? versionOf(project, file, blobs.get(blobId));
      files.set(blobId, found);
      return found;
    };
    histories[id] = replayHistory(
      id,
      {
        commits,
        commitsByPath,
        blob,
        mainline,
        triggers: project.settings.freeze,
      },
      formerIdsOf(project.spec(id)),
    );
    await breathe();
  }
  return histories;
}
