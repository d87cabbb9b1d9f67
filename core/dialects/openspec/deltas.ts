import { findAll, slice, spanAt, trimSpan, type Span } from '../../base/text';
import type { WrittenDelta } from '../../specs/deltas/delta';
import type { SourceFile } from '../../workspace/source-file';
import { exactProseOf } from '../folders/prose';
import { criterionFrom, nameIn, partsOf, type Name, type Part } from './requirements';

/** The deltas in one `specs/<capability>/spec.md` of a change, in document order. */
export function parseDeltas(file: SourceFile, capability: string): WrittenDelta[] {
  return partsOf(file).flatMap((part): WrittenDelta[] => {
    const { kind, blocks } = part;
    if (!kind) return [];
    const shared = { file, capability, kind };
    if (kind === 'renamed') return readRenames(file, part).map((each) => ({ ...shared, ...each }));
    if (kind === 'removed')
      return [...blocks, ...readMentions(file, part).filter(({ side }) => !side)]
        .sort((a, b) => a.span.start - b.span.start)
        .map(({ name, nameSpan, span }) => ({ ...shared, name, nameSpan, span }));
    return blocks.map((block) => {
      const { name, nameSpan, span } = block;
      // One change may use a name in several capabilities.
      const criterion = criterionFrom(file, block, `${capability}/${name}`);
      return { ...shared, name, nameSpan, span, criterion };
    });
  });
}

/** A `FROM:` line and the `TO:` line that follows it. */
function readRenames(file: SourceFile, part: Part) {
  const lines = readMentions(file, part).filter(({ side }) => side);
  return lines.flatMap(({ side, name, nameSpan, span }, at) => {
    const next = lines[at + 1];
    if (side !== 'FROM' || next?.side !== 'TO') return [];
    const renamedTo = { name: next.name, span: next.nameSpan };
    return [{ name, nameSpan, span: { start: span.start, end: next.span.end }, renamedTo }];
  });
}

interface Mention extends Name {
  /** `FROM` or `TO`. Absent for a plain bullet. */
  readonly side: string | undefined;
  readonly span: Span;
}

const MENTION = /^[ \t]*(?:(?:[-*+][ \t]*)?(FROM|TO):|[-*+])[ \t]*`?###[ \t]*Requirement:(.*)/gm;

/** The lines that quote a requirement's heading. */
export function readMentions(file: SourceFile, part: Part): Mention[] {
  const prose = exactProseOf(file);
  return findAll(slice(prose, part.span), MENTION)
    .map(({ 0: line, 1: side, 2: written = '', index }) => {
      const span = spanAt(part.span.start + index, line.length);
      const { length } = written.trimEnd().replace(/`$/, '');
      const name = nameIn(prose, spanAt(span.end - written.length, length));
      return { side, span: trimSpan(prose, span), ...name };
    })
    .filter(({ name }) => name !== '');
}
