import { groupBy } from '../../base/collections';
import { covers } from '../../specs/citations/mentions';
import { findOwner } from '../../specs/freeze/duplicates';
import { duplicateNames } from '../deltas/duplicate-names';
import type { Rule } from '../engine/rule';
import { citationsAnywhere } from './cited-ids';
import { doubledNumbers } from './doubled-numbers';
import { giveNewNumber } from './new-number';

export const ridDuplicate: Rule = {
  id: 'rid-duplicate',
  severity: 'error',
  summary: 'One id is given to two criteria, requirements or stories.',
  needs: 'nothing',
  *check(context) {
    const { all, byId } = context.spec.criteria;
    const { body } = context;
    if (context.spec.supports('numbers')) yield* doubledNumbers(context);
    yield* duplicateNames(context.spec);
    if (!context.spec.supports('records')) return;
    if (!body || all.length === byId.size) return;
    for (const [id, definitions] of groupBy(all, (criterion) => criterion.id)) {
      if (definitions.length < 2) continue;
      const known = findOwner(context.spec, context.history, definitions);
      const owner = known ?? definitions[0];
      for (const criterion of definitions) {
        if (!owner || criterion === owner) continue;
        yield {
          file: body,
          span: criterion.idSpan,
          message: `${id} is also defined on line ${body.lines.positionAt(owner.idSpan.start).line + 1}. Give this criterion an unused number.`,
          related: [{ file: body, span: owner.idSpan, message: `The other ${id}` }],
          fixes() {
            // It has a frozen number to go back to.
            if (context.drift().moved.some(({ now }) => now === criterion)) return [];
            const isGuess =
              !known &&
              citationsAnywhere(context.spec, context.history).some(({ mention }) =>
                covers(mention, id),
              );
            return [
              giveNewNumber(
                context,
                body,
                criterion,
                isGuess
                  ? `${id} is cited, and either criterion may be the one that is meant`
                  : undefined,
              ),
            ];
          },
        };
      }
    }
  },
};
