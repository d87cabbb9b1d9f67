import type { Element } from 'hast';
import { h, type Child } from 'hastscript';
import { excerpt } from '../base/prose';
import { isAbout, isFailure, labelOf, type Gap } from '../evidence/established/gap';
import { coverageOf, type Coverage, type CoverageState } from '../specs/coverage';
import type { Criterion } from '../specs/criteria/criterion';
import { unnumberedOf } from '../specs/criteria/unnumbered';
import type { Spec, Task } from '../specs/project';
import { describeStatus } from '../specs/status';
import { proofOf, type ProofFacts } from '../trace/proof/proof';
import type { SourceFile } from '../workspace/source-file';
import { chip, table, toSource, type Tone } from './page';
import { proofChip, proofNote } from './proof';
import { exactProse } from './prose';
import { STATUS_TONES, toTask } from './task-graph';

const STATE_TONES: Record<CoverageState, Tone> = {
  unplanned: 'warning',
  planned: 'muted',
  'in-progress': 'active',
  // Green is for a criterion whose tests pass.
  done: 'active',
  retired: 'muted',
};

/** Every definition is listed, so that a duplicated id hides nothing. */
export function criteriaList(spec: Spec, body: SourceFile, facts: ProofFacts): Child {
  const { criteria } = spec;
  const numbered = criteria.all.map((criterion) => {
    const { id, source, retired, span } = criterion;
    const proof = criteria.byId.get(id) === criterion && proofOf(spec, criterion, facts);
    const row = h('li', { className: retired ? 'retired' : null }, [
      criterionLink(body, criterion),
      h(
        '.text',
        exactProse(writtenText(body, criterion), body.path),
        proof ? proofNote(proof) : null,
      ),
      h('.chips', [
        source && chip(source, /^inferred$/i.test(source) ? 'warning' : 'muted'),
        retired ? chip('retired') : null,
        proof ? proofChip(proof) : chip('duplicate id', 'bad'),
      ]),
    ]);
    return { span, row };
  });
  const unnumbered = unnumberedOf(body).map(({ span, textStart }) => {
    const source = toSource(body.path, body.lines.rangeOf(span).start.line);
    const row = h('li', [
      h('a.rid', { ...source, ariaLabel: 'Unnumbered criterion' }, '–'),
      h('.text', exactProse(unindented(body.text.slice(textStart, span.end)), body.path)),
      h('.chips', chip('unnumbered')),
    ]);
    return { span, row };
  });
  const rows = [...numbered, ...unnumbered].sort((a, b) => a.span.start - b.span.start);
  if (rows.length === 0) return h('p.flag', 'This spec has no criteria.');
  return h(
    'ul.criteria',
    rows.map(({ row }) => row),
  );
}

/** With more columns than this, a row lists its tasks instead. */
const MAX_COLUMNS = 20;

export function coverageMatrix(
  spec: Spec,
  body: SourceFile,
  gaps: readonly Gap[],
  facts: ProofFacts,
): Child {
  const live = coverageOf(spec).filter(({ state }) => state !== 'retired');
  const columns = spec.tasks.length <= MAX_COLUMNS ? spec.tasks : undefined;
  const rows = live.map(({ criterion, state, tasks, changes }) =>
    h('tr', { className: state === 'unplanned' ? 'flagged' : null }, [
      h('th', { scope: 'row' }, criterionLink(body, criterion)),
      h('td.brief', excerpt(criterion.text, 140)),
      h('td', stateChip({ criterion, state, tasks, changes }, gaps)),
      h('td', proofChip(proofOf(spec, criterion, facts))),
      columns?.map((task) => h('td.mark', tasks.includes(task) ? taskLink(task, '●') : null)) ??
        h(
          'td.owners',
          tasks.flatMap((task) => [taskLink(task, task.shortId), ' ']),
        ),
    ]),
  );
  const heads = columns?.map((task) => taskLink(task, `.${task.number}`)) ?? ['Tasks'];
  const stray = unknownCitations(spec).map((sentence) => h('p.flag', sentence));
  return [
    h('.matrix', table('Coverage', ['R-ID', 'Criterion', 'State', 'Proof', ...heads], rows)),
    stray,
  ];
}

function stateChip(coverage: Coverage, gaps: readonly Gap[]): Child {
  const { state, changes } = coverage;
  if (changes.length > 0) return chip('criterion changed', 'warning');
  const gap = state === 'done' && gaps.find((each) => !isFailure(each) && isAbout(each, coverage));
  if (gap) return chip(labelOf(gap), 'warning');
  return chip(state === 'unplanned' ? 'no task' : state.replace('-', ' '), STATE_TONES[state]);
}

export const unknownCitations = ({ tasks, criteria }: Spec): string[] =>
  tasks.flatMap(({ shortId, satisfies }) =>
    satisfies
      .filter((id) => !criteria.byId.has(id))
      .map((id) => `${shortId} satisfies ${id}, which the spec does not define.`),
  );

export const criterionLink = (body: SourceFile, { id, idSpan }: Criterion): Element =>
  h('a.rid', toSource(body.path, body.lines.rangeOf(idSpan).start.line), id);

export function taskLink(task: Task, text: string): Element {
  const { status } = task.progress;
  const title = `${task.shortId} ${task.title}; ${describeStatus(task)}`;
  return h(
    'a',
    { ...toTask(task), className: STATUS_TONES[status], title, ariaLabel: title },
    text,
  );
}

/** `Criterion.text` is one line. Where the entry has more structure than that, its source is used. */
function writtenText({ text }: SourceFile, criterion: Criterion): string {
  const { label, span, source } = criterion;
  const written = label
    ? text.slice(label.idSpan.end, label.close.start) + text.slice(label.close.end, span.end)
    : '';
  if (!/\n\s*(?:\n|[-*+] |\d+\. |```)/.test(written)) return criterion.text;
  const flush = unindented(written).replace(/^\s*[:：–—.)-]?\s*/, '');
  return source ? flush.replace(/\[[^[\]]*\]\.?\s*$/, '') : flush;
}

function unindented(entry: string): string {
  const indent = /\n( *)\S/.exec(entry)?.[1] ?? '';
  return entry.replaceAll(`\n${indent}`, '\n');
}
