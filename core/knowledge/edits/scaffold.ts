import path from 'node:path';
import { insert } from '../../base/edits';
import { isFolder } from '../../host/files';
import type { Project } from '../../specs/project';
import { writeEdits, writeText } from '../../store/write';
import { KNOWLEDGE, MANIFEST_FILE } from '../../workspace/layout';
import { loadFile } from '../../workspace/loose-files';
import { INDEX_FILE, MATCHERS, REQ_DOCS, STOCK_DOCS, TOPICS } from '../knowledge';
import { INDEX_HEAD } from './index-table';

const FALLBACK = 'fallback-triage';
const FALLBACK_FILE = `${TOPICS}/${FALLBACK}.md`;

const MANIFEST = {
  knowledgeRoot: KNOWLEDGE,
  matcherKey: 'matcherId',
  sourceOfTruth: MANIFEST_FILE,
  fallbackTopic: FALLBACK,
  topicPaths: { [FALLBACK]: FALLBACK_FILE },
  topicDependencies: {},
  topicMetadata: { [FALLBACK]: { primary: 'policy', confidence: 'manual' } },
  taskToTopicRules: [],
};

/** The files of a new knowledge base, by path. */
export const FIRST_FILES: Readonly<Record<string, string>> = {
  [MANIFEST_FILE]: `${JSON.stringify(MANIFEST, null, 2)}\n`,
  [FALLBACK_FILE]: `---
id: ${FALLBACK}
revision: 0
summary: What to do when no route matches
primary: policy
confidence: manual
---
# What to do when no route matches

Change nothing yet. Ask whether this area is written down.

- It is: add a phrase that leads to its topic, then route again.
- It is not: say so, then read the source or write a req-doc.
- Nobody knows: stop, and wait for an answer.
`,
  [INDEX_FILE]: `# Knowledge

Topics state the rules that hold now. \`stock-docs/\` is their lasting background, and \`req-docs/\` holds the input for one delivery.

${INDEX_HEAD}
| ${FALLBACK} | \`${FALLBACK_FILE}\` | What to do when no route matches |  |
`,
  [`${KNOWLEDGE}/template/background.md`]: `# <Area>

## What it is for

## Its parts, and how they talk

## Rules that must hold

## Where the code is
`,
  [`${KNOWLEDGE}/template/design.md`]: `# <Change>

## The need

## What changes: interfaces, data and failure cases

## What stays out

## How it is verified
`,
};

/** A knowledge base that exists gets only the folders that it lacks: what it has deleted stays deleted. */
export function planKnowledgeInit({ root, snapshot }: Project) {
  const folders = [TOPICS, MATCHERS, STOCK_DOCS, REQ_DOCS].filter(
    (folder) => !isFolder(path.join(root, folder)),
  );
  const files = snapshot.file(MANIFEST_FILE) ? [] : Object.entries(FIRST_FILES);
  const ignore = loadFile(root, '.gitignore');
  const text = ignore?.text ?? '';
  const line = `${/[^\n]$/.test(text.slice(-1)) ? '\n' : ''}.task/\n`;
  const ignoring = ignore
    ? writeEdits(ignore, [insert(text.length, line)])
    : writeText('.gitignore', undefined, line);
  const writes = [
    ...files.flatMap(([file, first]) =>
      snapshot.file(file) ? [] : writeText(file, undefined, first),
    ),
    ...(files.length === 0 || /^!?\/?\.task\b/m.test(text) ? [] : [ignoring]),
  ];
  const created = [...folders, ...writes.map((write) => write.path)];
  const message =
    created.length > 0
      ? 'Set up .Knowledge. Add a topic with "specrill knowledge add".'
      : '.Knowledge is up to date.';
  return { writes, folders, result: { created, message } };
}
