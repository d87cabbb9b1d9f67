import { unique } from '../../../base/collections';
import type { Span } from '../../../base/text';
import { handleOf } from '../../../specs/ids';
import type { Project, Spec } from '../../../specs/project';
import { specCited } from '../../citations/cited';
import { findCitations, type Cited } from '../../citations/find-citations';

// What a test says short of a citation: a spec without an R-ID, or an R-ID without a spec.

export type BareRid = Omit<Cited, 'spec'> & Pick<Span, 'start'>;

/** The R-IDs and ranges that are not part of a citation. */
export function findBareRids(text: string): BareRid[] {
  const starts = [...text.matchAll(/(?<![\w-])R\d/g)].map(({ index }) => index);
  const taken: Span[] = starts.length > 0 ? findCitations(text) : [];
  return starts.flatMap((start) => {
    if (taken.some((span) => span.start <= start && start < span.end)) return [];
    const [found] = findCitations(`${ANY_SPEC}${text.slice(start, start + 24)}`);
    if (found?.start !== ANY_SPEC.length) return [];
    taken.push({ start, end: start + found.end - found.start });
    return [{ start, first: found.first, last: found.last }];
  });
}

/** Put before a bare R-ID, so that it is read as a citation's would be. */
const ANY_SPEC = 'fn-0 ';

/** `test_r2_sums` and `TestFn7_R2Sums` as words, with the ids in them as they are written in prose. */
export const asWords = (identifier: string): string =>
  identifier
    .replace(/(?<=[a-z\d])(?=[A-Z])/g, ' ')
    .replace(/(?<![a-z\d])fn_?(?=\d)/gi, 'fn-')
    .replace(/(?<![a-z\d])r(?=\d{1,6}[a-z]?(?![a-z\d]))/g, 'R')
    .replaceAll('_', ' ');

/** The specs whose id, or the id of one of whose tasks, stands in the text. */
export function specsNamed(project: Project, text: string): Spec[] {
  const ids = text.match(/(?<![a-z\d])[a-z][a-z\d]{0,9}-\d{1,9}(?:-[a-z\d]{1,60}){0,40}/gi) ?? [];
  return unique(
    unique(ids.map((id) => id.toLowerCase())).flatMap(
      (id) => specCited(project, { spec: id }) ?? specCited(project, { spec: handleOf(id) }) ?? [],
    ),
  );
}
