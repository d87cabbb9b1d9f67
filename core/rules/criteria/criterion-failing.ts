import type { Rule } from '../engine/rule';

export const criterionFailing: Rule = {
  id: 'criterion-failing',
  severity: 'warning',
  summary: 'A test that is bound to a criterion fails on this text and this code.',
  inClosedSpecs: true,
  *check({ spec, body, history }) {
    if (!body) return;
    for (const { criterion, reason, place } of history.failuresOf?.(spec) ?? [])
      yield {
        file: body,
        span: criterion.idSpan,
        message: `${criterion.id} is failing: ${reason} Fix that, then run "specrill prove ${spec.id}".`,
        related: place && [{ ...place, message: 'The test that failed.' }],
      };
  },
};
