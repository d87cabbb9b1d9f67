import { findOwnId } from '../../knowledge/edits/build';
import { registerTopic } from '../../knowledge/edits/topic-plans';
import { TOPICS } from '../../knowledge/knowledge';
import { headOf } from '../engine/files';
import type { Rule } from '../engine/rule';
import { draftFix, withManifest } from './knowledge-fixes';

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
        message:
          'This topic is not in the manifest, so it is never routed. Register it, or delete it.',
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
