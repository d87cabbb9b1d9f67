import { relativePath } from '../../base/paths';
import { isSamePlace, realPath } from '../../host/files';
import { findGitFolders } from '../../host/git-folders';
import type { Write } from '../../store/write';
import type { Layout } from '../../workspace/layout';
import { claimFile, findClaim } from '../claim';
import { runFile, writeOwn, type Run } from '../record';
import { resultFile } from '../recovery';
import { isLive } from '../transitions';
import { isTop, storedFormOf } from './place';

/** The run's file and its claims on its work trees, all or none. */
export function runWrites(layout: Layout, run: Run): Write[] {
  const file = runFile(layout, run.task);
  const claims = run.repositories
    .filter(({ top }) => isTop(top) && mayClaim(top, file))
    .flatMap(({ top }) => findGitFolders(top) ?? [])
    .map((git) => {
      const claim = {
        version: run.version,
        task: run.task,
        root: relativePath(git.top, realPath(run.root)),
        file: relativePath(realPath(git.own), realPath(file)),
      };
      return writeOwn(layout, claimFile(git), isLive(run) ? claim : null);
    });
  return [
    writeOwn(layout, file, storedFormOf(run)),
    ...claims,
    ...(run.pending ? [] : [writeOwn(layout, resultFile(layout, run), null)]),
  ];
}

/** A copy of a run names the same other repositories, and they stay with the original. */
function mayClaim(top: string, file: string): boolean {
  try {
    return isSamePlace(findClaim(top)?.file ?? file, file);
  } catch {
    return false;
  }
}
