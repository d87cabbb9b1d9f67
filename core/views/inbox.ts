import path from 'node:path';
import { groupBy } from '../base/collections';
import { relativePath } from '../base/paths';
import { counted, excerpt } from '../base/prose';
import { findStats } from '../host/files';
import {
  blocksOf,
  conflictsOf,
  inboxOf,
  requestsOf,
  stallsOf,
  syncConflictsOf,
  undoneOf,
  unreadableOf,
  type OpenQuestion,
} from '../inbox/inbox';
import { handleOf } from '../specs/ids';
import type { Project } from '../specs/project';
import { ANSWER_IN_PLACE } from '../specs/questions/waiting';
import { TASKS } from '../workspace/layout';
import { facts, type Node } from './node';

export const inboxView = (project: Project): Node[] => [
  ...requestNodes(project),
  ...conflictNodes(project),
  ...syncNodes(project),
  ...unreadableOf(project).map(({ id, spec, text }): Node => ({
    key: id,
    label: text,
    description: handleOf(spec),
    icon: 'error',
    tone: 'bad',
    place: { path: id, line: 1 },
  })),
  ...questionsByOwner(project),
  ...blockNodes(project),
  ...undoneNodes(project),
  ...stallsOf(project).map(({ id, spec, text, file }): Node => ({
    key: `loop ${id}`,
    label: excerpt(text, 200),
    description: facts(id, spec && handleOf(spec)),
    tooltip: text,
    icon: 'debug-pause',
    tone: 'warning',
    place: file === undefined ? undefined : { path: file, line: 1 },
  })),
];

export function requestNodes(project: Project): Node[] {
  return requestsOf(project).map(({ kind, id, task, spec, text }) => ({
    key: id,
    label: excerpt(text, 200),
    description: `${project.task(task)?.shortId ?? task} · ${kind}`,
    tooltip: text,
    icon: 'shield',
    tone: 'warning',
    context: `request ${kind}`,
    subject: { root: project.root, spec, task, action: id },
  }));
}

const blockNodes = (project: Project): Node[] =>
  blocksOf(project).map(({ task, spec, text }) => ({
    key: `blocked ${task}`,
    label: excerpt(text, 200),
    description: facts(project.task(task)?.shortId ?? task, 'blocked'),
    tooltip: text,
    icon: 'stop-circle',
    tone: 'warning',
    context: 'task blocked',
    subject: { root: project.root, spec, task },
    place: { path: `${TASKS}/${task}.md`, line: 1 },
  }));

const undoneNodes = (project: Project): Node[] =>
  undoneOf(project).map(({ id, spec, text, files, folder }) => ({
    key: `undone ${id}`,
    label: `Undid changes to ${counted(files.length, 'file')}`,
    description: facts(spec && handleOf(spec), 'undone'),
    tooltip: text,
    icon: 'discard',
    tone: 'warning',
    children: () =>
      files.map((file) => {
        const copy = `${folder}/${file}`;
        return findStats(path.resolve(project.root, copy))
          ? { key: file, label: file, icon: 'file', place: { path: copy, line: 1 } }
          : { key: file, label: file, description: 'was deleted', icon: 'file' };
      }),
  }));

function conflictNodes(project: Project): Node[] {
  const top = project.snapshot.layout.git?.top ?? project.root;
  return conflictsOf(project).map(({ id, task, text, files, folder }) => ({
    key: id,
    label: excerpt(text, 200),
    description: facts(project.task(task)?.shortId ?? task, 'conflict'),
    tooltip: `${text}\nThe task's side is in ${folder}`,
    icon: 'git-merge',
    tone: 'warning',
    children: () =>
      files.map((file) => ({
        key: file,
        label: file,
        icon: 'file',
        place: { path: relativePath(project.root, path.join(top, file)), line: 1 },
      })),
  }));
}

/** A role's row counts as its questions. */
export const countWaiting = (project: Project): number =>
  inboxView(project).flatMap((node) =>
    node.key.startsWith(ROLE) ? (node.children?.() ?? []) : node,
  ).length;

const ROLE = 'owner ';

function questionsByOwner(project: Project): Node[] {
  const byOwner = groupBy(inboxOf(project), ({ owner }) => owner);
  return [
    ...(byOwner.get(undefined) ?? []).map(questionNode),
    ...[...byOwner].flatMap(([owner, questions]): Node[] =>
      owner === undefined
        ? []
        : [
            {
              key: ROLE + owner,
              label: `For ${owner}`,
              description: counted(questions.length, 'question'),
              icon: 'person',
              expanded: true,
              children: () => questions.map(questionNode),
            },
          ],
    ),
  ];
}

export const questionNodes = (project: Project): Node[] => inboxOf(project).map(questionNode);

const questionNode = ({ id, spec, text, owner, parks, span, isUnread }: OpenQuestion): Node => ({
  key: `${spec.id} ${id}`,
  label: excerpt(text, 200) || 'A question without text',
  description: facts(handleOf(spec.id), owner),
  tooltip: `${excerpt(text, 1000)}\n${spec.supports('records') ? `${parks ? 'Parks' : 'Does not park'} ${spec.id}` : ANSWER_IN_PLACE}`,
  icon: 'question',
  tone: parks ? 'warning' : undefined,
  context: isUnread || !spec.supports('records') ? undefined : 'question',
  subject: { root: spec.project.root, spec: spec.id, question: id },
  place: spec.body && { file: spec.body, span },
});

export const syncNodes = (project: Project): Node[] =>
  syncConflictsOf(project).map(({ key, spec, text }) => ({
    key: `sync ${spec} ${key}`,
    label: excerpt(text, 200),
    description: facts(handleOf(spec), 'sync conflict'),
    tooltip: text,
    icon: 'diff',
    tone: 'warning',
    context: 'sync',
    command: 'specrill.settleConflict',
    subject: { root: project.root, spec },
  }));
