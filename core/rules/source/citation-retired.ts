import { quote } from '../../base/prose';
import type { Rule } from '../engine/rule';

export const citationRetired: Rule = {
  id: 'citation-retired',
  severity: 'warning',
  summary: 'A file outside `.flow/` cites a criterion that was retired.',
  *checkSource({ file, cited }) {
    for (const { spec, body, id, span } of cited) {
      const criterion = spec.criteria.byId.get(id);
      if (!criterion?.retired) continue;
      yield {
        file,
        span,
        message: `${id} of ${spec.id} is retired: ${quote(criterion.text)}. Cite the criterion that replaced it, or remove the citation.`,
        related: [{ file: body, span: criterion.idSpan, message: `${id} is retired here` }],
      };
    }
  },
};
