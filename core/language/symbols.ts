import { excerpt } from '../base/prose';
import { placeOf } from '../search/describe';
import { specEntries, type Entry } from '../search/entries';
import { searchInSteps, type Hit } from '../search/search';
import { coverageOf } from '../specs/coverage';
import { globalCriteriaOf } from '../specs/criteria/global-criteria';
import type { Project, Spec } from '../specs/project';
import type { Place } from '../workspace/source-file';
import type { Document } from './cursor';
import { linkedSymbols } from './linked/annotations';
import type { Named, Outlined } from './marks';
import { homeOf } from './targets';

/** Criteria and questions. Headings are left to the editor's own Markdown support. */
export function documentSymbols({ project, file }: Document): Outlined[] {
  const spec = homeOf(project, file);
  if (spec && !spec.supports('records'))
    return [...linkedSymbols(spec, file), ...(spec.body === file ? questionSymbols(spec) : [])];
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
    ...questionSymbols(spec),
  ];
}

const questionSymbols = (spec: Spec): Outlined[] =>
  spec.questions.map(({ text, status, anchor }) => ({
    kind: 'question',
    name: excerpt(text) || 'Question',
    detail: status,
    span: anchor,
    nameSpan: anchor,
  }));

const SYMBOL_KINDS = ['spec', 'task', 'criterion'] as const;

/** The specs, tasks and criteria whose names match, one spec at a time. */
export function* searchSymbols(project: Project, query: string): Generator<Hit[]> {
  for (const hits of searchInSteps(project, query, { kinds: SYMBOL_KINDS }))
    yield hits.filter(({ isDirect }) => isDirect);
}

/** With nothing typed: the specs alone, newest first. */
export function* listSymbols(project: Project): Generator<(Named & Place)[]> {
  for (const spec of project.specs.toReversed()) yield specEntries(spec).map(symbolOf);
}

export function symbolOf(entry: Entry): Named & Place {
  const { id, label, text, spec, retired } = entry;
  const kind = SYMBOL_KINDS.find((each) => each === entry.kind) ?? 'criterion';
  const alias = kind === 'spec' && spec?.issue?.identifier;
  return {
    ...placeOf(entry),
    kind: spec ? kind : 'global',
    name: nameOf(alias ? `${id} (${excerpt(alias)})` : (label ?? id), text),
    detail: spec?.id ?? '',
    retired,
  };
}

const nameOf = (id: string, text: string) => `${id}: ${excerpt(text)}`;
