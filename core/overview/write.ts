import path from 'node:path';
import { Refusal } from '../base/errors';
import { relativePath } from '../base/paths';
import { findBaselines } from '../dialects/flow/changed/load-baselines';
import { loadFacts } from '../evidence/established/facts';
import { resolveCommits } from '../history/refs';
import { isFolder } from '../host/files';
import { overwrite } from '../lenses/write';
import { writeBesideCaches } from '../lenses/write-listed';
import { loadReports } from '../runs/load-reports';
import { loadLiveRuns } from '../runs/record';
import { isLive } from '../runs/transitions';
import { change } from '../session/change';
import { requireTrust } from '../session/guards';
import { readProjectForWork } from '../session/readiness';
import type { Session } from '../session/session';
import { ownFolder } from '../workspace/layout';
import { loadOutlook } from './outlook';
import { overviewOf } from './overview';

const PROJECT_LENS = '.flow/artifacts/project.html';

export async function writeProjectLens(session: Session) {
  requireTrust(session);
  const { layout } = session;
  const hasFlow = isFolder(path.join(layout.root, '.flow'));
  if (!hasFlow && !layout.git)
    throw new Refusal(
      'no-git',
      "The overview is kept in git's folder, and this is not a git repository.",
      'Run "git init", or show the overview in VS Code.',
    );
  const page = hasFlow
    ? path.join(layout.root, PROJECT_LENS)
    : path.join(ownFolder(layout, 'work-tree'), 'project.html');
  const file = relativePath(layout.root, page);
  const result = { id: null, path: file, message: `Wrote ${file}.` };
  if (session.dryRun) return { ...result, would_write: [file] };
  const html = await renderPage(session, relativePath(path.dirname(page), layout.root));
  if (hasFlow) return change(session, () => ({ writes: [overwrite(session, file, html)], result }));
  writeBesideCaches(page, html);
  return result;
}

async function renderPage(session: Session, toRoot: string): Promise<string> {
  const { git } = session;
  const [[commit], read, reports] = await Promise.all([
    git ? resolveCommits(git, ['HEAD']) : [],
    readProjectForWork(session),
    loadReports(session, git ? loadLiveRuns(session.layout) : []),
  ]);
  const runs = reports.filter(isLive);
  const openIn = ({ specs }: typeof read) => specs.filter(({ done }) => !done);
  const project = read.withBaselines(await findBaselines(read, git, openIn(read)));
  const established = await loadFacts(project, git, openIn(project));
  const outlook = await loadOutlook(session, project, established, runs);
  const now = Date.now();
  const overview = overviewOf(project, { ...outlook, established, runs, now });
  const { renderOverviewFile } = await import('./page/render');
  return renderOverviewFile(overview, toRoot, commit, now);
}
