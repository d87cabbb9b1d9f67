import * as z from 'zod';
import { parseJsonRecord } from '../../../formats/json';
import type { DoneRecord, Override } from '../../../specs/done-record';
import type { Task } from '../../../specs/project';
import { doneSummary, sectionText } from '../../../specs/task-body';
import type { SourceFile } from '../../../workspace/source-file';
import { overrideSchema, readStateFile } from '../sidecars';
import { stateInForce } from '../state/tie';

// The record is a comment that ends the Evidence section. flowctl never reads that section, and
// replaces it on `done` and on a reset, so the record cannot outlive the work that it is about.

const MARK = '<!-- specrill:done';

const recordSchema = z.lazy(() =>
  z.object({
    version: z.literal(1),
    criteria: z.record(z.string(), z.string()),
    override: overrideSchema.optional(),
  }),
);

export function readDoneRecord(body: SourceFile): DoneRecord | 'unreadable' | undefined {
  const section = body.text.includes(MARK) ? sectionText(body, 'Evidence') : '';
  const line = section.split('\n').findLast((each) => each.trimStart().startsWith(MARK));
  if (line === undefined) return undefined;
  const json = line.slice(line.indexOf('{'), line.lastIndexOf('}') + 1);
  const { value, problems } = parseJsonRecord(json, recordSchema);
  return value && problems.length === 0 ? value : 'unreadable';
}

/** A line to end the Evidence section with, unless there is nothing to record. */
export function renderDoneRecord({ spec, satisfies }: Task, override: Override | undefined) {
  const criteria = satisfies.flatMap((id) => {
    const criterion = spec.criteria.byId.get(id);
    return criterion && !criterion.retired ? [[id, criterion.text] as const] : [];
  });
  if (criteria.length === 0 && !override) return undefined;
  // Nothing in a user's text may end the comment, or open another.
  const json = JSON.stringify({ version: 1, criteria: Object.fromEntries(criteria), override })
    .replaceAll('<', '\\u003c')
    .replaceAll('>', '\\u003e');
  return `${MARK} ${json} -->`;
}

/** Runtime state is shared by all branches, and the summary that `done` wrote with it is not. */
export const isSummaryElsewhere = (task: Task): boolean =>
  readStateFile(stateInForce(task)).raw?.evidence !== undefined &&
  task.progress.status === 'done' &&
  doneSummary(task.body) === '';
