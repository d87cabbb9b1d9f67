import { citationsOf } from '../../knowledge/citations';
import { REQ_DOCS } from '../../knowledge/knowledge';
import type { Rule } from '../engine/rule';
import { readableTopics, withManifest } from './knowledge-fixes';

export const topicBackground: Rule = {
  id: 'topic-background',
  severity: 'warning',
  summary: 'A topic links to a req-doc.',
  ...withManifest((knowledge) =>
    readableTopics(knowledge).flatMap(({ file }) =>
      citationsOf(knowledge, file)
        .filter(({ path }) => path.startsWith(`${REQ_DOCS}/`) && /\.\w+$/.test(path))
        .map((span) => ({
          file,
          span,
          message:
            'A req-doc describes one delivery and goes out of date. Move the lasting content to a stock-doc, and link to that instead.',
        })),
    ),
  ),
};
