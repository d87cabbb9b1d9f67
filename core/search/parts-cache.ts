import { once } from '../base/memo';
import { openCache } from '../history/cache';
import type { Project, Spec } from '../specs/project';
import { stampOf } from '../workspace/loose-files';
import { partEntries, type Entry } from './entries';

type Part = Pick<Entry, 'kind' | 'id' | 'label' | 'text' | 'span' | 'retired'>;
type Parts = Record<string, { readonly stamp: string; readonly parts: readonly Part[] }>;

/** Each spec's `partEntries`, kept for as long as its body is unchanged. For saved files only. */
export function openPartsCache({ root, snapshot: { layout } }: Project) {
  const store = layout.git && openCache<Parts>(layout, 'search');
  const known = once(() => store?.read('') ?? {});
  let learnt = false;
  return {
    partsOf: (spec: Spec): readonly Entry[] => {
      // In the other formats, a criterion may be in any of a spec's files.
      const file = store && spec.supports('records') ? spec.body : undefined;
      const stamp = file && stampOf(root, [file]);
      if (!file || !stamp) return partEntries(spec);
      const kept = known()[file.path];
      if (kept?.stamp === stamp) return kept.parts.map((part) => ({ ...part, file, spec }));
      const entries = partEntries(spec);
      known()[file.path] = { stamp, parts: entries.map(plain) };
      learnt = true;
      return entries;
    },
    save: async (): Promise<void> => {
      if (learnt) await store?.write('', known());
    },
  };
}

const plain = ({ kind, id, label, text, span, retired }: Entry): Part => ({
  kind,
  id,
  label,
  text,
  // A span may be a whole block, with much else in it.
  span: span && { start: span.start, end: span.end },
  retired,
});
