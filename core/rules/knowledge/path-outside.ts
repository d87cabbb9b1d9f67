import { citationsOf } from '../../knowledge/citations';
import { withManifest } from './knowledge-fixes';
import type { Rule } from '../engine/rule';

export const pathOutside: Rule = {
  id: 'path-outside',
  severity: 'error',
  summary: 'A path in the manifest, or a link, leaves the repository.',
  ...withManifest(function* (knowledge) {
    const { topics, routes } = knowledge.manifest;
    for (const name of [
      ...topics.map(({ path }) => path),
      ...routes.map((each) => each.matcherPath),
    ])
      if (name && knowledge.isOutside(name.text))
        yield { ...name, message: 'This path leaves the repository, so the file is never read.' };
    for (const file of knowledge.documents.filter(({ isReadable }) => isReadable))
      for (const span of citationsOf(knowledge, file).filter(({ path }) =>
        knowledge.isOutside(path),
      ))
        yield {
          file,
          span,
          severity: 'warning',
          message: 'This link leaves the repository, so other clones cannot follow it.',
        };
  }),
};
