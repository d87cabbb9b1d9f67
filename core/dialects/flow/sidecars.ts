import * as z from 'zod';
import type { Spec, Task } from '../../specs/project';
import { recordReader } from '../../workspace/records';

const text = z.string().nullish();
/** Only ever shown, so one of another type is no reason to refuse the file. */
const time = text.catch(undefined);
const status = z.string().min(1).nullish();
const ids = z.array(z.string()).nullish();

export const overrideSchema = z.lazy(() =>
  z.object({
    by: z.string(),
    at: z.string(),
    reason: z.string().optional(),
    gaps: z.array(z.object({ key: z.string(), text: z.string() })),
  }),
);

// Only the fields that Specrill reads. Statuses stay open-ended: flowctl adds values.
export const specSchema = z.object({
  id: z.string(),
  title: text,
  status: status.describe('open or done. Any other word is kept, and means neither.'),
  retired: z
    .object({ reason: text, by: ids })
    .nullish()
    .describe('Why it was closed without being finished, and what took its place.'),
  ready: z.boolean().nullish().describe('A person has released it to the loops.'),
  spec_approval: z
    .object({ approved: z.boolean().nullish(), invalidated_at: text })
    .nullish()
    .describe('The pull request that approved it, or when that was withdrawn.'),
  no_plan: z.boolean().nullish().describe('It is built through one implicit task, without a plan.'),
  branch_name: text,
  former_ids: z
    .array(z.string())
    .optional()
    .catch(undefined)
    .describe('The ids that it had before, newest first. Its history includes theirs.'),
  default_impl: text,
  default_review: text.describe('The review backend, as backend:model:effort.'),
  depends_on_epics: ids.describe('The full ids of the specs that it waits for.'),
  plan_review_status: text,
  plan_reviewed_at: time,
  completion_review_status: text,
  completion_reviewed_at: text,
  close_override: overrideSchema
    .optional()
    .catch(undefined)
    .describe('Who closed it with --force, why, and what stood against that.'),
  criterion_decisions: z
    .lazy(() =>
      z.record(
        z.string(),
        z.object({
          text: z.string(),
          tasks: z.array(z.number()),
          reopened_as: z.number().optional(),
        }),
      ),
    )
    .optional()
    .catch(undefined)
    .describe(
      'By R-ID, the changed words that a person accepted or reopened, and for which tasks.',
    ),
  plan_review_rounds: z.number().nullish(),
  updated_at: time,
  tracker: z
    .object({ id: z.union([z.string(), z.number()]).nullish(), identifier: text })
    .nullish(),
});
export type SpecRecord = z.infer<typeof specSchema>;

export const stateSchema = z.object({
  status: status.describe(
    'todo, in_progress, blocked, done or retired. Any other word is kept, and is neither work nor done.',
  ),
  assignee: text,
  blocked_reason: text,
  updated_at: text,
});

export type RuntimeState = z.infer<typeof stateSchema>;

export const taskSchema = stateSchema.extend({
  id: z.string(),
  title: text,
  spec: text,
  epic: text,
  impl: text,
  review: text.describe('The review backend, as backend:model:effort.'),
  priority: z.number().nullish().describe('Lower runs first.'),
  depends_on: ids.describe('The full ids of the tasks that it waits for.'),
  deps: ids,
  implicit_owner: z.boolean().nullish().describe('The one task of a spec that has no plan.'),
});
export type TaskRecord = z.infer<typeof taskSchema>;

export const readSpecSidecar = recordReader(specSchema);
export const readTaskSidecar = recordReader(taskSchema);
export const readStateFile = recordReader(stateSchema);

export const specRecordOf = ({ sidecar }: Spec): SpecRecord | undefined =>
  readSpecSidecar(sidecar).value;
export const taskRecordOf = ({ sidecar }: Task): TaskRecord | undefined =>
  readTaskSidecar(sidecar).value;

/** The ids that it had before it was retitled or renumbered. */
export const formerIdsOf = (spec: Spec | undefined): string[] =>
  (spec && specRecordOf(spec)?.former_ids) ?? [];

export function isReviewed(record: SpecRecord | undefined): boolean {
  const statuses = [record?.plan_review_status, record?.completion_review_status];
  return (
    statuses.some((status) => status && status !== 'unknown' && status !== 'not_required') ||
    (record?.plan_review_rounds ?? 0) > 0
  );
}
