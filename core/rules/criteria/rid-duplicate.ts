import { groupBy, maxBy } from '../../base/collections';
import { similarity, wordsOf } from '../../specs/similarity';
import { giveNewNumber } from './new-number';
import type { Rule } from '../engine/rule';

export const ridDuplicate: Rule = {
  id: 'rid-duplicate',
  severity: 'error',
  summary: 'One R-ID is defined twice.',
  *check(context) {
    const { all, byId } = context.spec.criteria;
    const { body } = context;
    if (!body || all.length === byId.size) return;
    for (const [id, definitions] of groupBy(all, (criterion) => criterion.id)) {
      if (definitions.length < 2) continue;
      // After the freeze the number belongs to the frozen text, wherever that stands.
      const frozen = context.freeze()?.baseline.find((each) => each.id === id);
      const words = frozen && wordsOf(frozen.latest ?? frozen.text);
      const owner = maxBy(definitions, ({ text }) =>
        words ? similarity(words, wordsOf(text)) : 0,
      );
      for (const criterion of definitions) {
        if (!owner || criterion === owner) continue;
        yield {
          file: body,
          span: criterion.idSpan,
          message: `${id} is also defined on line ${body.lines.positionAt(owner.idSpan.start).line + 1}. Give this criterion an unused number.`,
          related: [{ file: body, span: owner.idSpan, message: `The other ${id}` }],
          fixes: () => [giveNewNumber(context, body, criterion)],
        };
      }
    }
  },
};
