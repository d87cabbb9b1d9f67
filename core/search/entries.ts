import { slice, spanAt, type Span } from '../base/text';
import { knowledgeOf } from '../knowledge/knowledge';
import { isFlatFile, notesOf } from '../knowledge/memory/flat-files';
import type { MemoryEntry } from '../knowledge/memory/memory';
import { topicFields } from '../knowledge/topic-file';
import { withoutComments } from '../specs/criteria/criterion-label';
import { globalCriteriaOf } from '../specs/criteria/global-criteria';
import { unnumberedIn } from '../specs/criteria/unnumbered';
import type { Project, Spec, Task } from '../specs/project';
import { SourceFile } from '../workspace/source-file';
import type { Kind } from './kinds';

/** One thing that can be found. */
export interface Entry {
  readonly kind: Kind;
  /** For a decision or a criterion without an R-ID, that of its spec. */
  readonly id: string;
  /** An R-ID, or the id of a standing criterion or a question. */
  readonly label?: string;
  /** Its title, or all its words if it has none. */
  readonly text: string;
  /** Other words that it goes by, such as a slug or tags. They count as its title does. */
  readonly names?: string;
  readonly file: SourceFile;
  /** Absent for a whole file. */
  readonly span?: Span;
  /** The part of the file beneath a title. It is read only if the title does not settle the match. */
  readonly body?: () => Span;
  readonly spec?: Spec;
  readonly task?: Task;
  readonly retired?: boolean;
}

/** The title's line also has the id, whose slug would match for every task of a spec. */
const beneathTitle = (file: SourceFile | undefined) =>
  file &&
  ((): Span => {
    const title = /^# .*/m.exec(file.text.slice(0, 500));
    return { start: title ? title.index + title[0].length : 0, end: file.text.length };
  });

export function specEntries(spec: Spec): Entry[] {
  const { id, title, body, retired } = spec;
  const file = body ?? spec.sidecar ?? (spec.supports('records') ? undefined : spec.files[0]);
  if (!file) return [];
  const names = `${id} ${spec.issue?.identifier ?? ''}`;
  return [
    {
      kind: 'spec',
      id,
      text: title,
      names,
      file,
      body: beneathTitle(body),
      spec,
      retired: !!retired,
    },
  ];
}

export const taskEntries = (spec: Spec): Entry[] =>
  spec.tasks.flatMap((task): Entry[] => {
    const { id, title, body, entry } = task;
    if (entry) {
      const { file, idSpan: span, key: label } = entry;
      return [
        { kind: 'task', id, label, text: title, file, span, body: () => entry.span, spec, task },
      ];
    }
    const file = body ?? task.sidecar;
    return file
      ? [{ kind: 'task', id, text: title, file, body: beneathTitle(body), spec, task }]
      : [];
  });

/** What it takes parsing the spec to find. */
export const partEntries = (spec: Spec): Entry[] => [
  ...criterionEntries(spec),
  ...questionEntries(spec),
  ...decisionEntries(spec),
];

export function criterionEntries(spec: Spec): Entry[] {
  const shared = { kind: 'criterion', spec } as const;
  const numbered = spec.criteria.all.flatMap((criterion) => {
    const { id, text, retired } = criterion;
    const place = spec.placeOf(criterion);
    return place ? { ...shared, ...place, id: `${spec.id} ${id}`, label: id, text, retired } : [];
  });
  const file = spec.body;
  if (!file) return numbered;
  return [
    ...numbered,
    ...unnumberedIn(spec).map(({ text, span }) => ({ ...shared, file, id: spec.id, text, span })),
  ];
}

function questionEntries(spec: Spec): Entry[] {
  const file = spec.body;
  if (!file) return [];
  return spec.questions.map(({ text, answer, entry }) => ({
    kind: answer ? 'answer' : 'question',
    id: spec.id,
    text: `${text} ${answer}`.trim(),
    file,
    span: entry,
    spec,
  }));
}

function decisionEntries(spec: Spec): Entry[] {
  const file = spec.body;
  if (!file) return [];
  return file
    .derive(parseDecisions)
    .map(({ text, span }) => ({ kind: 'decision', id: spec.id, text, file, span, spec }));
}

/** Each paragraph and top-level bullet beneath a heading such as "Decision Context". */
function parseDecisions(file: SourceFile): { text: string; span: Span }[] {
  const sections = file.sections.filter(
    ({ name, heading }) => heading.level > 1 && /^(?:\S+ ){0,2}decisions?\b/.test(name),
  );
  return sections
    .filter((inner) => !sections.some(({ start, end }) => start < inner.start && inner.start < end))
    .flatMap((section) => {
      const { blocks, items } = file.skim.outlineOf(section);
      return [
        ...blocks.filter(({ kind, item }) => kind === 'paragraph' && !item),
        ...items.flatMap(({ parent, contentStart, end }) =>
          parent ? [] : { start: contentStart, end },
        ),
      ].filter(({ start }) => start < section.end);
    })
    .map((span) => ({ span, text: withoutComments(slice(file.text, span)).trim() }));
}

export const standingEntries = (project: Project): Entry[] =>
  globalCriteriaOf(project).map(({ id, text, file, idSpan }) => ({
    kind: 'criterion',
    id,
    label: id,
    text,
    file,
    span: idSpan,
  }));

export const topicEntries = (project: Project): Entry[] =>
  [...knowledgeOf(project).topics.values()].flatMap(({ id, file }): Entry[] => {
    if (!file) return [];
    const { summary, tags, body } = topicFields(file);
    const names = [id, ...tags.map(({ text }) => text)].join(' ');
    return [{ kind: 'topic', id, text: summary || id, names, file, body: () => find(file, body) }];
  });

export const memoryEntries = (memory: readonly MemoryEntry[]): Entry[] =>
  memory.flatMap((whole) => {
    const file = SourceFile.of(whole.path, whole.text);
    return (isFlatFile(whole) ? notesOf(whole) : [whole]).map(
      ({ id, title, tags, modules, status, body, flatFile }): Entry => ({
        kind: 'memory',
        id,
        text: title,
        names: [id, ...tags, ...modules].join(' '),
        file,
        span: flatFile && find(file, body),
        body: () => find(file, body),
        retired: status === 'stale',
      }),
    );
  });

const find = ({ text }: SourceFile, part: string): Span =>
  spanAt(Math.max(0, text.lastIndexOf(part)), part.length);
