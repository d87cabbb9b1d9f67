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

  const { isLive, loadImpact } = await import('../trace/impact/load-impact');
  const { risks } = await loadImpact(session, {
    paths,
    skips: (spec, id) => spec.id === task.spec.id && task.satisfies.includes(id),
  });
  const lines: string[] = [];
  // One by one, so that only the specs that are shown are read.
  for (const risk of risks) {
    if (risk.tie === 'routine' || !isLive(risk)) continue;
    if (lines.length === SHOWN) return render(lines, 'for the others, and for the tests to run');
    const { spec, id, files } = risk;
    const text = excerpt(spec.criteria.byId.get(id)?.text ?? '', 160);
    lines.push(`- ${spec.id} ${id}: ${text} (${listed(files, 3)})`);
  }
  return lines.length > 0 ? render(lines, 'for the tests to run') : '';
}

const render = (lines: readonly string[], purpose: string) =>
  [
    'These criteria rest on the paths that this task lists. They must still hold afterwards.',
    ...lines,
    `Run "specrill impact" on those paths ${purpose}.`,
  ].join('\n');
