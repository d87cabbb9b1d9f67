import { Refusal, UsageError } from '../../base/errors';
import { quote } from '../../base/prose';
import { writeReady } from '../../dialects/flow/spec-fields';
import { listPrs, requireBranchName } from '../../host/gh';
import { MAX_STRIKES, strikesOf } from '../../loop-state/strikes';
import type { Spec } from '../../specs/project';
import { needsReview, passesCompletionReview } from '../../specs/review-policy';
import { hasLabel } from '../adapters/status-labels';
import type { Issue } from '../tracker';
import { evidenceOf, statusStep, type PrEvidence } from './status-step';
import { setConflicts, sourcesOf, specOf, tiebreakOf, writeLinked, type Sync } from './sync';

/** `known` is what the caller has just seen of the pull request. */
export async function pushStatus(sync: Sync, issue: Issue, known?: PrEvidence): Promise<void> {
  const spec = await specOf(sync);
  // Neither work nor done, so it says nothing about where the issue belongs.
  if (!spec.isOpen && !spec.done) return;
  const isBegun = spec.tasks.some(
    (task) => task.progress.status !== 'todo' && !task.progress.written,
  );
  const evidence = known ?? (isBegun || spec.done ? await probe(sync, spec) : 'none');
  const shipped = spec.completionReview?.status === 'ship';
  const step = statusStep(
    {
      evidence,
      specDone: spec.done,
      retired: spec.retired !== undefined,
      reviewed: passesCompletionReview(spec) || !needsReview({ spec, env: sync.session.env }),
      tasks: isBegun ? 'begun' : spec.tasks.length > 0 ? 'todo' : 'none',
    },
    issue.slot,
    // A workflow with no review state is still in progress when the merge comes.
    { chosen: sync.keep, tiebreak: known === 'merged' ? 'flow' : tiebreakOf(sync.settings) },
  );
  if (step.do === 'write') {
    await sync.tracker.setSlot(issue, step.slot, shipped);
    // A workflow may lack the state, and then the issue stays where it is.
    const slot = sync.session.dryRun ? step.slot : (await sync.tracker.get(issue.identifier)).slot;
    if (slot && slot !== issue.slot)
      sync.actions.add(`moved ${issue.identifier} to ${slot.replace('_', ' ')}`);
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

async function probe({ session }: Sync, spec: Spec): Promise<PrEvidence> {
  try {
    const prs = await listPrs(sourcesOf(session).tools, requireBranchName(spec.branch));
    return evidenceOf(prs.map(({ state }) => state));
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof UsageError)) throw error;
    // Reported as a status conflict if the answer matters.

    return 'unknown';
  }
}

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
  if (!ready && !isByLabel && (issue.slot === 'in_progress' || issue.slot === 'in_review')) return;
  if (ready && (strikesOf(sync.session.layout).read().get(spec.id)?.count ?? 0) >= MAX_STRIKES)
    return;
  await writeLinked(sync, (fresh, now) => writeReady(fresh, ready, now));
  sync.actions.add(ready ? 'marked it ready' : 'marked it not ready');
}
