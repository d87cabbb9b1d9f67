import { listed } from '../../base/prose';
import { handleOf, isNativeId } from '../../specs/ids';
import type { Spec } from '../../specs/project';
import { headOf } from '../engine/files';
import type { Rule } from '../engine/rule';

export const specNumberShared: Rule = {
  id: 'spec-number-shared',
  severity: 'warning',
  summary: 'Two specs have one number, so the short id is ambiguous.',
  *check({ spec }) {
    if (!spec.exists || !isNativeId(spec.id)) return;
    const handle = handleOf(spec.id);
    const others = spec.project.specsWithHandle(handle).filter((other) => other !== spec);
    if (others.length === 0) return;
    const related = others.flatMap((other) =>
      placesOf(other).map((place) => ({ ...place, message: `${other.id} is ${handle} too.` })),
    );
    for (const place of placesOf(spec))
      yield {
        ...place,
        message: `This spec shares its number with ${listed(others.map(({ id }) => id))}, so "${handle}" is ambiguous. Run "specrill spec renumber <spec>" on the newer one.`,
        related,
      };
  },
};

const placesOf = ({ body, sidecar }: Spec) =>
  [body ?? sidecar ?? []].flat().map((file) => ({ file, span: headOf(file) }));
