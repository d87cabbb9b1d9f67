import * as z from 'zod';
import { quote } from '../../base/prose';
import { issuePath, Named, type Jira } from './jira-api';
import { isCalled } from './states';
import { isFailure, TrackerFailure, type Issue, type Tracker } from '../tracker';

const Id = z.object({ id: z.string() });
const LinkTypes = z.object({ issueLinkTypes: z.array(Named.extend({ outward: z.string() })) });
const Links = z.object({
  fields: z.object({
    issuelinks: z.array(Id.extend({ type: Id, inwardIssue: Id.optional() })).default([]),
  }),
});

/** The inward issue is the blocker, both in a new link and in the links of the blocked issue. */
export function relations(jira: Jira): Pick<Tracker, 'blockers' | 'block' | 'unblock'> {
  return {
    blockers: async (issue) => (await blockingLinks(jira, issue))?.map(({ blocker }) => blocker),
    async block(issue, blocker) {
      const type = await findLinkType(jira);
      if (!type) throw noLinkType('for blocking');
      await jira.write('POST', '/issueLink', {
        type: { name: type.name },
        inwardIssue: { id: blocker.id },
        outwardIssue: { id: issue.id },
      });
    },
    async unblock(issue, blockerId) {
      for (const { id, blocker } of (await blockingLinks(jira, issue)) ?? [])
        if (blocker === blockerId)
          await jira.write('DELETE', `/issueLink/${encodeURIComponent(id)}`);
    },
  };
}

async function blockingLinks(jira: Jira, issue: Issue) {
  const blocks = await findLinkType(jira);
  if (!blocks) return undefined;
  const { fields } = await jira.read(Links, `${issuePath(issue.id)}?fields=issuelinks`);
  return fields.issuelinks.flatMap(({ id, type, inwardIssue }) =>
    type.id === blocks.id && inwardIssue ? [{ id, blocker: inwardIssue.id }] : [],
  );
}

async function findLinkType(jira: Jira) {
  const reply = await jira.read(LinkTypes, '/issueLinkType').catch((error: unknown) => {
    // Linking is switched off for the whole site.
    if (isFailure(error, 'not-found')) return undefined;
    throw error;
  });
  if (!reply) return undefined;
  const wanted = jira.blocksLinkType;
  if (wanted === undefined)
    return reply.issueLinkTypes.find(({ outward }) => /\bblock(?!ed)/i.test(outward));
  const chosen = reply.issueLinkTypes.find((type) => isCalled(type, wanted));
  if (!chosen) throw noLinkType(quote(wanted));
  return chosen;
}

const noLinkType = (which: string) =>
  new TrackerFailure(
    'unresolved',
    `Jira has no link type ${which}.`,
    'Name one in tracker.perTracker.blocksLinkType.',
  );
