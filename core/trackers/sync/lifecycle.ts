import { sha256 } from '../../base/digest';
import { Refusal } from '../../base/errors';
import { linkOf } from '../../dialects/flow/tracker-link';
import { resolveCommits } from '../../history/refs';
import { readProject, type Session } from '../../session/session';
import { requireSpec } from '../../specs/lookup';
import type { Spec } from '../../specs/project';
import { requireSyncRecord, saveSyncRecord } from '../record';
import { isFailure, type Issue } from '../tracker';
import { overwriteBody } from './body';
import { mirrorQuestions, postComment } from './comments';
import type { TrackerEvent } from './event';
import { exchange, type Direction } from './exchange';
import { ensureIssue } from './issue';
import { pushStatus } from './status';
import {
  describeSyncResult,
  connectToTracker,
  syncSpec,
  type TrackerConnection,
  type Sync,
} from './sync';

type Mode = Direction | 'comment';

/** The work that fired an event waits no longer than this for the tracker. */
const DEADLINE_MS = 20_000;

export const connectWithDeadline = (session: Session): Promise<TrackerConnection> =>
  connectToTracker(session, {
    signal: AbortSignal.any([
      AbortSignal.timeout(DEADLINE_MS),
      ...(session.signal ? [session.signal] : []),
    ]),
    backoffCapS: 2,
  });

export async function syncOnEvent(
  session: Session,
  event: TrackerEvent,
  mode: Mode | undefined,
  specWins: boolean,
): Promise<string | undefined> {
  const { name, pr } = event;
  const isAlwaysOn = pr !== undefined || ['question', 'interview', 'land.merged'].includes(name);
  const mayOverwrite = specWins && !pr && (name === 'work.firstClaim' || name === 'makePr');
  if (!mode && !isAlwaysOn && !mayOverwrite) return undefined;
  const project = await readProject(session);
  const spec = project.task(event.id)?.spec ?? requireSpec(project, event.id);
  const overwrites = mayOverwrite && (name === 'makePr' || isFirstClaim(spec));
  if (!mode && !isAlwaysOn && !overwrites) return undefined;
  // Once a pull request is out, a new link would be an uncommitted change behind it.
  const isLate = pr !== undefined || name === 'resolvePr' || name === 'land.merged';
  if (!linkOf(spec).identifier && (!mode || isLate)) return undefined;
  const connection = await connectWithDeadline(session).catch((error: unknown) => {
    if (error instanceof Refusal)
      saveSyncRecord(session.layout, spec.id, {
        ...requireSyncRecord(session.layout, spec.id),
        failure: error.message,
      });
    throw error;
  });
  const result = await syncSpec(connection, spec.id, undefined, async (sync) => {
    const issue = await ensureIssue(sync);
    if (!issue) return;
    const current = overwrites ? await tryOverwrite(sync, issue) : issue;
    if (mode || isAlwaysOn) await carryOut(sync, current, event, mode);
  });
  const { actions, warnings, conflicts, failure } = result;
  return failure || actions.length + warnings.length + conflicts.length > 0
    ? describeSyncResult(result)
    : undefined;
}

/** The event comes with every claim. */
function isFirstClaim({ tasks }: Spec): boolean {
  const begun = tasks.filter(({ progress }) => progress.status !== 'todo');
  return begun.length <= 1 && begun.every(({ progress }) => progress.status === 'in_progress');
}

/** The status still moves if the text cannot be written. */
const tryOverwrite = (sync: Sync, issue: Issue): Promise<Issue> =>
  overwriteBody(sync, issue).catch((error: unknown) => {
    if (!(error instanceof Refusal) || isFailure(error, 'unreachable', 'rate-limited')) throw error;
    sync.warnings.add(`The text of ${issue.identifier} was not replaced. ${error.message}`);
    return issue;
  });

async function carryOut(
  sync: Sync,
  issue: Issue,
  event: TrackerEvent,
  mode: Mode | undefined,
): Promise<void> {
  const { name, pr, text } = event;
  if (pr?.url && (await sync.tracker.linkPr(issue, pr.url)))
    sync.actions.add('linked the pull request');
  if (mode === 'comment' && pr?.state !== 'open') {
    const [head = ''] = sync.session.git ? await resolveCommits(sync.session.git, ['HEAD']) : [];
    const evidence = event.evidence ?? sha256(`${head} ${text}`).slice(0, 16);
    await postComment(sync, issue, { name, text, evidence });
  }
  if (pr || name === 'land.merged' || (name === 'work.firstClaim' && mode !== 'comment'))
    await pushStatus(sync, issue, pr?.state);
  else if (mode && mode !== 'comment') await exchange(sync, issue, mode);
  if ((name === 'question' || name === 'interview') && mode !== 'push' && mode !== 'reconcile')
    await mirrorQuestions(sync, issue);
}
