import { shortCommit } from '../../base/prose';
import { describeFrozen } from '../../specs/freeze/freeze';
import type { Rule } from '../engine/rule';
import { linksTo, relatedLink, whoSatisfies } from '../tasks/satisfies-links';
import { giveNewNumber } from './new-number';

export const ridReused: Rule = {
  id: 'rid-reused',
  severity: 'error',
  summary: 'A number that was deleted or retired after the freeze is back with another meaning.',
  needsHistory: true,
  *check(context) {
    const { spec, body } = context;
    if (!body) return;
    for (const { frozen, now } of context.drift().reused) {
      const links = linksTo(spec, [now.id]);
      yield {
        file: body,
        span: now.idSpan,
        message: [
          `${now.id} is taken. It was ${describeFrozen(frozen)} and ${frozen.tombstone ? 'retired' : 'deleted'}${frozen.endedIn ? ` in ${shortCommit(frozen.endedIn)}` : ''}.`,
          ...(links.length > 0 ? [`${whoSatisfies(links)} ${now.id}.`] : []),
          'Give this criterion an unused number.',
        ].join(' '),
        related: links.map(relatedLink),
        fixes: () => (context.drift().moved.length > 0 ? [] : [giveNewNumber(context, body, now)]),
      };
    }
  },
};
