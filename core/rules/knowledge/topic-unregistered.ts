import { findOwnId } from '../../knowledge/edits/build';
import { TOPICS } from '../../knowledge/knowledge';
import { registerTopic } from '../../knowledge/edits/topic-plans';
import { headOf } from '../engine/files';
import { draftFix, withManifest } from './knowledge-fixes';
import type { Rule } from '../engine/rule';

export const topicUnregistered: Rule = {
  id: 'topic-unregistered',
  severity: 'warning',
  summary: 'A file among the topics is not in the manifest.',
  ...withManifest(function* (knowledge) {
    const registered = new Set([...knowledge.topics.values()].map(({ file }) => file));
    for (const file of knowledge.filesIn(TOPICS)) {
      if (registered.has(file) || !file.isMarkdown || /\/readme\.md$/i.test(file.path)) continue;
      const id = findOwnId(file);
      yield {
        file,
        span: headOf(file),
        message: 'The manifest lacks this topic, so it is never routed. Register it, or delete it.',
        fixes: () =>
          id && !knowledge.topics.has(id)
            ? draftFix(knowledge, `Register it as ${id}`, false, (draft) =>
                registerTopic(draft, id, file.path),
              )
            : [],
      };
    }
  }),
};
