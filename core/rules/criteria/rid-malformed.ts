import type { Rule } from '../engine/rule';

export const ridMalformed: Rule = {
  id: 'rid-malformed',
  severity: 'warning',
  summary: 'A line looks like a criterion and cannot be read.',
  check: ({ spec, body }) =>
    body
      ? spec.criteria.malformed.map(({ idSpan, reason }) => ({
          file: body,
          span: idSpan,
          message: reason,
        }))
      : [],
};
