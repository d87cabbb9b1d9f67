import * as z from 'zod';
import { Refusal } from '../base/errors';
import { requireApprovalMode } from '../config/approval-mode';
import { loadConfig } from '../config/flow-config';
import { writeApproval } from '../dialects/flow/spec-fields';
import { listPrs } from '../host/gh';
import { openTools, ToolFailure, type Tools } from '../host/tools';
import { approvalBranchOf, isAfterWithdrawal, type Approval } from '../specs/approval';
import { requireSpec } from '../specs/lookup';
import type { Project, Spec } from '../specs/project';
import { reviewLock } from '../store/flowctl-locks';
import { change } from './change';
import { requireTrust } from './guards';
import { readProject, type Session } from './session';

/**
 * Refuses a spec that needs an approval by pull request and has none. One that GitHub shows is
 * recorded, and makes the spec ready. Returns it if it is new.
 */
export async function requireApproved(
  session: Session,
  find: (project: Project) => Spec,
): Promise<Approval | undefined> {
  if (requireApprovalMode(loadConfig(session.layout)) === 'local') return undefined;
  const seen = find(await readProject(session));
  const approval = await askApproval(session, seen);
  if (!approval) return undefined;
  await change(session, (project, now) => {
    const spec = requireSpec(project, seen.id);
    if (!isAfterWithdrawal(spec, approval.mergedAt)) throw notApproved(spec, WITHDRAWN);
    return {
      writes: [writeApproval(spec, approval, now)],
      locks: [reviewLock(spec.id)],
      result: {},
    };
  });
  return approval;
}

/** The same, but it records nothing. */
export async function askApproval(session: Session, spec: Spec): Promise<Approval | undefined> {
  if (requireApprovalMode(spec.project.snapshot) === 'local' || spec.approved) return undefined;
  requireTrust(session);
  try {
    return await loadApproval(openTools(session.layout.root, session.env, session.signal), spec);
  } catch (error) {
    if (!(error instanceof ToolFailure)) throw error;
    throw new Refusal(
      'approval-unknown',
      `The approval of ${spec.id} cannot be checked: ${error.message.replace(/\.?$/, '.')}`,
      'Try again once gh can reach GitHub.',
    );
  }
}

const WITHDRAWN = 'its approval was withdrawn, and no pull request has been merged since';

const notApproved = (spec: Spec, why: string, next?: string) =>
  new Refusal(
    'spec-unapproved',
    `${spec.id} is not approved: ${why}.`,
    next ?? `Run "specrill pr create ${spec.id} --spec-only", and have that approved and merged.`,
  );

async function loadApproval(tools: Tools, spec: Spec): Promise<Approval> {
  const branch = approvalBranchOf(spec);
  const prs = (await listPrs(tools, branch)).filter((pr) => !pr.isCrossRepository);
  const merged = prs
    .flatMap(({ number, url, mergedAt }) => (mergedAt ? [{ number, url, mergedAt }] : []))
    .toSorted((a, b) => b.mergedAt.localeCompare(a.mergedAt));
  const counting = merged.filter(({ mergedAt }) => isAfterWithdrawal(spec, mergedAt));
  for (const { number, mergedAt } of counting) {
    const { mergedBy, reviews } = await tools.ghJson(
      viewSchema,
      ...['pr', 'view', `${number}`, '--json', 'mergedBy,reviews'],
    );
    const approvers = approversOf(reviews, mergedAt);
    if (approvers.length > 0) return { number, approvers, mergedBy, mergedAt };
  }
  const open = prs.find(({ state }) => state === 'OPEN');
  if (open) throw notApproved(spec, `${open.url} is not merged`, 'Have it approved and merged.');
  if (counting[0])
    throw notApproved(spec, `${counting[0].url} was merged without an approving review`);
  throw notApproved(
    spec,
    merged.length > 0 ? WITHDRAWN : `no pull request from ${branch} has been merged`,
  );
}

// A deleted account is null.
const user = z
  .object({ login: z.string().nullish() })
  .nullish()
  .transform((found) => found?.login ?? '');
const viewSchema = z.object({
  mergedBy: user,
  reviews: z.array(
    z.object({ author: user, state: z.string(), submittedAt: z.string().nullish() }),
  ),
});

/** Each reviewer's last word before the merge counts. A comment leaves it as it was. */
function approversOf(reviews: z.infer<typeof viewSchema>['reviews'], mergedAt: string) {
  const approvers = new Map<string, string>();
  for (const { author, state, submittedAt: at } of reviews) {
    if (!at || Date.parse(at) > Date.parse(mergedAt)) continue;
    if (state === 'APPROVED') approvers.set(author, at);
    else if (state === 'CHANGES_REQUESTED' || state === 'DISMISSED') approvers.delete(author);
  }
  return [...approvers].map(([login, at]) => ({ login, at }));
}
