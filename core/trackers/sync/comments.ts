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
  parseRemark,
  renderAnswer,
  renderQuestion,
  syncMarker,
  type Remark,
} from './remarks';
import { changeLinked, specOf, type Line, type Sync } from './sync';
import { addToSyncLog, bare, renderEntry } from './sync-log';

export const remarksOn = async ({ tracker }: Line, issue: Issue): Promise<Remark[]> =>
  (await tracker.comments(issue)).map(parseRemark);

/** An answer goes under its question, and any other comment into the Sync Log. */
export async function pullComments(sync: Sync, issue: Issue): Promise<void> {
  const remarks = byPeople(await remarksOn(sync, issue));
  const entries: string[] = [];
  for (const remark of remarks)
    if (remark.kind !== 'answer' || !(await fileAnswer(sync, remark)))
      entries.push(renderEntry(remark.createdAt, remark.author, sync.bridge.type, remark.text));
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
async function fileAnswer(sync: Sync, { id, text }: Remark & { id: string }): Promise<boolean> {
  const spec = await specOf(sync);
  const question = spec.questions.find(({ anchor }) => anchor.id === id);
  if (!question) return false;
  if (bare(question.answer).includes(bare(text))) return true;
  if (
    !waitingIn(spec).some((item) => item.id === id) ||
    bare(textOf(spec)).includes(bare(`: ${text}`))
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
  sync.actions.add(`took the answer to ${id}`);
  return true;
}

/** Posts each open question, and the answer to each that was posted. */
export async function mirrorQuestions(sync: Sync, issue: Issue): Promise<void> {
  const spec = await specOf(sync);
  if (spec.done || spec.questions.length === 0) return;
  const remarks = await remarksOn(sync, issue);
  for (const { anchor, status, text, answer } of spec.questions) {
    const { id } = anchor;
    if (id === undefined || spec.questions.filter((each) => each.anchor.id === id).length > 1)
      continue;
    const latest = latestOn(remarks, id);
    const isReopened = latest?.kind === 'answer' && bare(textOf(spec)).includes(bare(latest.text));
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
  if (isPosted(await remarksOn(sync, issue), marker)) return;
  await sync.tracker.comment(issue, `${marker}\n\n${markdownText(text)}`);
  sync.actions.add(`commented on ${issue.identifier}`);
}
