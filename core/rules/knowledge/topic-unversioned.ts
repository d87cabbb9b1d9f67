import { fillFrontmatter } from '../../knowledge/edits/build';
import { topicFields } from '../../knowledge/topic-file';
import { headOf } from '../engine/files';
import type { Rule } from '../engine/rule';
import { draftFix, readableTopics, withManifest } from './knowledge-fixes';

export const topicUnversioned: Rule = {
  id: 'topic-unversioned',
  severity: 'warning',
  summary: 'A topic has no revision.',
  ...withManifest((knowledge) =>
    readableTopics(knowledge)
      .filter(({ file }) => !topicFields(file).revision)
      .map(({ id, file }) => ({
        file,
        span: headOf(file),
        message:
          'This topic has no revision, so a delta cannot detect conflicting changes. Add "revision: 0" to its frontmatter.',
        fixes: () =>
          draftFix(knowledge, 'Complete the frontmatter', true, (draft) =>
            fillFrontmatter(draft, id),
          ),
      })),
  ),
};
