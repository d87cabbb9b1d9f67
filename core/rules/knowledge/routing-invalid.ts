import { groupBy } from '../../base/collections';
import { knowledgeOf, TOPICS } from '../../knowledge/knowledge';
import { MANIFEST_FILE } from '../../workspace/layout';
import { headOf } from '../engine/files';
import type { Rule } from '../engine/rule';

export const routingInvalid: Rule = {
  id: 'routing-invalid',
  severity: 'error',
  summary: 'The routing manifest is absent, is not JSON, or has the wrong shape.',
  *checkProject({ project }) {
    const knowledge = knowledgeOf(project);
    const { manifestFile: file, manifest } = knowledge;
    const [topic] = knowledge.filesIn(TOPICS);
    if (!file && topic)
      yield {
        file: topic,
        span: headOf(topic),
        message: `There is no ${MANIFEST_FILE}, so no topic is ever routed. Run "specrill knowledge init".`,
      };
    if (!file?.isReadable) return;
    for (const { span, message } of manifest.problems) yield { file, span, message: `${message}.` };
    const ids = manifest.topics.map(({ id }) => id);
    for (const [text, [first, second]] of groupBy(ids, (id) => id.text))
      if (first && second)
        yield { ...first, message: `${text} is registered twice, and only the last counts.` };
  },
};
