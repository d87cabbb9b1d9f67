import type { Rule } from '../engine/rule';

export const citationUnknown: Rule = {
  id: 'citation-unknown',
  severity: 'warning',
  summary: 'A file outside `.flow/` cites an R-ID that its spec does not have.',
  *checkSource({ file, cited }) {
    for (const { spec, id, span } of cited) {
      const { byId, malformed } = spec.criteria;
      // A malformed label has its own finding.
      if (byId.has(id) || malformed.some((label) => label.id === id)) continue;
      yield {
        file,
        span,
        message: `${spec.id} has no ${id}. Cite one of its criteria, or remove the citation.`,
      };
    }
  },
};
