import { editBetween, replace } from '../../base/edits';
import { Refusal } from '../../base/errors';
import { once } from '../../base/memo';
import { removeEntry, findListField } from '../../formats/frontmatter';
import { withValueAt } from '../../formats/json-edits';
import { Draft } from '../../knowledge/edits/draft';
import { knowledgeOf, type Knowledge, type Topic } from '../../knowledge/knowledge';
import { readManifestFile, type Name } from '../../knowledge/manifest';
import type { SourceFile } from '../../workspace/source-file';
import type { Fix, Report, Rule } from '../engine/rule';

/** The check of a rule that relies on the manifest. While that is unreadable, only it is reported. */
export const withManifest = (
  check: (knowledge: Knowledge) => Iterable<Report>,
): Pick<Rule, 'checkProject'> => ({
  checkProject({ project }) {
    const knowledge = knowledgeOf(project);
    return knowledge.manifest.readable ? check(knowledge) : [];
  },
});

export const readableTopics = ({ topics }: Knowledge): (Topic & { file: SourceFile })[] =>
  [...topics.values()].flatMap(({ file, ...topic }) =>
    file?.isReadable ? [{ ...topic, file }] : [],
  );

export const replaceName = ({ file, span }: Name, text: string, safe = false): Fix => ({
  title: `Change to ${text}`,
  safe,
  changes: [file.edit([replace(span, text)])],
});

/** Takes an id out of the manifest, or out of a topic's `dependsOn`. */
export function removeName({ file, span, at }: Name): Fix['changes'] {
  const { text } = file;
  if (at) return [file.edit([editBetween(text, withValueAt(text, at, undefined))])];
  const { frontmatter } = file.outline;
  const field = frontmatter && findListField(text, frontmatter, 'dependsOn');
  const entry = field?.entries.find(({ start }) => start === span.start);
  return field && entry ? [file.edit([removeEntry(text, field, entry)])] : [];
}

/** Each of these reads the whole manifest, and `check` asks only whether a fix is safe. */
export function deferredFix(title: string, safe: boolean, plan: () => Fix['changes']): Fix {
  const changes = once(plan);
  return {
    title,
    safe,
    get changes() {
      return changes();
    },
  };
}

/** No fix while the manifest has other faults, and an empty one if another file has. */
export function draftFix(
  knowledge: Knowledge,
  title: string,
  safe: boolean,
  plan: (draft: Draft) => void,
): Fix[] {
  if (readManifestFile(knowledge.manifestFile).problems.length > 0) return [];
  const edits = () => {
    try {
      const draft = new Draft(knowledge);
      plan(draft);
      return draft.edits;
    } catch (error) {
      if (error instanceof Refusal) return [];
      throw error;
    }
  };
  return [deferredFix(title, safe, edits)];
}
