import path from 'node:path';
import { openProject } from '../dialects/open';
import { renderTimestamp } from '../formats/flow-json';
import { isFolder, makeFolder, removeEmptyFolders } from '../host/files';
import type { Project } from '../specs/project';
import { withFlowctlLocks } from '../store/flowctl-locks';
import { withStore } from '../store/store';
import { planTurnNotes } from '../store/turn-writes';
import type { FolderMove, Write } from '../store/write';
import { ownFolder } from '../workspace/layout';
import { loadSnapshot } from '../workspace/scan';
import { requireTrust } from './guards';
import { readProject, type Session } from './session';

export interface Plan<Result> {
  readonly writes: readonly Write[];
  /** Those of flowctl's locks that guard the same files. */
  readonly locks?: readonly string[];
  /** Made after the writes. If it fails, they are undone. */
  readonly move?: FolderMove;
  /** Empty folders to make. */
  readonly folders?: readonly string[];
  readonly result: Result;
}

/**
 * Carries out a plan. It is made once with no lock held, so that a refusal touches nothing, and
 * then again under the locks, on the files as they are by then.
 */
export async function change<Result extends object>(
  session: Session,
  plan: (project: Project, now: string) => Plan<Result> | Promise<Plan<Result>>,
): Promise<Result & { would_write?: string[] }> {
  requireTrust(session);
  const { layout } = session;
  const draft = await plan(await readProject(session), renderTimestamp(new Date()));
  if (session.dryRun)
    return { ...draft.result, would_write: draft.writes.map((write) => write.path) };
  // Outside git the lock is in `.flow/`, and one that was left behind would make this folder a project.
  // In git, a project of another format is left without a trace too.
  const isBare = !isFolder(path.join(layout.root, '.flow'));
  return withFlowctlLocks(layout, draft.locks ?? [], () =>
    withStore(layout, async (commit) => {
      const {
        writes,
        move,
        folders = [],
        result,
      } = await plan(openProject(loadSnapshot(layout)), renderTimestamp(new Date()));
      const changes = writes.filter(({ before, after }) => before !== after);
      commit([...changes, ...planTurnNotes(layout, session.env, changes)], move);
      for (const folder of folders) makeFolder(path.join(layout.root, folder));
      return result;
    }),
  ).finally(() => {
    if (isBare) removeEmptyFolders(ownFolder(layout, 'clone'), layout.git?.common ?? layout.root);
  });
}
