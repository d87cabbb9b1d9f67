import { Refusal, UsageError } from '../base/errors';
import { listPrs, requireBranchName, sendBody } from '../host/gh';
import { commitPaths } from '../host/commit';
import { openTools, type Tools } from '../host/tools';
import { writePrLens } from '../lenses/write';
import { change } from '../session/change';
import type { Session } from '../session/session';
import { approvalBranchOf } from '../specs/approval';
import { writeText } from '../store/write';
import { notifyTracker, withEvent } from '../trackers/sync/notify';
import { loadFile } from '../workspace/loose-files';
import { baseBranchOf, spillPath } from './body';
import { closeOnBranch, requireClosable } from './close';
import { compose, type Composed, type PrRequest } from './compose';
import { pushSpecAlone } from './push-spec';
import {
  changedSincePreview,
  digestOf,
  pushDescribed,
  requireOwnBranch,
  requireOwnPr,
} from './sending';

export const BEFORE_PR = 'The work is ready for review.';

export async function publish(session: Session, input: PrRequest, updating: boolean) {
  if (input.close && input.specOnly)
    throw new UsageError('--close and --spec-only cannot be used together.');
  const first = await compose(session, input);
  const { spec } = first.facts;
  if (input.expect !== undefined && input.expect !== digestOf(first, input.specOnly))
    throw changedSincePreview(spec);
  const base = baseBranchOf(first.facts);
  const branch = input.specOnly ? approvalBranchOf(spec) : first.facts.branch;
  if (!branch || branch === base)
    throw new Refusal(
      'pr-branch',
      `HEAD is ${branch ? `on ${base} itself` : 'detached'}.`,
      'Switch to the branch that has your changes.',
    );
  requireOwnBranch(spec, branch);
  if (input.close) await requireClosable(session, spec, input.review);
  const tools = openTools(session.layout.root, session.env, session.signal);
  const prs = await listPrs(tools, requireBranchName(branch));
  const open = prs.find(({ state }) => state === 'OPEN');
  if (open && !input.specOnly) await requireOwnPr(tools, spec, open);
  if (open && !updating)
    throw new Refusal('pr-open', `${open.url} is already open.`, 'Run "specrill pr update".');
  if (!open && updating)
    throw new Refusal(
      'pr-missing',
      `${branch} has no open pull request.`,
      'Run "specrill pr create".',
    );
  const about = { title: first.title, draft: first.draft, base, branch };
  if (session.dryRun)
    return {
      ...about,
      url: open?.url ?? null,
      message: `Nothing was sent. This would ${input.close ? `close ${spec.id}, ` : ''}push ${branch} and ${open ? `update ${open.url}` : `open a ${first.draft ? 'draft ' : ''}pull request into ${base}`}.`,
    };

  const synced = input.specOnly
    ? undefined
    : await notifyTracker(session, { name: 'makePr', id: spec.id, text: BEFORE_PR });
  if (synced) session.progress?.(synced);
  const sent = input.specOnly
    ? first
    : await withArtifacts(session, tools, input, synced ? await compose(session, input) : first);
  // After the body is made, or the commit would make its receipts look stale.
  if (input.close)
    await closeOnBranch(session, tools, { id: spec.id, branch, review: input.review });
  session.progress?.(`Pushing ${branch}.`);
  // The spec alone is pushed from the disk, where it may have been edited while GitHub was asked.
  if (input.specOnly && digestOf(await compose(session, input), true) !== digestOf(first, true))
    throw changedSincePreview(spec);
  if (input.specOnly) await pushSpecAlone(tools, first.facts, branch, prs);
  else await pushDescribed(tools, first.facts, branch);
  const creating = session.env.FLOW_PR_CREATE_CMD?.match(/\S+/g) ?? ['gh', 'pr', 'create'];
  const command = open
    ? ['gh', 'pr', 'edit', String(open.number)]
    : [
        ...creating,
        '--title',
        sent.title,
        ...(sent.draft ? ['--draft'] : []),
        '--base',
        base,
        '--head',
        branch,
      ];
  const url = await sendBody(tools, command, sent.body);
  const result = {
    ...about,
    url,
    message: `${open ? 'Updated' : 'Opened'} ${url}${input.close ? `\n${spec.id} is closed on ${branch}.` : ''}`,
  };
  return input.specOnly
    ? result
    : withEvent(session, { name: 'makePr', id: spec.id, pr: { url, state: 'open' } }, result);
}

/** Commits the lens and an overlong body, each by itself, so that the body can link to them. */
async function withArtifacts(
  session: Session,
  tools: Tools,
  input: PrRequest,
  first: Composed,
): Promise<Composed> {
  const { spec } = first.facts;
  const { spill } = first;
  const subject = `chore(flow): pr artifact ${spec.id}`;
  if (spill !== undefined)
    await change(session, ({ root }) => ({
      writes: [writeText(spillPath(spec), loadFile(root, spillPath(spec)), spill)],
      result: {},
    }));
  const wantsLens = spec.project.config.artifacts.html.enabled;
  const lens = wantsLens ? (await writePrLens(session, spec.id, input.base)).path : undefined;
  const paths = [spill === undefined ? [] : spillPath(spec), lens ?? []].flat();
  if (!(await commitPaths(tools, paths, subject))) return first;
  const isTracked = lens !== undefined && (await tools.git('ls-files', '--', lens)) !== '';
  return compose(session, input, isTracked ? lens : undefined);
}
