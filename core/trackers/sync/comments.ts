import { isRefusal } from '../../base/errors';
import { counted } from '../../base/prose';
import { planAnswer } from '../../dialects/flow/question-plans';
import { textOf } from '../../dialects/flow/tracker-link';
import { markdownText } from '../../formats/markdown-text';
import { change } from '../../session/change';
import { requireSpec } from '../../specs/lookup';
import { waitingIn } from '../../specs/questions/waiting';
import { writeEdits } from '../../store/write';
import type { Issue } from '../tracker';
import {
  byPeople,
  isPosted,
  latestOn,
  parseComment,
  renderAnswer,
  renderQuestion,
  syncMarker,
  type ParsedComment,
} from './comment-markers';
import { changeLinked, specOf, type TrackerConnection, type Sync } from './sync';
import { addToSyncLog, comparable, renderEntry } from './sync-log';

export const commentsOn = async (
  { tracker }: TrackerConnection,
  issue: Issue,
): Promise<ParsedComment[]> => (await tracker.comments(issue)).map(parseComment);

/** An answer goes under its question, and any other comment into the Sync Log. */
export async function pullComments(sync: Sync, issue: Issue): Promise<void> {
  const comments = byPeople(await commentsOn(sync, issue));
  const entries: string[] = [];
  for (const comment of comments)
    if (comment.kind !== 'answer' || !(await fileAnswer(sync, comment)))
      entries.push(
        renderEntry(comment.createdAt, comment.author, sync.settings.type, comment.text),
      );
  if (entries.length === 0) return;
  const { added } = await changeLinked(sync, ({ body }) => {
    const edits = body ? addToSyncLog(body, entries) : [];
    return {
      writes: body && edits.length > 0 ? [writeEdits(body, edits)] : [],
      result: { added: edits[0]?.text.match(/^- /gm)?.length ?? 0 },
    };
  });
  if (added > 0) sync.actions.add(`logged ${counted(added, 'comment')}`);
}

/** False if the spec has no place for it. One that it has already never closes a reopened question. */
async function fileAnswer(
  sync: Sync,
  { id, text }: ParsedComment & { id: string },
): Promise<boolean> {
  const spec = await specOf(sync);
  const question = spec.questions.find(({ anchor }) => anchor.id === id);
  if (!question) return false;
  if (comparable(question.answer).includes(comparable(text))) return true;
  if (
    !waitingIn(spec).some((item) => item.id === id) ||
    comparable(textOf(spec)).includes(comparable(`: ${text}`))
  )
    return false;
  try {
    await change(sync.session, (project) =>
      planAnswer(requireSpec(project, spec.id), { id, answer: text }),
    );
  } catch (error) {
    if (isRefusal(error, 'text-unclosed')) return false;
    throw error;
  }
  sync.actions.add(`pulled the answer to ${id}`);
  return true;
}

/** Posts each open question, and the answer to each that was posted. */
export async function mirrorQuestions(sync: Sync, issue: Issue): Promise<void> {
  const spec = await specOf(sync);
  if (spec.done || spec.questions.length === 0) return;
  const comments = await commentsOn(sync, issue);
  for (const { anchor, status, text, answer } of spec.questions) {
    const { id } = anchor;
    if (id === undefined || spec.questions.filter((each) => each.anchor.id === id).length > 1)
      continue;
    const latest = latestOn(comments, id);
    const isReopened =
      latest?.kind === 'answer' && comparable(textOf(spec)).includes(comparable(latest.text));
    if (status === 'open' && (!latest || isReopened)) {
      await sync.tracker.comment(issue, renderQuestion(id, text));
      sync.actions.add(`asked ${id} on ${issue.identifier}`);
    } else if (status === 'answered' && answer !== '' && latest?.kind === 'question') {
      await sync.tracker.comment(issue, renderAnswer(id, answer));
      sync.actions.add(`answered ${id} on ${issue.identifier}`);
    }
  }
}

/** Once for each event and evidence. */
export async function postComment(
  sync: Sync,
  issue: Issue,
  { name, evidence, text }: { name: string; evidence: string; text: string },
): Promise<void> {
  const marker = syncMarker(issue.id, sync.spec, name, evidence);
  if (isPosted(await commentsOn(sync, issue), marker)) return;
  await sync.tracker.comment(issue, `${marker}\n\n${markdownText(text)}`);
  sync.actions.add(`commented on ${issue.identifier}`);
}
