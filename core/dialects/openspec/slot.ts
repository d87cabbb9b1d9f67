import { lineAround, touches } from '../../base/text';
import type { Slot, Spec } from '../../specs/project';
import type { SourceFile } from '../../workspace/source-file';
import { partsOf } from './requirements';

const LEAD = /^[ \t]*(?:[-*+][ \t]*)?(?:FROM:[ \t]*)?`?###[ \t]*Requirement:[ \t]+/;

/** The name in a delta that modifies, removes or renames a requirement. */
export function findSlot(change: Spec, file: SourceFile, offset: number): Slot | undefined {
  const line = lineAround(file.text, offset);
  const lead = LEAD.exec(file.text.slice(line.start, offset))?.[0];
  if (!lead || !change.isOpen) return undefined;
  const kind = partsOf(file).find(({ span }) => touches(span, line.start))?.kind;
  const capability = /\/changes\/[^/]+\/specs\/(.+)\/spec\.md$/i.exec(file.path)?.[1];
  const { project } = change;
  const spec = project.spec(project.catalog.specIdOf(`openspec/specs/${capability}/spec.md`) ?? '');
  if (!spec || !kind || kind === 'added') return undefined;
  const rest = file.text.slice(offset, line.end).trimEnd();
  const { length } = lead.includes('`') ? rest.replace(/`$/, '') : rest;
  return { spec, span: { start: line.start + lead.length, end: offset + length } };
}
