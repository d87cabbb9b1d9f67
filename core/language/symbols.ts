import { excerpt } from '../base/prose';
import type { Span } from '../base/text';
import { coverageOf } from '../specs/coverage';
import { globalCriteriaOf } from '../specs/criteria/global-criteria';
import { handleOf } from '../specs/ids';
import type { Project, Spec } from '../specs/project';
import type { Place } from '../workspace/source-file';
import type { Document } from './cursor';
import { findDefinition, homeOf, type Target } from './targets';

export interface Named {
  readonly kind: Exclude<Target['kind'], 'knowledge'> | 'question';
  readonly name: string;
  readonly detail: string;
  readonly retired?: boolean;
}

/** Criteria and questions. Headings are left to the editor's own Markdown support. */
export function documentSymbols({
  project,
  file,
}: Document): (Named & { span: Span; nameSpan: Span })[] {
  const spec = homeOf(project, file);
  const globals = globalCriteriaOf(project).filter((each) => each.file === file);
  if (spec?.body !== file)
    return globals.map(({ id, text, idSpan }) => ({
      kind: 'global',
      name: nameOf(id, text),
      detail: '',
      span: idSpan,
      nameSpan: idSpan,
    }));
  return [
    ...coverageOf(spec).map(({ criterion: { id, text, span, idSpan, retired }, state }) => ({
      kind: 'criterion' as const,
      name: nameOf(id, text),
      detail: state,
      retired,
      span,
      nameSpan: idSpan,
    })),
    ...spec.questions.map(({ text, status, anchor }) => ({
      kind: 'question' as const,
      name: excerpt(text) || 'Question',
      detail: status,
      span: anchor,
      nameSpan: anchor,
    })),
  ];
}

/** Specs, tasks and criteria with every word of the query, one spec at a time, newest first. */
export function* searchSymbols(project: Project, query: string): Generator<(Named & Place)[]> {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  for (const spec of project.specs.toReversed()) {
    const aliases = `${spec.issue?.identifier ?? ''} ${handleOf(spec.id)}`;
    // With nothing typed, the specs alone: that needs no body to be read.
    yield (words.length === 0 ? [entryOf(spec)] : entriesOf(spec)).flatMap(
      ({ target, id, text }) => {
        const searched =
          `${id} ${aliases}${target.kind === 'task' ? `.${target.task.number}` : ''} ${text}`.toLowerCase();
        const place = words.every((word) => searched.includes(word))
          ? findDefinition(target)
          : undefined;
        return place
          ? [
              {
                ...place,
                kind: target.kind,
                name: nameOf(id, text),
                detail: spec.id,
                retired: target.kind === 'criterion' && target.criterion.retired,
              },
            ]
          : [];
      },
    );
  }
}

interface Entry {
  readonly target: Exclude<Target, { kind: 'knowledge' }>;
  readonly id: string;
  readonly text: string;
}

function entryOf(spec: Spec): Entry {
  const alias = spec.issue?.identifier;
  return {
    target: { kind: 'spec', spec },
    id: alias ? `${spec.id} (${excerpt(alias)})` : spec.id,
    text: spec.title,
  };
}

const entriesOf = (spec: Spec): Entry[] => [
  entryOf(spec),
  ...spec.tasks.map((task): Entry => ({
    target: { kind: 'task', task },
    id: task.id,
    text: task.title,
  })),
  ...spec.criteria.all.map((criterion): Entry => ({
    target: { kind: 'criterion', spec, criterion },
    id: criterion.id,
    text: criterion.text,
  })),
];

const nameOf = (id: string, text: string) => `${id}: ${excerpt(text)}`;
