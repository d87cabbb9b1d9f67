import { approvesByPr } from '../config/approval-mode';
import type { Spec } from './project';

/** A merged pull request of a spec alone, and the people who approved it. */
export interface Approval {
  readonly number: number;
  readonly approvers: readonly { readonly login: string; readonly at: string }[];
  readonly mergedBy: string;
  readonly mergedAt: string;
}

export const approvalBranchOf = ({ id }: Spec): string => `spec/${id}`;

/** The project approves specs by pull request, and this one has no approval on record. */
export const awaitsApproval = (spec: Spec): boolean =>
  !spec.approved && approvesByPr(spec.project.snapshot);

/** Only a merge after a withdrawal renews an approval. */
export const isAfterWithdrawal = ({ withdrawnAt = '' }: Spec, mergedAt: string): boolean =>
  !(Date.parse(mergedAt) <= Date.parse(withdrawnAt));
