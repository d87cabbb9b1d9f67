import { Refusal } from '../../base/errors';
import { excerpt } from '../../base/prose';
import type { Project, Spec } from '../../specs/project';
import { splitBody } from './deps-block';
import {
  baseFields,
  linkFields,
  linkOf,
  NO_LINK,
  requireLink,
  textOf,
  updateLink,
} from '../../dialects/flow/tracker-link';
import { isFailure, TrackerFailure, type Issue } from '../tracker';
import { issueTextOf } from '../text/issue-text';
import { specOf, writeLinked, type Sync } from './sync';

const MAX_TITLE = 240;

/** The spec's issue as it is now. Nothing if it has none. */
export async function findIssue(sync: Sync): Promise<Issue | undefined> {
  const { id, identifier, url } = requireLink(await specOf(sync));
  if (!identifier) return undefined;
  const relink = `Run "specrill tracker link ${sync.spec}" to create a new issue, or add an existing issue's id to that command.`;
  const issue = await sync.tracker.get(identifier).catch((error: unknown) => {
    if (!isFailure(error, 'not-found')) throw error;
    throw new TrackerFailure(
      'not-found',
      `${identifier} was deleted, or the token has no access to it.`,
      relink,
    );
  });
  if (id && id !== issue.id)
    throw new Refusal(
      'tracker-stale-id',
      `${identifier} now refers to a different issue from the one that was linked.`,
      relink,
    );
  if (!id || identifier !== issue.identifier || !url)
    await writeLinked(sync, (spec, now) => updateLink(spec, now, linkFields(issue)));
  return issue;
}

/** Nothing in a dry run that would create it. */
export const ensureIssue = async (sync: Sync): Promise<Issue | undefined> =>
  (await findIssue(sync)) ?? createIssue(sync);

/** An earlier try may have made it and lost the reply, so it is always looked for first. */
export async function createIssue(sync: Sync): Promise<Issue | undefined> {
  const spec = await specOf(sync);
  const flow = textOf(spec);
  const draft = {
    spec: spec.id,
    title: excerpt(spec.title, MAX_TITLE),
    body: requireWithinLimit(sync, issueTextOf(flow, await sync.tracker.loadMarkup?.())),
  };
  const found = await sync.tracker.find(draft);
  if (found) return linkIssue(sync, found);
  if (sync.session.dryRun) return void sync.actions.add('created an issue');
  const issue = await sync.tracker.create(draft);
  await writeLinked(sync, (fresh, now) =>
    updateLink(fresh, now, {
      ...NO_LINK,
      ...linkFields(issue),
      ...baseFields(flow, splitBody(issue.body)?.text ?? issue.body, now),
    }),
  );
  sync.conflicts = [];
  sync.actions.add(`created ${issue.identifier}`);
  // On GitHub and GitLab an issue with no status label counts as in progress.
  if (sync.tracker.readyBy !== 'label') return issue;
  await sync.tracker.setSlot(issue, spec.tasks.length > 0 ? 'todo' : 'backlog', false);
  return sync.tracker.get(issue.identifier);
}

/** With no base, so that the first merge keeps the text of both. */
export async function linkIssue(sync: Sync, issue: Issue): Promise<Issue> {
  const spec = await specOf(sync);
  if (linkOf(spec).id === issue.id) return issue;
  await writeLinked(sync, (fresh, now) => {
    const other = findLinked(fresh.project, issue);
    if (other && other !== fresh)
      throw new Refusal(
        'tracker-linked',
        `${issue.identifier} is already linked to ${other.id}.`,
        'Link a different issue.',
      );
    return updateLink(fresh, now, { ...NO_LINK, ...linkFields(issue) });
  });
  sync.conflicts = [];
  sync.actions.add(`linked ${issue.identifier}`);
  return issue;
}

export const findLinked = ({ specs }: Project, issue: Issue): Spec | undefined =>
  specs.find((spec) => {
    const { id, identifier } = linkOf(spec);
    return id ? id === issue.id : identifier?.toLowerCase() === issue.identifier.toLowerCase();
  });

export function requireWithinLimit({ tracker: { maxBody } }: Sync, body: string): string {
  if (body.length <= maxBody) return body;
  throw new Refusal(
    'tracker-too-long',
    `The spec has ${body.length} characters, but the tracker's limit is ${maxBody}.`,
    'Shorten or split it.',
  );
}
