import { Refusal } from '../../base/errors';
import { linkOf } from '../../dialects/flow/tracker-link';
import { readProject } from '../../session/session';
import { waitingIn } from '../../specs/questions/waiting';
import { pullComments, commentsOn } from '../../trackers/sync/comments';
import { findIssue, findLinked } from '../../trackers/sync/issue';
import { latestOn, renderQuestion } from '../../trackers/sync/comment-markers';
import { pullReady } from '../../trackers/sync/status';
import {
  describeSyncResult,
  connectToTracker,
  syncSpec,
  type TrackerConnection,
} from '../../trackers/sync/sync';
import { withRetries } from '../../trackers/transport';
import type { TickOutcome, Tick } from '../shared/runner';
import { triageQuestionId, NEEDS_SPEC } from './backlog';

// What backlog mode takes from the tracker. Without it, the tick goes on with the specs alone.

async function unlessRefused<T>(
  tick: Tick,
  work: (connection: TrackerConnection) => Promise<T>,
): Promise<T | undefined> {
  try {
    return await work(await connectToTracker(tick.session));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    tick.say(`Tracker: not synced. ${error.message}`);
    return undefined;
  }
}

/** The ready flags, and the answers that parked specs wait for. */
export const refreshBacklog = (tick: Tick): Promise<unknown> =>
  unlessRefused(tick, async (connection) => {
    const project = await readProject(tick.session);
    const readyIssues = (await connection.readyIssues()) ?? [];
    const promoted = new Set(readyIssues.map((issue) => findLinked(project, issue)));
    for (const spec of project.specs) {
      const isParked = waitingIn(spec).length > 0;
      const mayChange = connection.settings.readyState && promoted.has(spec) !== spec.ready;
      if (spec.done || !linkOf(spec).identifier || !(isParked || mayChange)) continue;
      const result = await syncSpec(connection, spec.id, undefined, async (sync) => {
        const issue = await findIssue(sync);
        if (issue && isParked) await pullComments(sync, issue);
        if (issue) await pullReady(sync, issue);
      });
      if (result.failure || result.actions.length + result.warnings.length > 0)
        tick.say(`Tracker: ${describeSyncResult(result)}`);
    }
  });

/** Asks on the first promoted issue that has no spec and has not been asked. `skipped` gets the others. */
export const askTrackerOnly = (tick: Tick, skipped: string[]): Promise<TickOutcome | undefined> =>
  unlessRefused(tick, async (connection) => {
    const project = await readProject(tick.session);
    for (const issue of (await connection.readyIssues()) ?? []) {
      // The label is all that shows of a spec whose link is still on its own branch.
      if (findLinked(project, issue) || issue.labels.some((label) => label.startsWith('flow:')))
        continue;
      const [spec, id] = [issue.identifier, triageQuestionId(issue.id, NEEDS_SPEC)];
      const latest = latestOn(await commentsOn(connection, issue), id);
      if (latest) {
        const next = `its question is answered: run "specrill tracker pull ${spec}"`;
        skipped.push(`${spec}: ${latest.kind === 'answer' ? next : 'it has an open question'}`);
        continue;
      }
      if (tick.session.dryRun)
        return {
          verdict: 'TRIAGED',
          fields: { spec, stage: 'triage', reason: 'needs-spec: it has no spec' },
        };
      await withRetries(connection.retry, async () => {
        if (!latestOn(await commentsOn(connection, issue), id))
          await connection.tracker.comment(issue, renderQuestion(id, NEEDS_SPEC.text));
      });
      return {
        verdict: 'ASKED',
        fields: { spec, stage: 'ask', reason: '1 question: needs-spec' },
        again: 0,
      };
    }
    return undefined;
  });
