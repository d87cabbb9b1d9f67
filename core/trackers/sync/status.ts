import { quote } from '../../base/prose';
import { writeReady } from '../../dialects/flow/spec-fields';
import { MAX_STRIKES, strikesOf } from '../../loop-state/strikes';
import type { Spec, Task } from '../../specs/project';
import { needsReview, passesCompletionReview } from '../../specs/review-policy';
import { folded, hasLabel, STATUS_LABELS } from '../adapters/status-labels';
import type { Issue, Slot } from '../tracker';
import { findPrEvidence } from './pr-evidence';
import { flowSlotOf, statusStep, type PrEvidence, type StatusFacts } from './status-step';
import { setConflicts, sourcesOf, specOf, tiebreakOf, writeLinked, type Sync } from './sync';

/** `known` is what the caller has just seen of the pull request. */
export async function pushStatus(sync: Sync, issue: Issue, known?: PrEvidence): Promise<void> {
  const spec = await specOf(sync);
  // Neither work nor done, so it says nothing about where the issue belongs.
  if (!spec.isOpen && !spec.done) return;
  const isBegun = spec.tasks.some(
    (task) => task.progress.status !== 'todo' && !task.progress.written,
  );
  const evidence =
    known ??
    (isBegun || spec.done || issue.slot === 'done'
      ? await findPrEvidence(sourcesOf(sync.session).tools, spec)
      : 'none');
  const shipped = spec.completionReview?.status === 'ship';
  const facts = {
    evidence,
    specDone: spec.done,
    retired: spec.retired !== undefined,
    reviewed: passesCompletionReview(spec) || !needsReview({ spec, env: sync.session.env }),
    tasks: tasksOf(spec, isBegun),
    wasUnfinished: sync.isUnfinished,
  };
  const step = statusStep(
    facts,
    issue.slot,
    // A workflow with no review state is still in progress when the merge comes.
    { chosen: sync.keep, tiebreak: known === 'merged' ? 'flow' : tiebreakOf(sync.settings) },
  );
  if (step.do === 'write') {
    await sync.tracker.setSlot(issue, step.slot, shipped);
    // A workflow may lack the state, and then the issue stays where it is.
    const slot = sync.session.dryRun ? step.slot : (await sync.tracker.get(issue.identifier)).slot;
    sync.isUnfinished = isUnderWay(slot);
    if (slot && slot !== issue.slot)
      sync.actions.add(`moved ${issue.identifier} to ${slot.replace('_', ' ')}`);
  } else if (step.do === 'nothing') {
    sync.isUnfinished = isUnderWay(issue.slot) && !spec.retired;
    if (step.note) sync.warnings.add(step.note);
    // An issue that a merge closed still has the label from its review.
    if (isClosedUnlabelled(sync, issue) && !spec.retired && flowSlotOf(facts) === 'done') {
      await sync.tracker.setSlot(issue, 'done', shipped);
      sync.actions.add(`labelled ${issue.identifier} as ${shipped ? 'verified' : 'done'}`);
    }
  }
  const found =
    step.do === 'ask'
      ? [{ key: `status ${step.why}`, text: `The status differs: ${step.why}.` }]
      : [];
  if (step.do !== 'ask')
    for (const key of sync.accepted) if (key.startsWith('status ')) sync.accepted.delete(key);
  if (sync.keep === 'tracker') for (const { key } of found) sync.accepted.add(key);
  setConflicts(sync, 'status', found);
}

function tasksOf({ tasks }: Spec, isBegun: boolean): StatusFacts['tasks'] {
  if (!isBegun) return tasks.length > 0 ? 'todo' : 'none';
  const isSettled = ({ progress: { status } }: Task) => status === 'done' || status === 'retired';
  return tasks.every(isSettled) ? 'finished' : 'begun';
}

const isUnderWay = (slot: Slot | undefined) => slot === 'in_progress' || slot === 'in_review';

const isClosedUnlabelled = ({ tracker }: Sync, { slot, labels }: Issue) =>
  tracker.readyBy === 'label' &&
  slot === 'done' &&
  !labels.some((label) => STATUS_LABELS.get(folded(label)) === 'done');

/** One way only: the flag is never pushed. */
export async function pullReady(sync: Sync, issue: Issue): Promise<void> {
  const { readyState } = sync.settings;
  const spec = await specOf(sync);
  if (!readyState || spec.done) return;
  const isByLabel = sync.tracker.readyBy === 'label';
  const ready = hasLabel(isByLabel ? issue.labels : [issue.state], readyState);
  if (!ready && !(await sync.readyIssues()))
    return void sync.warnings.add(
      `The tracker has no ${sync.tracker.readyBy} ${quote(readyState)}, so the ready flag stays as it is.`,
    );
  if (ready === spec.ready) return;
  // The work itself moves an issue out of a ready state, which must not stop that work.
  if (!ready && !isByLabel && isUnderWay(issue.slot)) return;
  if (ready && (strikesOf(sync.session.layout).read().get(spec.id)?.count ?? 0) >= MAX_STRIKES)
    return;
  await writeLinked(sync, (fresh, now) => writeReady(fresh, ready, now));
  sync.actions.add(ready ? 'marked it ready' : 'marked it not ready');
}
