import { excerpt } from '../base/prose';
import type { Waiting } from '../inbox/waiting';
import { lineOf } from '../specs/listed-tasks';
import type { Project, Spec } from '../specs/project';
import { needLabelOf, type SpecGroup } from '../steps/group';
import { waitingNode } from '../views/inbox';
import { linkTo } from './cards';
import type { Action, Notice } from './model';

/** The inbox, with its blocked tasks apart, since those are shown as stuck. */
export function noticesOf(
  project: Project,
  inbox: readonly Waiting[],
  groups: ReadonlyMap<Spec, SpecGroup>,
): Record<'waiting' | 'blocked', Notice[]> {
  const notices = (blocked: boolean) =>
    inbox
      .filter(({ kind }) => (kind === 'blocked') === blocked)
      .map((item) => noticeOf(project, item));
  const inInbox = new Set(inbox.map(({ spec }) => spec));
  // Such as a goal whose children are closed.
  const others = [...groups]
    .filter(([{ id }, { name }]) => name === 'needs-you' && !inInbox.has(id))
    .map(([spec, { state, reason }]): Notice => {
      const link = linkTo(spec);
      const { id: key, target } = link;
      return { key, label: state, tone: 'warning', text: reason, spec: link, target };
    });
  return { waiting: [...notices(false), ...others], blocked: notices(true) };
}

/** By the first word of a row's context in the Inbox. */
const ACTIONS: Readonly<Record<string, Omit<Action, 'subject'>>> = {
  request: { label: 'Decide', command: 'decide' },
  sync: { label: 'Settle', command: 'settleConflict' },
  question: { label: 'Answer', command: 'answerQuestion' },
  task: { label: 'Unblock', command: 'unblockTask' },
};

function noticeOf(project: Project, item: Waiting): Notice {
  const { key, label, tone = 'muted', context = '', subject, place } = waitingNode(project, item);
  const spec = project.spec(item.spec);
  const link = spec && linkTo(spec);
  const owner = item.kind === 'question' && item.owner ? ` for ${excerpt(item.owner, 30)}` : '';
  const action = ACTIONS[context.replace(/ .*/, '')];
  const target =
    place && ('file' in place ? lineOf(place) : { file: place.path, line: place.line });
  return {
    key,
    label: needLabelOf(item.kind) + owner,
    tone: item.kind === 'blocked' ? 'bad' : tone,
    text: label,
    spec: link,
    task: 'task' in item ? project.task(item.task)?.shortId : undefined,
    target: target ?? link?.target,
    action: action && subject && { ...action, subject },
  };
}
