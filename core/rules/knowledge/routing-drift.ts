import { listed } from '../../base/prose';
import { copyToManifest, findManifestDrift } from '../../knowledge/edits/build';
import { readManifestFile } from '../../knowledge/manifest';
import type { Rule } from '../engine/rule';
import { draftFix, readableTopics, withManifest } from './knowledge-fixes';

export const routingDrift: Rule = {
  id: 'routing-drift',
  severity: 'error',
  summary: "A topic's frontmatter differs from the manifest.",
  ...withManifest(function* (knowledge) {
    const { value, problems } = readManifestFile(knowledge.manifestFile);
    if (!value || problems.length > 0) return;
    for (const { id, file, key } of readableTopics(knowledge)) {
      for (const { field, names, listed: theirs } of findManifestDrift(value, id, file)) {
        // Copying an unknown id would only spread the mistake.
        if (field === 'dependsOn' && names.some(({ text }) => !knowledge.topics.has(text)))
          continue;
        yield {
          file,
          span: { start: names[0]?.span.start ?? 0, end: names.at(-1)?.span.end ?? 0 },
          message: `The manifest has ${listed(theirs) || 'nothing'} for "${field}", and routing reads only the manifest. Run "specrill knowledge build".`,
          related: [{ ...key, message: 'Its entry in the manifest' }],
          fixes: () =>
            draftFix(knowledge, 'Update the manifest', true, (draft) => copyToManifest(draft, id)),
        };
      }
    }
  }),
};
