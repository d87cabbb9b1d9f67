import { TOPICS } from '../../knowledge/knowledge';
import { topicFields } from '../../knowledge/topic-file';
import { replaceName, withManifest } from './knowledge-fixes';
import type { Rule } from '../engine/rule';

export const topicMissing: Rule = {
  id: 'topic-missing',
  severity: 'error',
  summary: "A registered topic's file does not exist.",
  ...withManifest(function* (knowledge) {
    for (const { id, path, file } of knowledge.topics.values()) {
      if (file || !path || knowledge.isOutside(path.text)) continue;
      yield {
        ...path,
        message: `This file does not exist. Correct the path, or run "specrill knowledge rm ${id}".`,
        fixes: () =>
          knowledge
            .filesIn(TOPICS)
            .filter((moved) => topicFields(moved).id?.text === id)
            .map((moved, _index, all) => replaceName(path, moved.path, all.length === 1)),
      };
    }
  }),
};
