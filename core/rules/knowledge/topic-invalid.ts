import { listed, quote } from '../../base/prose';
import { CONFIDENCES, KINDS, type Name } from '../../knowledge/manifest';
import { topicFields } from '../../knowledge/topic-file';
import type { Report, Rule } from '../engine/rule';
import { readableTopics, replaceName, withManifest } from './knowledge-fixes';

export const topicInvalid: Rule = {
  id: 'topic-invalid',
  severity: 'error',
  summary: "A topic's id, revision, primary, confidence or tag is wrong.",
  ...withManifest(function* (knowledge) {
    for (const topic of readableTopics(knowledge)) {
      const { id, revision, primary, confidence, tags } = topicFields(topic.file);
      if (id && id.text !== topic.id)
        yield {
          ...id,
          message: `The manifest registers this file as ${topic.id}.`,
          related: [{ ...topic.key, message: 'Its entry in the manifest' }],
          fixes: () => [replaceName(id, topic.id)],
        };
      if (revision && !/^\d{1,15}$/.test(revision.text))
        yield { ...revision, message: 'The revision must be a whole number, 0 or greater.' };
      yield* outside(KINDS, primary, ...tags);
      yield* outside(CONFIDENCES, confidence);
      const seen = new Set([primary?.text]);
      for (const tag of tags) {
        if (seen.has(tag.text))
          yield { ...tag, message: 'This duplicates "primary" or another tag. Remove it.' };
        seen.add(tag.text);
      }
    }
  }),
};

function* outside(known: readonly string[], ...names: (Name | undefined)[]): Generator<Report> {
  for (const name of names) {
    if (!name || known.includes(name.text)) continue;
    const meant = known.filter((each) => each === name.text.toLowerCase());
    yield {
      ...name,
      message: `${quote(name.text)} is not one of ${listed(known)}.`,
      fixes: () =>
        (meant.length > 0 ? meant : known).map((each) => replaceName(name, each, meant.length > 0)),
    };
  }
}
