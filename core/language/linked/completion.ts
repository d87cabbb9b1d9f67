import { excerpt } from '../../base/prose';
import { findSpan, lineAround, slice } from '../../base/text';
import type { Spec } from '../../specs/project';
import type { Cursor } from '../cursor';
import type { Completion, Suggestion } from '../suggestions';
import { citersOf } from './citers';

/** Only where the format expects a citation, and without what the line cites already. */
export function completeLinked(home: Spec, { file, offset }: Cursor): Completion | undefined {
  const literal = findSpan(file.literals, offset)?.kind;
  if (!home.exists || literal === 'code-block' || literal === 'comment') return undefined;
  const slot = home.slotAt?.(file, offset);
  if (!slot) return undefined;
  const { spec, span } = slot;
  const line = lineAround(file.text, offset);
  const beside = home.links.filter(
    ({ file: of, span: { start, end } }) =>
      of === file &&
      line.start <= start &&
      end <= line.end &&
      (end < span.start || span.end < start),
  );
  const taken = new Set(beside.map(({ id }) => id));
  const typed = slice(file.text, { start: span.start, end: offset }).toLowerCase();
  const suggestions = [...spec.criteria.all, ...spec.groups].flatMap((subject): Suggestion[] => {
    const { id } = subject;
    if (taken.has(id) || !id.toLowerCase().startsWith(typed)) return [];
    if (slot.groupsOnly && !('criteria' in subject)) return [];
    taken.add(id);
    const detail = excerpt('criteria' in subject ? subject.title : subject.text, 200);
    return [{ kind: 'criterion', label: id, detail, state: citersOf(spec, subject).summary }];
  });
  return { span, suggestions };
}
