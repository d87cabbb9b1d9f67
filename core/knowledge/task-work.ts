import type { Task } from '../specs/project';
import { listedPathsOf } from '../specs/task-paths';
import type { Work } from './memory/recall';

export const workOf = ({ title, spec, body }: Task): Work => ({
  title: `${title} ${spec.title}`,
  paths: body ? listedPathsOf(body).map(({ path }) => path) : [],
});

/** A task as a request: its title, its text and its criteria. Headings are the same in every task. */
export function requestOf(task: Task): string {
  const { spec, body, satisfies } = task;
  const text = (body?.text ?? '')
    .slice(body?.outline.frontmatter?.end)
    .replace(/^## (?:Done summary|Evidence)\b[^]*/im, '')
    .replace(/^#+ .*/gm, '');
  const criteria = satisfies.map((id) => spec.criteria.byId.get(id)?.text ?? '');
  return [task.title, spec.title, text, ...criteria].join(' ; ');
}
