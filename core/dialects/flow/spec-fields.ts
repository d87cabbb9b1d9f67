import type { Approval } from '../../specs/approval';
import type { Spec } from '../../specs/project';
import type { Write } from '../../store/write';
import { requireNoTasks, SPEC_DEFAULTS, updateSpec } from './record-plans';

// Each sets one thing in a spec's sidecar.

export const writeReady = (spec: Spec, ready: boolean, now: string): Write =>
  updateSpec(spec, now, { ready }, SPEC_DEFAULTS);

export function writeApproval(spec: Spec, approval: Approval, now: string): Write {
  const record = {
    approved: true,
    number: approval.number,
    approvers: approval.approvers.map(({ login, at }) => ({ login, approved_at: at })),
    merged_by: approval.mergedBy,
    merged_at: approval.mergedAt,
  };
  return updateSpec(spec, now, { ready: true, spec_approval: record }, SPEC_DEFAULTS);
}

export function writeWithdrawal(spec: Spec, now: string): Write {
  const record = { approved: false, invalidated_at: now };
  return updateSpec(spec, now, { ready: false, spec_approval: record }, SPEC_DEFAULTS);
}

export const writeBranch = (spec: Spec, branch: string, now: string): Write =>
  updateSpec(spec, now, { branch_name: branch });

export const writeDependencies = (spec: Spec, ids: readonly string[], now: string): Write =>
  updateSpec(spec, now, { depends_on_epics: ids });

/** Only a spec without tasks can take the direct route. */
export function writeSkipsPlan(spec: Spec, skipsPlan: boolean, now: string): Write {
  if (skipsPlan) requireNoTasks(spec);
  return updateSpec(spec, now, { no_plan: skipsPlan }, SPEC_DEFAULTS);
}
