import path from 'node:path';
import { Refusal } from '../../base/errors';
import { quote, requireLine } from '../../base/prose';
import { linkTarget } from '../../formats/links';
import { markdownText } from '../../formats/markdown-text';
import { cleanPath, REQ_DOCS, STOCK_DOCS, TOPICS } from '../knowledge';
import type { KINDS } from '../manifest';
import { findOwnId } from './build';
import type { Draft } from './draft';
import { addPhrases, createTopic, registerTopic } from './topic-plans';

export interface NewTopic {
  readonly summary?: string;
  readonly body?: string;
  readonly dependsOn?: readonly string[];
  readonly doc?: string;
  readonly primary?: (typeof KINDS)[number];
}

/** Creates the topic, or registers its file, or only adds phrases to it. */
export function addTopic(
  draft: Draft,
  id: string,
  phrases: readonly string[],
  content: NewTopic,
): string {
  const { knowledge } = draft;
  const isNew = !draft.hasTopic(id);
  const written = knowledge.filesIn(TOPICS).find((file) => findOwnId(file) === id);
  if (isNew && !written) newTopic(draft, id, content);
  else if (Object.values(content).some((value) => value !== undefined))
    throw new Refusal(
      'knowledge-conflict',
      `The topic ${id} already exists.`,
      'Pass only --phrase to add phrases. To change its text, use a delta or the editor.',
    );
  else if (written && isNew) registerTopic(draft, id, written.path);
  if (phrases.length > 0) addPhrases(draft, id, phrases);
  return isNew ? `Added ${id}` : `Added phrases for ${id}`;
}

function newTopic(draft: Draft, id: string, content: NewTopic): void {
  const { knowledge } = draft;
  const summary = requireLine('summary', content.summary ?? id);
  const dependsOn = content.dependsOn?.map((other) => knowledge.requireTopic(other).id);
  const sourceDoc = content.doc === undefined ? undefined : cleanPath(content.doc);
  if (sourceDoc && (sourceDoc.startsWith(REQ_DOCS) || !knowledge.file(sourceDoc)))
    throw new Refusal(
      'topic-background',
      `${quote(sourceDoc)} cannot be a topic's source: it is missing, outside the repository, or a req-doc.`,
      `Pass the path of a file in ${STOCK_DOCS}.`,
    );
  const background = sourceDoc
    ? `\n\nBackground: [${markdownText(path.posix.parse(sourceDoc).name)}](${linkTarget(path.posix.relative(TOPICS, sourceDoc))})`
    : '';
  const body = content.body ?? `# ${markdownText(summary)}\n\n## Rules\n\n## Boundaries`;
  const { primary } = content;
  const confidence = primary && 'manual';
  createTopic(draft, id, body.trim() + background, {
    summary,
    dependsOn,
    primary,
    confidence,
    sourceDoc,
  });
}
