import path from 'node:path';
import { groupBy } from '../base/collections';
import { relativePath } from '../base/paths';
import { counted, excerpt } from '../base/prose';
import { findStats } from '../host/files';
import { waitingOf, type Waiting } from '../inbox/waiting';
import type { RunReport } from '../runs/report';
import { handleOf } from '../specs/ids';
import type { Project } from '../specs/project';
import { ANSWER_IN_PLACE } from '../specs/questions/waiting';
import { WAITING_LOOKS } from './looks';
import { facts, topOf, type Node } from './node';

/** Each row acts on a click: it opens its place, or asks for its decision. */
export function inboxView(project: Project, runs: readonly RunReport[] = []): Node[] {
  const waiting = waitingOf(project, runs);
  const byOwner = groupBy(waiting, (item) => (item.kind === 'question' ? item.owner : undefined));
  const nodes = (items: readonly Waiting[] = []) => items.map((item) => waitingNode(project, item));
  return [
    ...nodes(byOwner.get(undefined)),
    ...[...byOwner].flatMap(([owner, questions]): Node[] =>
      owner === undefined
        ? []
        : [
            {
              key: `owner ${owner}`,
              label: `For ${owner}`,
              description: counted(questions.length, 'question'),
              icon: 'person',
              expanded: true,
              children: () => nodes(questions),
            },
          ],
    ),
  ];
}

/** The rows whose menu starts with this word, for a quick pick. */
export const waitingNodes = (
  project: Project,
  runs: readonly RunReport[],
  context: 'request' | 'question' | 'sync',
): Node[] =>
  waitingOf(project, runs)
    .map((item) => waitingNode(project, item))
    .filter((node) => node.context?.startsWith(context));

export const waitingNode = (project: Project, item: Waiting): Node => ({
  ...WAITING_LOOKS[item.kind],
  key: `${item.kind} ${item.spec} ${'key' in item ? item.key : item.id}`,
  label: excerpt(item.text, 200),
  lead: nameOf(project, item) || undefined,
  tooltip: item.text,
  ...particularsOf(project, item),
});

const nameOf = (project: Project, item: Waiting): string =>
  'task' in item
    ? (project.task(item.task)?.shortId ?? item.task)
    : (project.spec(item.spec)?.shortId ?? handleOf(item.spec));

const REQUESTS: Readonly<Record<string, string>> = {
  history: 'git has moved',
  spent: 'out of budget',
};

function particularsOf(project: Project, item: Waiting): Partial<Node> {
  const { root } = project;
  const spec = project.spec(item.spec);
  const task = 'task' in item ? project.task(item.task) : undefined;
  const name = nameOf(project, item);
  const subject = { root, spec: item.spec, ...('task' in item && { task: item.task }) };
  switch (item.kind) {
    case 'scope':
    case 'brake':
    case 'comprehension':
    case 'budget':
    case 'manual':
    case 'history':
    case 'spent':
      return {
        description: facts(name, REQUESTS[item.kind] ?? item.kind),
        context: `request ${item.isAway ? 'away' : item.kind}`,
        command: 'specrill.decide',
        subject: { ...subject, action: item.id },
      };
    case 'conflict': {
      const top = project.snapshot.layout.git?.top ?? root;
      const files = item.files.map((file) =>
        fileNode(file, relativePath(root, path.join(top, file))),
      );
      return {
        description: facts(name, 'conflict'),
        tooltip: `${item.text}\nThe task's side is in ${item.folder}`,
        place: files[0]?.place ?? (task && topOf(task)),
        children: () => files,
      };
    }
    case 'sync':
      return {
        description: facts(name, 'sync conflict'),
        context: 'sync',
        command: 'specrill.settleConflict',
        subject,
      };
    case 'unreadable':
      return { description: name, place: { path: item.id, line: 1 } };
    case 'question': {
      const hasRecords = spec?.supports('records');
      const effect = `${item.parks ? 'Parks' : 'Does not park'} ${item.spec}`;
      return {
        label: excerpt(item.text, 200) || 'A question without text',
        description: facts(name, item.owner),
        tooltip: `${excerpt(item.text, 1000)}\n${hasRecords ? effect : ANSWER_IN_PLACE}`,
        tone: item.parks ? 'warning' : undefined,
        context: item.isUnread || !hasRecords ? undefined : 'question',
        subject: { ...subject, question: item.id },
        place: spec?.body && { file: spec.body, span: item.span },
      };
    }
    case 'changed': {
      const criterion = spec?.criteria.byId.get(item.id);
      return {
        description: facts(name, 'criterion changed'),
        tooltip: `${item.text}\n${criterion ? 'Accept the new wording, or reopen the criterion.' : 'Put it back, and retire it if it is no longer wanted.'}`,
        context: criterion && 'changed',
        subject: { ...subject, criterion: item.id },
        place: spec && (criterion ? spec.placeOf(criterion) : topOf(spec)),
      };
    }
    case 'blocked':
      return {
        ...(!task?.blockedReason && { label: 'Blocked, with no reason given' }),
        description: facts(name, 'blocked'),
        context: task?.entry ? undefined : 'task blocked',
        subject,
        place: task?.entry
          ? { file: task.entry.file, span: task.entry.idSpan }
          : task && topOf(task),
      };
    case 'undone': {
      const files = item.files.map((file): Node => {
        const copy = `${item.folder}/${file}`;
        return findStats(path.resolve(root, copy))
          ? fileNode(file, copy)
          : { key: file, label: file, description: 'was deleted', icon: 'file' };
      });
      return {
        label: `Undid changes to ${counted(files.length, 'file')}`,
        description: facts(name, 'undone'),
        context: 'undone',
        subject: { root, folder: item.folder },
        place: files.find(({ place }) => place)?.place,
        children: () => files,
      };
    }
    case 'loop': {
      const place = item.file ? { path: item.file, line: 1 } : spec && topOf(spec);
      return {
        description: facts(item.id, name),
        tooltip: `${item.text}\nThis stays until the loop ticks again${spec ? `, or ${name} is closed` : ''}.`,
        context: 'loop',
        subject: { root },
        ...(place ? { place } : { command: 'specrill.showVerdicts' }),
      };
    }
  }
}

const fileNode = (name: string, file: string): Node => ({
  key: name,
  label: name,
  icon: 'file',
  place: { path: file, line: 1 },
});
