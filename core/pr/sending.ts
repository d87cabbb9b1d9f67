import * as z from 'zod';
import { sha256 } from '../base/digest';
import { Refusal } from '../base/errors';
import type { ListedPr } from '../host/gh';
import type { Tools } from '../host/tools';
import { approvalBranchOf } from '../specs/approval';
import { handleOf } from '../specs/ids';
import type { Spec } from '../specs/project';
import { specInBreadcrumb } from './breadcrumb';
import type { Composed } from './compose';
import type { PrFacts } from './facts';

// What keeps a send to the commits that were described, and to the spec's own pull request.

/** Differs once anything that would be pushed or sent does. */
export function digestOf({ facts, title, body, draft }: Composed, specOnly = false): string {
  const { spec, head, branch, base } = facts;
  const pushed = specOnly ? [spec.body?.text, spec.sidecar?.text] : [head, branch];
  return sha256(JSON.stringify([pushed, base, title, body, draft])).slice(0, 16);
}

export const changedSincePreview = ({ id }: Spec): Refusal =>
  new Refusal(
    'pr-changed',
    `The commits or the description of ${id} have changed, so nothing was sent.`,
    'Preview the pull request again.',
  );

/** Several specs may share a branch, if each of them names it. */
export function requireOwnBranch(spec: Spec, branch: string): void {
  const owns = (each: Spec) => each.branch === branch || approvalBranchOf(each) === branch;
  const owner = owns(spec) ? undefined : spec.project.specs.find(owns);
  if (owner)
    throw new Refusal(
      'pr-other-spec',
      `${branch} is the branch of ${owner.id}, not of ${spec.id}.`,
      `Switch to the branch of ${spec.id}, or set its branch to this one with "specrill spec set-branch".`,
    );
}

export async function requireOwnPr(tools: Tools, spec: Spec, pr: ListedPr): Promise<void> {
  const schema = z.object({ body: z.string() });
  const { body } = await tools.ghJson(schema, 'pr', 'view', String(pr.number), '--json', 'body');
  const named = specInBreadcrumb(body);
  if (named === undefined || named === spec.id || spec.formerIds.includes(named)) return;
  // flowctl keeps no former id when it retitles a spec, so one that is gone may be this one.
  if (!spec.project.spec(named) && spec.project.specsWithHandle(handleOf(named)).includes(spec))
    return;
  throw new Refusal(
    'pr-other-spec',
    `${pr.url} is the pull request of ${named}, not of ${spec.id}.`,
    `Put the work of ${spec.id} on a branch of its own.`,
  );
}

/** Pushes the commit that was described, with our own records on top of it, and nothing made since. */
export async function pushDescribed(tools: Tools, { spec, head }: PrFacts, branch: string) {
  const tip = await tools.git('rev-parse', '--verify', `refs/heads/${branch}`);
  const own = ['pr artifact', 'close'].map((what) => `> chore(flow): ${what} ${spec.id}`);
  const between =
    tip === head
      ? ''
      : await tools.git('log', '--no-show-signature', '--format=%m %s', `${head}...${tip}`, '--');
  if (between.split('\n').some((line) => line !== '' && !own.includes(line)))
    throw changedSincePreview(spec);
  await tools.git('push', '--quiet', 'origin', `${tip}:refs/heads/${branch}`);
  // `--set-upstream` does nothing when a commit is pushed by its hash.
  await tools.git('config', `branch.${branch}.remote`, 'origin');
  await tools.git('config', `branch.${branch}.merge`, `refs/heads/${branch}`);
}
