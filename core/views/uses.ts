import path from 'node:path';
import type { EvidenceFacts } from '../evidence/freshness';
import { loadReceipts } from '../evidence/receipts';
import { isFolder } from '../host/files';
import { inboxOf, syncConflictsOf } from '../inbox/inbox';
import { findActivity, isSet } from '../loop-state/lease';
import { loadTicks } from '../loop-state/ticks';
import { loadLiveRuns } from '../runs/record';
import { unnumberedOf } from '../specs/criteria/unnumbered';
import { isNativeId } from '../specs/ids';
import type { Project } from '../specs/project';
import { isActive } from '../trackers/settings';
import { MANIFEST_FILE } from '../workspace/layout';
import { greenView } from './green';
import { knowledgeView } from './knowledge';

const recorded = ({ specs }: Project) => specs.filter((spec) => spec.supports('records'));
const openSpecs = (project: Project) => recorded(project).filter(({ done }) => !done);

/** By context key. A view or a command is hidden while it could only say that there is nothing. */
const USES: Record<string, (project: Project, evidence: EvidenceFacts) => unknown> = {
  hasProject: ({ root }) => isFolder(path.join(root, '.flow')),
  hasSpecs: ({ root, specs }) => specs.length > 0 || isFolder(path.join(root, '.flow')),
  hasAnySpec: ({ specs }) => specs.length,
  hasTopics: ({ snapshot }) => snapshot.file(MANIFEST_FILE),
  hasKnowledge: (project) => knowledgeView(project, Date.now()).length,
  hasReceipts: (project, evidence) =>
    loadReceipts(project).length || greenView(project, evidence, {}).length,
  hasTracker: ({ snapshot }) => isActive(snapshot),
  hasConflict: (project) => syncConflictsOf(project).length,
  hasQuestion: (project) => inboxOf(project).length,
  hasUnnumbered: (project) => openSpecs(project).some(({ body }) => unnumberedOf(body).length > 0),
  hasClosed: (project) => recorded(project).some(({ isOpen }) => !isOpen),
  hasUnplanned: (project) =>
    recorded(project).some(({ isOpen, tasks }) => isOpen && tasks.length === 0),
  hasReady: (project) => openSpecs(project).some(({ ready }) => ready),
  hasSharedNumber: (project) =>
    [...project.catalog.byHandle.keys()].some(
      (handle) => isNativeId(handle) && project.specsWithHandle(handle).length > 1,
    ),
  hasBlocked: (project) =>
    openSpecs(project).some(({ tasks }) =>
      tasks.some((task) => task.progress.status === 'blocked'),
    ),
  hasRun: ({ snapshot }) => loadLiveRuns(snapshot.layout).length,
  hasVerdicts: ({ snapshot }) => loadTicks(snapshot.layout).length,
  loopRunning: ({ snapshot }) => findActivity(snapshot.layout),
  loopPaused: ({ snapshot }) => isSet(snapshot.layout, 'PAUSE'),
};

export const usesOf = (
  all: readonly { project: Project; evidence: EvidenceFacts }[],
): Record<string, boolean> =>
  Object.fromEntries(
    Object.entries(USES).map(([key, uses]) => [
      key,
      all.some(({ project, evidence }) => uses(project, evidence)),
    ]),
  );
