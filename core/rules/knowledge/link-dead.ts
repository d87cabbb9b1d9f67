import path from 'node:path';
import { linkTarget } from '../../formats/links';
import { citationsOf } from '../../knowledge/citations';
import { KNOWLEDGE } from '../../workspace/layout';
import { replaceName, withManifest } from './knowledge-fixes';
import type { Rule } from '../engine/rule';

const nameOf = (file: string) => path.posix.basename(file).normalize().toLowerCase();

export const linkDead: Rule = {
  id: 'link-dead',
  severity: 'warning',
  summary: 'A knowledge document links to a file that does not exist.',
  ...withManifest(function* (knowledge) {
    for (const file of knowledge.documents.filter(({ isReadable }) => isReadable)) {
      for (const span of citationsOf(knowledge, file)) {
        if (knowledge.isOutside(span.path) || knowledge.has(span.path.replace(/:\d[\d-]*$/, '')))
          continue;
        yield {
          file,
          span,
          message: `${span.path} does not exist. Correct the link, or remove it.`,
          fixes: () =>
            knowledge
              .filesIn(KNOWLEDGE)
              .filter((other) => nameOf(other.path) === nameOf(span.path))
              .map((other) => path.posix.relative(path.posix.dirname(file.path), other.path))
              .map((target) => replaceName({ file, span, text: span.target }, linkTarget(target))),
        };
      }
    }
  }),
};
