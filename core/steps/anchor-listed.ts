import { groupBy, unique } from '../base/collections';
import { excerpt, listed } from '../base/prose';
import { codeSpan, fenced, markdownText } from '../formats/markdown-text';
import type { Criterion } from '../specs/criteria/criterion';
import { criteriaCitedBy, findGroup, isDangling } from '../specs/links';
import { describePlace, writtenAt } from '../specs/listed-tasks';
import type { Link, Spec, Task } from '../specs/project';
import { describeStatus } from '../specs/status';
import type { TaskEntry } from '../specs/task-entry';
import type { Place } from '../workspace/source-file';
import { nested } from './anchor-prose';
import { renderListedTestsWanted } from './anchor-tests';
import { howToTick } from './listed-steps';

/** More than this of criteria that the task does not cite are left for the agent to read in their files. */
const UNCITED_SHOWN = 12_000;

/** The anchor of a task that is an entry in a list: its lines, and the text of the criteria that it cites. */
export function renderListedAnchor(task: Task, entry: TaskEntry, git: string): string {
  const { spec } = task;
  const parent = spec.tasks.find(({ key }) => key === entry.parent);
  const subtasks = spec.tasks.filter((each) => each.entry?.parent === task.key);
  const lines = [task, ...subtasks].flatMap((each) => (each.entry ? writtenAt(each.entry) : []));
  const parts = {
    Task: paragraphs(
      `${codeSpan(describePlace(entry))}, ${markdownText(describeStatus(task))}${entry.isOptional ? ', optional' : ''}.${parent ? ` Part of ${parent.key}: ${markdownText(parent.title)}` : ''}`,
      nested(lines.join('\n'), 2),
      task.progress.status !== 'done' && !task.isParent && howToTick(task),
    ),
    Criteria: paragraphs(
      renderCriteria(
        spec,
        spec.links.filter((link) => link.task && [task, ...subtasks].includes(link.task)),
      ),
      markdownText(renderListedTestsWanted(task)),
    ),
    Spec: paragraphs(
      `${markdownText(spec.title)}, in the format of ${spec.dialect.name}. Read what the task needs of:`,
      spec.files.map(({ path }) => `- ${codeSpan(path)}`).join('\n'),
    ),
    'Tasks that this builds on': unique(task.edges.flatMap(({ target }) => target ?? []))
      .map(
        (other) =>
          `- ${other.key} (${markdownText(describeStatus(other))}): ${markdownText(other.title)}`,
      )
      .join('\n'),
    Git: git.trim() && fenced(git),
  };
  return paragraphs(
    `# Anchor for ${task.id}: ${markdownText(excerpt(task.title, 120))}`,
    ...Object.entries(parts).map(([title, text]) => text && `## ${title}\n\n${text}`),
  );
}

const paragraphs = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join('\n\n');

function renderCriteria(spec: Spec, links: readonly Link[]): string {
  const unknown = unique(
    links.filter((link) => isDangling(link) && !link.isLoose).map(({ id }) => id),
  );
  const cited = [...groupBy(links, (link) => link.spec)].flatMap(([owner, own]) =>
    renderCited(owner, own, owner === spec ? '' : `${owner.id} `),
  );
  if (cited.length > 0 || unknown.length > 0)
    return paragraphs(
      ...cited,
      unknown.length > 0 &&
        spec.criteria.all.length > 0 &&
        `It cites ${markdownText(listed(unknown, 12))}, which the spec does not define. Ask what was meant.`,
    );
  const all = paragraphs(...spec.criteria.all.map((each) => renderCriterion(spec, each, '')));
  if (all === '') return '';
  return all.length <= UNCITED_SHOWN && !spec.supports('coverage') && spec.groups.length === 0
    ? paragraphs('The task cites no criterion, so any of these may bear on it.', all)
    : 'The task cites no criterion.';
}

/** A group that has no criteria of its own, such as a user story, is given whole. */
function renderCited(spec: Spec, links: readonly Link[], prefix: string): string[] {
  const groups = unique(links.flatMap(({ id }) => findGroup(spec, id) ?? []));
  const { body } = spec;
  return [
    ...groups.flatMap(({ criteria, span }) =>
      body && criteria.length === 0 ? nested(writtenAt({ file: body, span }), 2) : [],
    ),
    ...unique(links.flatMap(criteriaCitedBy)).map((each) => renderCriterion(spec, each, prefix)),
  ];
}

function renderCriterion(spec: Spec, criterion: Criterion, prefix: string) {
  const { id, text, span } = criterion;
  const file = spec.placeOf(criterion)?.file;
  const place: Place | undefined = file && { file, span };
  const written = place ? writtenAt(place) : '';
  if (written.startsWith('#')) return nested(written, 2);
  const label = `**${markdownText(prefix)}${/^[\da-z.-]+$/i.test(id) ? id : markdownText(id)}:**`;
  // As written where that keeps its sub-bullets and code.
  return /\n\s*(?:[-*+] |\d+\. |```|\|)/.test(written)
    ? paragraphs(label, nested(written, 2))
    : `${label} ${text}`;
}
