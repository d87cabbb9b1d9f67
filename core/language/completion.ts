import { excerpt } from '../base/prose';
import { findSpan, lineAround, slice } from '../base/text';
import { findListField, type ListField } from '../formats/frontmatter';
import { findCitedSpec } from '../specs/citations/citations';
import { coverageOf } from '../specs/coverage';
import { globalCriteriaOf } from '../specs/criteria/global-criteria';
import { nextNewNumber } from '../specs/criteria/numbering';
import { waitingFor } from '../specs/dependencies';
import type { Project, Spec, Task } from '../specs/project';
import { renderMarker } from '../specs/questions/markers';
import { findQuestionsSection, questionId } from '../specs/questions/questions';
import { findSpec } from '../specs/resolve';
import { describeProgress, describeSpecStatus } from '../specs/status';
import { KNOWLEDGE } from '../workspace/layout';
import type { Cursor } from './cursor';
import { completeKnowledge } from './knowledge-names';
import { completeLinked } from './linked/completion';
import { linkedHomeOf } from './linked/names';
import type { Completion, Suggestion } from './suggestions';
import { homeOf, taskOf } from './targets';

/** `asked` is false when the editor asks by itself, where only a sure context deserves a list. */
export function complete(cursor: Cursor, asked: boolean): Completion | undefined {
  const { project, file, offset } = cursor;
  if (file.path.startsWith(KNOWLEDGE)) return completeKnowledge(cursor);
  if (!file.isMarkdown) return undefined;
  const linked = linkedHomeOf(project, file);
  if (linked) return completeLinked(linked, cursor);
  const before = slice(file.text, {
    start: Math.max(lineAround(file.text, offset).start, offset - 200),
    end: offset,
  });
  const word = /[\w.-]*$/.exec(before)?.[0].replace(/^-+/, '') ?? '';
  const rest = /^(?:[.-]?\w+)*/.exec(file.text.slice(offset, offset + 100))?.[0] ?? '';
  const span = { start: offset - word.length, end: offset + (word === '' ? 0 : rest.length) };
  const home = homeOf(project, file);

  const { frontmatter } = file.outline;
  if (frontmatter && offset < frontmatter.end) {
    const task = taskOf(project, file);
    return task && { span, suggestions: inFrontmatter(cursor, task, before) };
  }
  if (findSpan(file.literals, offset)?.kind === 'code-block') return undefined;
  const template =
    home?.body === file
      ? (newCriterion(cursor, home, before, asked) ?? newAnchor(cursor, home, before, asked))
      : undefined;
  if (template || (!asked && !/^fn-$/.test(word))) return template;
  return {
    span,
    suggestions: inProse(project, home, word, before.slice(0, before.length - word.length)),
  };
}

function inFrontmatter({ file, offset }: Cursor, task: Task, before: string): Suggestion[] {
  const {
    text,
    outline: { frontmatter },
  } = file;
  const key =
    [...text.slice(0, offset).matchAll(/^ {0,3}([\w-]+)[ \t]*:/gm)].at(-1)?.[1]?.toLowerCase() ??
    '';
  const field = frontmatter && findListField(text, frontmatter, key);
  if (!field || /[\]#]/.test(before)) return [];
  const listed = new Set(otherEntries(field, offset));
  if (key === 'satisfies')
    return criteriaOf(task.spec)
      .filter(({ label, state }) => state !== 'retired' && !listed.has(label))
      .sort((a, b) => Number(b.state === 'unplanned') - Number(a.state === 'unplanned'));
  if (key !== 'requires') return [];
  const required = new Set(
    task.edges
      .filter(({ origin, written }) => origin === 'requires' && listed.has(written))
      .map(({ target }) => target),
  );
  // One that waits for this task would close a cycle.
  const waiting = waitingFor(task);
  return task.spec.tasks
    .filter((other) => !required.has(other) && !waiting.has(other))
    .map((other) => suggestTask(other, other.id));
}

const otherEntries = ({ entries }: ListField, offset: number) =>
  entries.filter(({ start, end }) => offset < start || end < offset).map(({ text }) => text);

function newCriterion(
  { file, offset, history }: Cursor,
  spec: Spec,
  before: string,
  asked: boolean,
): Completion | undefined {
  const { section } = spec.criteria;
  const line = lineAround(file.text, offset);
  const typed = /^([-*] )?\*{0,2}R?\d*$/.exec(before);
  if (
    !section ||
    offset <= section.start ||
    section.end < offset ||
    !typed ||
    (!typed[1] && !(asked && before === ''))
  )
    return undefined;
  // Editors close `**` by themselves.
  if (!/^[*\s]*$/.test(file.text.slice(offset, line.end))) return undefined;
  const id = `R${nextNewNumber(spec, history)}`;
  return {
    span: { start: line.start + (typed[1]?.length ?? 0), end: line.end },
    suggestions: [
      {
        kind: 'template',
        label: id,
        detail: 'the next unused R-ID',
        text: `${typed[1] ? '' : '- '}**${id}:** `,
      },
    ],
  };
}

function newAnchor(
  { file, offset }: Cursor,
  spec: Spec,
  before: string,
  asked: boolean,
): Completion | undefined {
  const section = findQuestionsSection(file);
  const inSection = section !== undefined && section.start < offset && offset <= section.end;
  const typed = /<(?:!-{0,2} ?(?:f[\w:-]*)?)?$/.exec(before)?.[0];
  const wanted =
    typed === undefined
      ? inSection && asked && /(?:^|[\s?？])$/.test(before)
      : inSection || (asked && typed !== '<');
  const line = lineAround(file.text, offset);
  if (!wanted || slice(file.text, line).includes('flow-next:question ')) return undefined;
  const id = questionId(spec.id, 'edit', 'asked', `${spec.questions.length} ${offset} ${before}`);
  const closer = /^ ?(?:-->|>)/.exec(file.text.slice(offset, line.end))?.[0] ?? '';
  return {
    span: { start: offset - (typed?.length ?? 0), end: offset + closer.length },
    suggestions: [
      {
        kind: 'template',
        label: 'flow-next:question',
        detail: 'an anchor that parks the spec',
        text: renderMarker('question', id, 'open'),
      },
    ],
  };
}

function inProse(
  project: Project,
  home: Spec | undefined,
  word: string,
  before: string,
): Suggestion[] {
  const [, typedSpec] = /^(.*)\.\d*$/.exec(word) ?? [];
  if (typedSpec !== undefined) {
    const spec = typedSpec === '' ? home : findSpec(project, typedSpec);
    return (spec?.tasks ?? []).map((task) => suggestTask(task, `${typedSpec}.${task.number}`));
  }
  const qualifier = /([A-Za-z][A-Za-z0-9]*-\d[\w.-]*)(?:['’]s |[ /])$/.exec(before)?.[1];
  const cited = home && findCitedSpec(home, { qualifier });
  const all: Suggestion[] = [
    ...(cited ? criteriaOf(cited) : []),
    ...globalCriteriaOf(project).map(({ id, text }) => ({
      kind: 'criterion' as const,
      label: id,
      detail: excerpt(text, 200),
    })),
    ...(home?.tasks ?? []).map((task) => suggestTask(task, task.id)),
    ...(/^[RG]\d*$/.test(word)
      ? []
      : project.specs
          .toReversed()
          .filter((spec) => spec.supports('records'))
          .flatMap(suggestSpec)),
  ];
  return all.filter(({ label }) => label.toLowerCase().startsWith(word.toLowerCase()));
}

const criteriaOf = (spec: Spec): Suggestion[] =>
  coverageOf(spec).map(({ criterion, state }) => ({
    kind: 'criterion',
    label: criterion.id,
    detail: excerpt(criterion.text, 200),
    state,
  }));

const suggestTask = (task: Task, label: string): Suggestion => ({
  kind: 'task',
  label,
  detail: excerpt(task.title),
  state: describeProgress(task),
});

const suggestSpec = (spec: Spec): Suggestion[] =>
  [spec.id, spec.issue?.identifier ?? []].flat().map((label) => ({
    kind: 'spec',
    label,
    detail: excerpt(spec.title),
    state: describeSpecStatus(spec),
  }));
