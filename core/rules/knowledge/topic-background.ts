import { citationsOf } from '../../knowledge/citations';
import { REQ_DOCS } from '../../knowledge/knowledge';
import { readableTopics, withManifest } from './knowledge-fixes';
import type { Rule } from '../engine/rule';

export const topicBackground: Rule = {
  id: 'topic-background',
  severity: 'warning',
  summary: 'A topic rests on a req-doc.',
  ...withManifest((knowledge) =>
    readableTopics(knowledge).flatMap(({ file }) =>
      citationsOf(knowledge, file)
        .filter(({ path }) => path.startsWith(`${REQ_DOCS}/`) && /\.\w+$/.test(path))
        .map((span) => ({
          file,
          span,
          message:
            'A req-doc describes one delivery and goes out of date. Put what lasts in a stock-doc, and link that.',
        })),
    ),
  ),
};
