import { applyEdits, matchLineEndings } from '../../base/edits';
import { Refusal } from '../../base/errors';
import { quote } from '../../base/prose';
import type { Spec } from '../../specs/project';
import { writeText } from '../../store/write';
import { joinBody, splitBody, type SplitBody } from './deps-block';
import {
  baseFields,
  baseOf,
  requireLink,
  textOf,
  updateLink,
} from '../../dialects/flow/tracker-link';
import {
  mergeBodies,
  requireMergeable,
  trackerVersion,
  type Bodies,
  type SectionConflict,
} from './merge';
import { addToSyncLog, renderEntry } from './sync-log';
import { inSpecForm, issueTextOf, showsSpec } from '../text/issue-text';
import { TrackerFailure, type Issue } from '../tracker';
import { projectionOf, saysTheSame } from './units';
import { SPECS } from '../../workspace/layout';
import { SourceFile } from '../../workspace/source-file';
import { requireWithinLimit } from './issue';
import { changeLinked, setConflicts, specOf, tiebreakOf, writeLinked, type Sync } from './sync';

/** Folds the tracker's edits into the spec. Returns the four texts as they then are, or nothing on a conflict. */
export async function pullBody(sync: Sync, issue: Issue): Promise<Bodies | undefined> {
  const tracker = requireSplit(issue).text;
  const markup = await sync.tracker.loadMarkup?.();
  const keep = sync.keep ?? tiebreakOf(sync.settings);
  const { before, after, clashes } = await changeLinked<{
    before: Bodies;
    after?: Bodies;
    clashes: readonly SectionConflict[];
  }>(sync, (spec, now) => {
    const before = bodiesOf(spec, tracker);
    if (tracker === before.baseTracker)
      return { writes: [], result: { before, after: before, clashes: [] } };
    requireMergeable(before);
    const read = showsSpec(tracker, before.flow, markup) ? undefined : inSpecForm(before, markup);
    const { text, clashes } = read ? mergeBodies(read, keep) : { text: before.flow, clashes: [] };
    if (read && clashes.some(({ kept }) => !kept))
      return { writes: [], result: { before: read, clashes } };
    const flow = withDropped(sync, text, clashes, now);
    // The spec as it would be with the tracker's edits alone. Whatever differs from that is still to push.
    const baseFlow = read ? trackerVersion({ ...read, flow: before.baseFlow }) : flow;
    return {
      writes: [
        writeText(`${SPECS}/${spec.id}.md`, spec.body, flow),
        updateLink(spec, now, baseFields(baseFlow, tracker, now), text !== before.flow),
      ],
      result: { before, after: { flow, tracker, baseFlow, baseTracker: tracker }, clashes },
    };
  });
  const open = clashes.filter(({ kept }) => !kept);
  setConflicts(
    sync,
    'body',
    open.map(({ section, why }) => ({
      key: `${section} ${why}`,
      text: `The section ${quote(section)} ${why}.`,
    })),
  );
  if (!after) sync.side = trackerVersion(before);
  else if (after.flow !== before.flow) sync.actions.add(`pulled the text of ${issue.identifier}`);
  return after;
}

/** What lost a conflict is set aside in the Sync Log. */
function withDropped(
  { settings }: Sync,
  text: string,
  clashes: readonly SectionConflict[],
  now: string,
): string {
  const entries = clashes
    .filter(({ dropped }) => dropped !== '')
    .map(({ section, kept, dropped }) =>
      renderEntry(
        now,
        'Specrill',
        settings.type,
        `Set aside from ${section} in the ${kept === 'flow' ? 'issue' : 'spec'}: ${dropped}`,
      ),
    );
  const edits = addToSyncLog(SourceFile.of('spec.md', text), entries);
  return applyEdits(
    text,
    edits.map((edit) => ({ ...edit, text: matchLineEndings(text, edit.text) })),
  );
}

/** Never over an edit that the spec lacks. `blockers` replaces the list at its end. */
export async function pushBody(
  sync: Sync,
  issue: Issue,
  blockers: string,
  pulled?: Bodies,
): Promise<void> {
  const theirs = requireSplit(issue);
  // A dry run has not written what it pulled.
  const { flow, baseFlow, baseTracker } =
    (sync.session.dryRun && pulled) || bodiesOf(await specOf(sync), theirs.text);
  const markup = await sync.tracker.loadMarkup?.();
  if (theirs.text !== baseTracker && !showsSpec(theirs.text, flow, markup))
    throw new Refusal(
      'tracker-ahead',
      `${issue.identifier} has edits that are not in the spec yet.`,
      `Run "specrill tracker sync ${sync.spec}".`,
    );
  const isAhead = projectionOf(flow) !== projectionOf(baseFlow);
  const text = isAhead ? issueTextOf(flow, markup, theirs.text) : theirs.text;
  const sendsText = markup ? text !== theirs.text : !saysTheSame(text, theirs.text);
  const block = markup?.write(blockers) ?? blockers;
  let stored = theirs.text;
  if (sendsText || !saysTheSame(block, theirs.block)) {
    const body = requireWithinLimit(
      sync,
      joinBody({ text: sendsText ? text : theirs.text, block }),
    );
    // No tracker has a conditional write. Looking once more keeps the gap to one round trip.
    if ((await sync.tracker.get(issue.identifier)).body !== issue.body)
      throw new TrackerFailure(
        'rejected',
        `${issue.identifier} was edited during the sync.`,
        'Run it again.',
        {
          waitMs: 0,
        },
      );
    stored = requireSplit({ ...issue, body: await sync.tracker.setBody(issue, body) }).text;
    sync.actions.add(`pushed the ${sendsText ? 'text' : 'blockers'} to ${issue.identifier}`);
  }
  if (isAhead || stored !== baseTracker)
    await writeLinked(sync, (spec, now) => updateLink(spec, now, baseFields(flow, stored, now)));
  setConflicts(sync, 'body', []);
}

/** For `tracker.specWins`: the one write that does not ask whether the issue was edited. */
export async function overwriteBody(sync: Sync, issue: Issue): Promise<Issue> {
  const theirs = requireSplit(issue);
  const { flow, baseFlow, baseTracker } = bodiesOf(await specOf(sync), theirs.text);
  const markup = await sync.tracker.loadMarkup?.();
  let { body } = issue;
  if (!showsSpec(theirs.text, flow, markup)) {
    const text = issueTextOf(flow, markup, theirs.text);
    body = await sync.tracker.setBody(
      issue,
      requireWithinLimit(sync, joinBody({ ...theirs, text })),
    );
    const how = theirs.text === baseTracker ? 'to' : 'over the edits in';
    sync.actions.add(`pushed the text ${how} ${issue.identifier}`);
  }
  const stored = requireSplit({ ...issue, body }).text;
  if (projectionOf(flow) !== projectionOf(baseFlow) || stored !== baseTracker)
    await writeLinked(sync, (spec, now) => updateLink(spec, now, baseFields(flow, stored, now)));
  setConflicts(sync, 'body', []);
  return { ...issue, body };
}

const bodiesOf = (spec: Spec, tracker: string): Bodies => ({
  ...baseOf(requireLink(spec)),
  flow: textOf(spec),
  tracker,
});

export function requireSplit({ body, identifier }: Issue): SplitBody {
  const split = splitBody(body);
  if (split) return split;
  throw new Refusal(
    'tracker-markers',
    `The flow:deps markers in ${identifier} are repeated or unbalanced.`,
    'Edit the issue so that it has one pair of markers, or none.',
  );
}
