import { excerpt, listed } from '../../base/prose';
import { slice, type Span } from '../../base/text';
import type { Criterion, Group } from '../../specs/criteria/criterion';
import type { Spec } from '../../specs/project';
import { describeProgress } from '../../specs/status';
import { proofLabel } from '../../trace/proof/looks';
import { proofOf, type ProofFacts } from '../../trace/proof/proof';
import type { SourceFile } from '../../workspace/source-file';
import type { Hint, Lens, Outlined } from '../marks';
import { citersOf, keyOf } from './citers';

/** The groups and criteria that the file defines, in document order. */
const definedIn = (spec: Spec, file: SourceFile): (Criterion | Group)[] =>
  spec.exists
    ? [
        ...(spec.body === file ? spec.groups : []),
        ...spec.criteria.all.filter((criterion) => spec.placeOf(criterion)?.file === file),
      ].sort((a, b) => a.span.start - b.span.start)
    : [];

/** Only over what is cited or tested, since these formats do not expect everything to be. */
export function linkedLenses(spec: Spec, file: SourceFile, facts: ProofFacts | undefined): Lens[] {
  return definedIn(spec, file).flatMap((subject) => {
    const { tasks, links, summary } = citersOf(spec, subject);
    const proof = 'criteria' in subject ? '' : proofLabel(proofOf(spec, subject, facts).proof);
    const title = [summary, proof, listed(tasks.map(keyOf), 4)].filter(Boolean).join(' · ');
    const places = links.map((link) => ({ file: link.file, span: link.span }));
    return title ? [{ span: subject.idSpan, title, links: places }] : [];
  });
}

/** The id of each criterion whose file gives only its place in a list. */
export function idHints(spec: Spec, file: SourceFile): Hint[] {
  if (!spec.supports('positions') || spec.body !== file) return [];
  return spec.criteria.all
    .filter(({ id, idSpan }) => slice(file.text, idSpan) !== id)
    .map(({ id, idSpan: { end } }) => ({
      offset: /[.)．、]/.test(file.text.charAt(end)) ? end + 1 : end,
      label: id,
      full: `Tasks cite this criterion as ${id}.`,
    }));
}

export function linkedSymbols(spec: Spec, file: SourceFile): Outlined[] {
  const defined = definedIn(spec, file).map((subject): Outlined => ({
    ...('criteria' in subject
      ? { kind: 'group', name: nameOf(subject.id, subject.title) }
      : { kind: 'criterion', name: nameOf(subject.id, subject.text), retired: subject.retired }),
    ...spansOf(subject),
    detail: citersOf(spec, subject).summary,
  }));
  const tasks = spec.tasks.flatMap((task): Outlined[] => {
    const { entry } = task;
    if (entry?.file !== file) return [];
    const name = entry.key ? nameOf(entry.key, entry.title) : excerpt(task.title);
    return [{ kind: 'task', name, detail: describeProgress(task), ...spansOf(entry) }];
  });
  return [...defined, ...tasks];
}

const nameOf = (id: string, text: string) => (text ? `${id}: ${excerpt(text)}` : id);

const spansOf = ({ span, idSpan }: { span: Span; idSpan: Span }) => ({ span, nameSpan: idSpan });
