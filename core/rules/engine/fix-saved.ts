import { ownerOf } from '../../dialects/flow/catalog';
import { withEarlierFiles } from '../../dialects/flow/earlier-files';
import { loadHistory, type HistoryScope } from '../../dialects/history';
import { change } from '../../session/change';
import { requireTrust } from '../../session/guards';
import { readProject, type Session } from '../../session/session';
import type { Project } from '../../specs/project';
import { reviewLock, taskLock } from '../../store/flowctl-locks';
import { writesBetween } from '../../store/write';
import { loadCitations } from '../../trace/citations/citation-index';
import { citingFilesIn } from '../../trace/citations/source-citations';
import type { Layout } from '../../workspace/layout';
import { checkProject } from './check';
import type { CheckResult } from './check-saved';
import { planFixAll } from './fix-all';
import { isFixable } from './reported-finding';

/** Applies the safe fixes to the saved files, as one change. */
export async function fixSaved(
  session: Session,
  scope: HistoryScope,
): Promise<Pick<CheckResult, 'fixed' | 'would_write'>> {
  requireTrust(session);
  const { git, layout } = session;
  const citingFiles = citingFilesIn(await loadCitations(layout, git));
  const load = async (project: Project, also?: readonly string[]) =>
    withEarlierFiles(project, git, {
      ...(await loadHistory(project, git, { ...scope, also })),
      citingFiles,
    });
  const first = await readProject(session);
  const fixable = checkProject(first, await load(first)).filter(isFixable);
  if (fixable.length === 0) return { fixed: [], ...(session.dryRun && { would_write: [] }) };
  // A fix in a closed spec needs its history too, to pick a number that was never used.
  const also = fixable.flatMap(({ file }) => ownerOf(file.path)?.spec ?? []);
  return change(session, async (project) => {
    const history = await load(project, also);
    const { project: after, applied } = planFixAll(project, history);
    const writes = writesBetween(project.snapshot, after.snapshot);
    const fixed = applied.map(({ finding, title }) => ({
      rule: finding.rule,
      file: finding.file.path,
      fix: title,
    }));
    return {
      writes,
      locks: writes.flatMap(({ path }) => lockOf(layout, path) ?? []),
      result: { fixed },
    };
  });
}

/** The lock under which flowctl changes this file. */
function lockOf(layout: Layout, path: string): string | undefined {
  const owner = ownerOf(path);
  return owner && (owner.task ? taskLock(layout, owner.task) : reviewLock(owner.spec));
}
