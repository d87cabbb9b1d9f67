import { fillFrontmatter } from '../../knowledge/edits/build';
import { topicFields } from '../../knowledge/topic-file';
import { headOf } from '../engine/files';
import { draftFix, readableTopics, withManifest } from './knowledge-fixes';
import type { Rule } from '../engine/rule';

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
        message: 'This topic has no revision, which a delta needs to notice other changes.',
        fixes: () =>
          draftFix(knowledge, 'Complete the frontmatter', true, (draft) =>
            fillFrontmatter(draft, id),
          ),
      })),
  ),
};
