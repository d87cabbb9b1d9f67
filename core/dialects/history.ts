import type { Git } from '../host/git';
import { NO_HISTORY, type History } from '../specs/freeze/history';
import { hasVersions } from '../specs/moves/versions';
import type { Project } from '../specs/project';
import { loadHistory as loadFlowHistory, type HistoryScope } from './flow/history';
import { loadVersions } from './folders/history';

export type { HistoryScope };

/** The history of every format. `scope` is about `.flow/`: the others are covered whole, ticked off or not. */
export async function loadHistory(
  project: Project,
  git: Git | undefined,
  scope: HistoryScope = {},
): Promise<History> {
  const specs = project.specs.filter((spec) => hasVersions(spec) && spec.body);
  if (specs.length === 0) return loadFlowHistory(project, git, scope);
  const hasFlow =
    scope.base !== undefined || project.specs.some((spec) => spec.supports('records'));
  const [flow, folders] = await Promise.all([
    hasFlow ? loadFlowHistory(project, git, scope) : NO_HISTORY,
    loadVersions(project, git, specs),
  ]);
  return { ...folders, ...flow, notChecked: flow.notChecked ?? folders.notChecked };
}
