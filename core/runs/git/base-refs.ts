import { ifGitFails, openGit } from '../../host/git';
import type { Session } from '../../session/session';
import { loadRun } from '../record';
import { isTop } from '../stored/place';
import { isLive } from '../transitions';

/** A ref keeps the commit that a live run compares with, which `git gc` would drop after an amend or a rebase. */
export async function updateBaseRefs({ layout, dryRun }: Session, task: string): Promise<void> {
  const run = dryRun ? undefined : loadRun(layout, task);
  if (!run) return;
  for (const { key, top, base } of run.repositories) {
    const ref = `refs/specrill/${run.id}-${key}`;
    await openGit(isTop(top) ? top : layout.root)
      .run(['update-ref', ...(isLive(run) ? [ref, base] : ['-d', ref])])
      .catch(ifGitFails(undefined));
  }
}
