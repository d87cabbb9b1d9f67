import { touches } from '../base/text';
import { covers } from '../specs/citations/mentions';
import type { History } from '../specs/freeze/history';
import { criteriaCited, specCited } from '../trace/citations/cited';
import { namedCitationsOf } from '../trace/citations/named-citations';
import { citationsOf, sourceCitationsIn, writtenIds } from '../trace/citations/source-citations';
import type { Place } from '../workspace/source-file';
import type { Cursor } from './cursor';
import type { Reference, Target } from './targets';

/** The citation under the caret, in a file outside `.flow/`. On its spec's id it is the whole list. */
export function findSourceReference({ project, file, offset }: Cursor): Reference | undefined {
  const all = [...citationsOf(file), ...namedCitationsOf(project, file)];
  const at =
    all.find((each) => touches(each, offset)) ??
    all.find(({ name, end }) => touches({ start: name.start, end }, offset));
  const spec = at && specCited(project, at);
  if (!at || !spec) return undefined;
  const isOnName = offset <= at.name.end && at.name.end > at.name.start;
  const cited = isOnName
    ? all.filter(({ name }) => name === at.name)
    : all.filter(({ start }) => start === at.start);
  const [first, ...others] = cited
    .filter((citation) => citation.spec === at.spec)
    .flatMap((citation) => criteriaCited(spec, citation))
    .map((criterion): Target => ({ kind: 'criterion', spec, criterion }));
  const span = isOnName ? at.name : { start: at.start, end: at.end };
  return first && { span, targets: [first, ...others] };
}

/** The places outside `.flow/` that cite the target, a file at a time. */
export function* searchSource(history: History, target: Target): Generator<Place[], void, void> {
  if (target.kind !== 'criterion') return;
  const { spec, criterion } = target;
  for (const file of history.citingFiles?.(spec) ?? []) {
    if (!spec.supports('records')) {
      yield namedCitationsOf(spec.project, file)
        .filter((each) => each.spec === spec.id && each.first === criterion.id)
        .map(({ start, end }) => ({ file, span: { start, end } }));
      continue;
    }
    yield sourceCitationsIn(file, spec)
      .filter(({ mention }) => covers(mention, criterion.id))
      .map(({ mention }) => ({
        file,
        span: writtenIds(mention).find(({ id }) => id === criterion.id)?.span ?? mention,
      }));
  }
}
