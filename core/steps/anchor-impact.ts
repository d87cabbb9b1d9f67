import { excerpt, listed } from '../base/prose';
import { findStats } from '../host/files';
import { workOf } from '../knowledge/task-work';
import type { Session } from '../session/session';
import type { Task } from '../specs/project';

const SHOWN = 8;

/** The other criteria that rest on the paths which a task lists. No work is done unless one exists. */
export async function renderAtRisk(session: Session, task: Task): Promise<string> {
  const { git, layout } = session;
  const paths = workOf(task)
    .paths.map((path) => path.replace(/^\.\/|\/$/g, ''))
    .filter((path) => !path.startsWith('.flow/'))
    .filter((path) => findStats(`${layout.root}/${path.replace(/[^/]*[*?{].*/s, '')}`));
  if (!git || paths.length === 0) return '';

  const { loadImpact } = await import('../trace/impact/load-impact');
  const { satisfies } = task;
  const { risks, omitted } = await loadImpact(session, { paths, enough: SHOWN + satisfies.length });
  const others = risks.filter(
    ({ spec, criterion }) => spec.id !== task.spec.id || !satisfies.includes(criterion.id),
  );
  if (others.length === 0) return '';
  const more = omitted > 0 || others.length > SHOWN ? ' the others and' : '';
  return [
    'These criteria rest on the paths that this task lists. They must still hold afterwards.',
    ...others
      .slice(0, SHOWN)
      .map(
        ({ spec, criterion: { id, text }, files }) =>
          `- ${spec.id} ${id}: ${excerpt(text, 160)} (${listed(files, 3)})`,
      ),
    `Run "specrill impact" on those paths for${more} the tests to run.`,
  ].join('\n');
}
