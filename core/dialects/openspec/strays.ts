import { replace } from '../../base/edits';
import { wholeLines } from '../../base/text';
import type { Stray } from '../../specs/deltas/delta';
import type { SourceFile } from '../../workspace/source-file';
import { readMentions } from './deltas';
import { partsOf, type Part } from './requirements';

/** OpenSpec reads only the first `## Requirements` of a main spec. One for each other part that needs it. */
export function straysInMainSpec(file: SourceFile): Stray[] {
  const parts = partsOf(file);
  const home = parts.find(({ title }) => title.toLowerCase() === 'requirements');
  return parts.flatMap((part, at): Stray[] => {
    const { kind, heading: span, blocks } = part;
    if (!kind)
      return part === home || !blocks[0]
        ? []
        : [{ kind: 'outside-requirements', file, span: blocks[0].heading }];
    const stray = { kind: 'delta-heading', file, span } as const;
    if (!holdsToday(part)) return [stray];
    if (!home && part === parts.find(holdsToday))
      return [{ ...stray, repair: replace(span, '## Requirements') }];
    const follows = home && parts[at - 1] === home;
    return [follows ? { ...stray, repair: replace(wholeLines(file.text, span), '') } : stray];
  });
}

/** To drop a REMOVED heading would bring its requirements back. */
const holdsToday = ({ kind }: Part) => kind === 'added' || kind === 'modified';

export const straysInDeltas = (file: SourceFile): Stray[] =>
  partsOf(file).flatMap((part): Stray[] => {
    const [first] = part.blocks;
    if (!part.kind) return first ? [{ kind: 'outside-deltas', file, span: first.heading }] : [];
    if (part.kind !== 'renamed') return [];
    return readMentions(file, part)
      .filter(({ side }) => side)
      .filter(({ side }, at, lines) =>
        side === 'FROM' ? lines[at + 1]?.side !== 'TO' : lines[at - 1]?.side !== 'FROM',
      )
      .map(({ span }) => ({ kind: 'half-rename', file, span }));
  });
