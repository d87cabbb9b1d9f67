import { citationsOf } from '../../knowledge/citations';
import type { Rule } from '../engine/rule';
import { withManifest } from './knowledge-fixes';

export const pathOutside: Rule = {
  id: 'path-outside',
  severity: 'error',
  summary: 'A path in the manifest, or a link, points outside the repository.',
  ...withManifest(function* (knowledge) {
    const { topics, routes } = knowledge.manifest;
    for (const name of [
      ...topics.map(({ path }) => path),
      ...routes.map((each) => each.matcherPath),
    ])
      if (name && knowledge.isOutside(name.text))
        yield {
          ...name,
          message: 'This path is outside the repository, so the file is never read.',
        };
    for (const file of knowledge.documents.filter(({ isReadable }) => isReadable))
      for (const span of citationsOf(knowledge, file).filter(({ path }) =>
        knowledge.isOutside(path),
      ))
        yield {
          file,
          span,
          severity: 'warning',
          message: 'This link points outside the repository, so other clones cannot follow it.',
        };
  }),
};
