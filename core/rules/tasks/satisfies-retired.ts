import { quote } from '../../base/prose';
import type { Rule } from '../engine/rule';
import { removeLink, satisfiesLinks } from './satisfies-links';

export const satisfiesRetired: Rule = {
  id: 'satisfies-retired',
  severity: 'warning',
  summary: 'A task satisfies a criterion that was retired.',
  *check({ spec, body }) {
    if (!body) return;
    for (const link of satisfiesLinks(spec)) {
      const criterion = spec.criteria.byId.get(link.entry.text);
      if (!criterion?.retired) continue;
      yield {
        file: link.file,
        span: link.entry,
        message: `${criterion.id} is retired: ${quote(criterion.text)}. Remove the link, or name the criterion that replaced it.`,
        related: [
          { file: body, span: criterion.idSpan, message: `${criterion.id} is retired here` },
        ],
        fixes: () => [removeLink(link)],
      };
    }
  },
};
