import { unique } from '../../base/collections';
import { spanAt, lineAround, type Span } from '../../base/text';
import { receiptFiles } from '../../evidence/receipts';
import { knowledgeOf, type Knowledge } from '../../knowledge/knowledge';
import type { Project, Spec } from '../../specs/project';
import { CONFIG_FILE, GLOBAL_CRITERIA_FILE, SETTINGS_FILE } from '../../workspace/layout';
import type { SourceFile } from '../../workspace/source-file';
import type { Report, Rule } from './rule';

/** The checks of a rule that says why a file cannot be relied on. */
export function eachUnreadableFile(
  check: (file: SourceFile) => Report[],
): Pick<Rule, 'needs' | 'check' | 'checkProject'> {
  return {
    needs: 'nothing',
    check: ({ spec }) => spec.derive(unreadableFiles).flatMap(check),
    checkProject: ({ project }) => projectFiles(project).flatMap(check),
  };
}

const unreadableFiles = (spec: Spec) => spec.files.filter(({ isReadable }) => !isReadable);

export const projectFiles = (project: Project): SourceFile[] => [
  ...[SETTINGS_FILE, CONFIG_FILE, GLOBAL_CRITERIA_FILE].flatMap(
    (path) => project.snapshot.file(path) ?? [],
  ),
  ...receiptFiles(project),
  ...knowledgeFiles(knowledgeOf(project)),
];

const knowledgeFiles = (knowledge: Knowledge) =>
  unique([
    knowledge.manifestFile,
    ...knowledge.manifest.routes.map((route) => knowledge.matcherOf(route)),
    ...knowledge.documents,
  ]).filter((file) => file !== undefined);

/** Where to report something about a file as a whole: its title, else its first line. */
export function headOf(file: SourceFile): Span {
  const title = file.isMarkdown ? file.outline.headings[0] : undefined;
  return title
    ? spanAt(title.start, lineAround(file.text, title.start).end - title.start)
    : lineAround(file.text, 0);
}
