import { excerpt } from '../../base/prose';
import { markdownText } from '../../formats/markdown-text';
import { slugOf } from '../../specs/slug';
import { planNewSpec, trackerHandle } from '../../dialects/flow/spec-plans';
import { SPEC_NUMBER_LOCK } from '../../store/flowctl-locks';
import { linkFields } from '../../dialects/flow/tracker-link';
import { markdownOf } from '../text/issue-text';
import type { Issue } from '../tracker';
import { withRetries } from '../transport';
import { change } from '../../session/change';
import { readProject } from '../../session/session';
import { findLinked } from './issue';
import type { TrackerConnection } from './sync';

// Specs that take their id from an issue, such as wor-17-slug.

/** The spec of an issue. A new one has only its title, and its first pull brings the text. */
export async function importIssue(
  connection: TrackerConnection,
  typed: string,
): Promise<{ id: string; created: boolean }> {
  const issue = await connection.tracker.get(identifierOf(connection, typed));
  const known = findLinked(await readProject(connection.session), issue);
  if (known) return { id: known.id, created: false };
  const title = excerpt(issue.title, 200) || issue.identifier;
  const body = markdownOf(issue.body, '', await connection.tracker.loadMarkup?.());
  return change(connection.session, async (project, now) => {
    const handle = trackerHandle(project, issue.identifier);
    const plan = /^# /.test(body) ? '' : `# ${markdownText(title)}\n`;
    const { id, writes } = await planNewSpec(
      project,
      handle,
      { title, plan, tracker: linkFields(issue) },
      now,
    );
    return { writes, locks: [SPEC_NUMBER_LOCK], result: { id, created: true } };
  });
}

/** The issue that a new spec will be named after. Its title stands for the spec, which has no id yet. */
export async function reserveIssue(
  { tracker, retry }: TrackerConnection,
  title: string,
): Promise<Issue> {
  const draft = { spec: await slugOf(title), title: excerpt(title, 240), body: '' };
  return withRetries(retry, async () => {
    const issue = (await tracker.find(draft)) ?? (await tracker.create(draft));
    if (tracker.readyBy === 'label' && issue.body === '')
      await tracker.setSlot(issue, 'backlog', false);
    return issue;
  });
}

/** `gh-12` is `#12`, and `wor-17` is `WOR-17`. */
export const identifierOf = ({ tracker }: TrackerConnection, typed: string): string =>
  tracker.readyBy === 'label' ? typed.trim().replace(/^g[hl]-/i, '#') : typed.trim().toUpperCase();
