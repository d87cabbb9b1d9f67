import { unique } from '../base/collections';
import { listed } from '../base/prose';
import { slice } from '../base/text';
import { codeSpan, fenced, markdownText } from '../formats/markdown-text';
import { glossariesFor, termKey, termsOf } from '../knowledge/glossary/glossary';
import type { Recalled } from '../knowledge/memory/recall';
import { phraseFinder } from '../knowledge/phrases';
import { requestOf } from '../knowledge/task-work';
import { unnumberedOf } from '../specs/criteria/unnumbered';
import type { Task } from '../specs/project';
import { statusNameOf } from '../specs/status';
import { doneSummary, findTaskSection, isPlaceholder, sectionText } from '../specs/task-body';
import { bodyWithout, nested } from './anchor-prose';
import { renderTestsWanted } from './anchor-tests';

export interface AnchorSection {
  readonly name: string;
  /** The command that gives the same. */
  readonly command: string;
  readonly output: string | null;
  readonly error: string | null;
}

interface Sources {
  readonly sections: readonly AnchorSection[];
  readonly recalled: readonly Recalled[];
  readonly run: string | undefined;
}

/** What the task needs, in order of use, with each fact once. A part with nothing to say is left out. */
export function renderAnchor(task: Task, { sections, recalled, run }: Sources): string {
  const source = (name: string, render: (output: string) => string = (output) => output) => {
    const { output, error } = sections.find((each) => each.name === name) ?? {};
    return error ? `Not available: ${error}.` : output?.trim() ? render(output) : '';
  };
  const shown = criteriaToShow(task);
  const parts = {
    'Open findings': source('not_established'),
    Criteria: paragraphs(
      shown.own.map(({ text }) => text).join('\n'),
      renderTestsWanted(task),
      source('unnumbered_criteria'),
    ),
    Task: source('task_md', () => renderTask(task)),
    Spec: source('spec_md', () => renderSpec(task, shown)),
    'Tasks that this builds on': renderDependencies(task),
    'Criteria at risk': source('criteria_at_risk'),
    Topics: source('knowledge', fenced),
    Memory: renderMemory(recalled),
    Glossary: renderTerms(task),
    Features: source('features_anchored', fenced),
    Git: source('git_status', (status) => paragraphs(fenced(status), source('git_log', fenced))),
    Run: source('run', () => run ?? ''),
  };
  return paragraphs(
    `# Anchor for ${task.id}: ${markdownText(task.title)}`,
    ...Object.entries(parts).map(([title, text]) => text && `## ${title}\n\n${text}`),
  );
}

const paragraphs = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join('\n\n');

/** Its own, and those that it or they mention. A task that names none may bear on any. */
function criteriaToShow({ spec, satisfies, body }: Task) {
  const all = [...spec.criteria.byId.values()]
    .filter(({ id, retired }) => !retired || satisfies.includes(id))
    .sort((a, b) => parseInt(a.id.slice(1)) - parseInt(b.id.slice(1)))
    .map(({ id, text, span }) => {
      const written = slice(spec.body?.text ?? '', span).replace(/\r\n?/g, '\n');
      // As written where that keeps its sub-bullets. A heading or a table's row cannot stand in a list.
      return { id, text: /^[-*+] /.test(written) ? written.trimEnd() : `- **${id}:** ${text}` };
    });
  const own = all.filter(({ id }) => satisfies.length === 0 || satisfies.includes(id));
  const words = new Set([body?.text, ...own.map(({ text }) => text)].join(' ').match(/\bR\d+\w?/g));
  const others = all.filter((each) => !own.includes(each));
  return {
    own,
    mentioned: others.filter(({ id }) => words.has(id)),
    left: others.filter(({ id }) => !words.has(id)).map(({ id }) => id),
  };
}

function renderTask(task: Task): string {
  const { body } = task;
  if (!body) return '';
  const unwritten = (['Done summary', 'Evidence'] as const)
    .filter((name) =>
      isPlaceholder(
        sectionText(body, name)
          .replace(/^- \w+:$/gm, '')
          .trim(),
      ),
    )
    .flatMap((name) => findTaskSection(body, name) ?? [])
    .map(({ heading, end }) => ({ start: heading.start, end }));
  return paragraphs(
    `${codeSpan(body.path)}, ${markdownText(statusNameOf(task))}.`,
    nested(bodyWithout(body, unwritten), 2),
  );
}

function renderSpec({ spec }: Task, { mentioned, left }: ReturnType<typeof criteriaToShow>) {
  const { body } = spec;
  if (!body) return '';
  const coverage = body.sections
    .filter(({ name }) => name === 'requirement coverage')
    .map(({ heading, end }) => ({ start: heading.start, end }));
  const criteria = [...spec.criteria.all, ...unnumberedOf(body)].map(({ span }) => span);
  return paragraphs(
    `${markdownText(spec.title)}, in ${codeSpan(body.path)}.${left.length > 0 ? ` Left out here, as not this task's: ${listed(left, 12)}.` : ''}`,
    nested(bodyWithout(body, [...criteria, ...coverage]), 2),
    mentioned.length > 0 && '### Other criteria that this task mentions',
    mentioned.map(({ text }) => text).join('\n'),
  );
}

const renderDependencies = ({ edges }: Task) =>
  paragraphs(
    ...unique(edges.flatMap(({ target }) => target ?? [])).map((other) =>
      paragraphs(
        `### ${other.id} (${markdownText(statusNameOf(other))}): ${markdownText(other.title)}`,
        nested(doneSummary(other.body), 3),
      ),
    ),
  );

const MEMORY_SHOWN = 4000;

/** The best entries whole, and of the rest where to read them. */
function renderMemory(recalled: readonly Recalled[]): string {
  let length = 0;
  return paragraphs(
    ...recalled.map(({ entry, reason }, index) => {
      length += entry.body.length;
      const isShown = index === 0 || length <= MEMORY_SHOWN;
      return paragraphs(
        `### ${markdownText(entry.title)}`,
        `${isShown ? 'From' : 'See'} ${codeSpan(entry.path)}: ${markdownText(reason)}.`,
        isShown && nested(entry.body, 3),
      );
    }),
  );
}

/** The terms that the task or its criteria use. The nearest glossary wins. */
function renderTerms(task: Task): string {
  const terms = glossariesFor(task.spec.project.snapshot, task.body?.path ?? '').flatMap(termsOf);
  if (terms.length === 0) return '';
  const find = phraseFinder(requestOf(task));
  return paragraphs(
    ...terms
      .filter(({ name }) => find(name))
      .filter(
        (term, _, used) => used.find(({ name }) => termKey(name) === termKey(term.name)) === term,
      )
      .map(({ name, definition, avoid }) =>
        paragraphs(
          `### ${name}`,
          nested(definition, 3),
          avoid.length > 0 && `Avoid: ${avoid.join(', ')}.`,
        ),
      ),
  );
}
