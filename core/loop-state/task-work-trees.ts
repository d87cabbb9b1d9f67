import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { Refusal } from '../base/errors';
import { listed } from '../base/prose';
import { parseJsonRecord } from '../formats/json';
import { listFolder, readContent } from '../host/files';
import { replaceFile } from '../host/replace-file';
import { parseTaskId } from '../specs/ids';
import { ownFolder, type Layout } from '../workspace/layout';

export const WORK_TREE_VERSION = 1;

const workTreeSchema = z.object({
  version: z.literal(WORK_TREE_VERSION),
  task: z.string(),
  /** The spec's branch. */
  into: z.string(),
  branch: z.string(),
  /** The top of its work tree. */
  folder: z.string(),
  /** Each is recorded before the step that it names, except `conflict` and `merged`. */
  state: z.enum(['creating', 'working', 'merging', 'conflict', 'merged']),
  /** The commit that was last offered for merging. */
  tip: z.string().optional(),
  /** In conflict, from the top of the repository. */
  files: z.array(z.string()).optional(),
});

/** A task's own work tree and branch. The record lasts until the gates pass on the merged result. */
export type TaskWorkTree = z.infer<typeof workTreeSchema>;

const recordsFolder = (layout: Layout) => path.join(ownFolder(layout, 'clone'), 'lanes');
export const workTreeRecordFile = (layout: Layout, task: string): string =>
  path.join(recordsFolder(layout), `${task}.json`);

const tasksWithWorkTrees = (layout: Layout) =>
  listFolder(recordsFolder(layout))
    .flatMap(({ name }) => /^(.+)\.json$/.exec(name)?.[1] ?? [])
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));

/** The tasks whose work is not yet merged and checked on the spec's branch, whatever their status says. */
export const unmergedTasks = (layout: Layout, specId: string): string[] =>
  tasksWithWorkTrees(layout).filter((task) => parseTaskId(task)?.spec === specId);

function findTaskWorkTree(layout: Layout, task: string): TaskWorkTree | undefined {
  const { value, problems } = parseJsonRecord(
    readContent(workTreeRecordFile(layout, task)).text,
    workTreeSchema,
  );
  return problems.length === 0 ? value : undefined;
}

/** In task order. Refuses a record that cannot be read, since passing over it would lose its work. */
export const loadTaskWorkTrees = (layout: Layout, specId: string): TaskWorkTree[] =>
  unmergedTasks(layout, specId).map((task) => {
    const workTree = findTaskWorkTree(layout, task);
    if (workTree) return workTree;
    throw new Refusal(
      'lane-unreadable',
      `${workTreeRecordFile(layout, task)} is damaged, or is from a newer Specrill.`,
      "Update Specrill, or merge the task's branch yourself and delete that file.",
    );
  });

/** Of every spec. A record that cannot be read is left out. */
export const loadConflicts = (layout: Layout): TaskWorkTree[] =>
  tasksWithWorkTrees(layout)
    .flatMap((task) => findTaskWorkTree(layout, task) ?? [])
    .filter(({ state }) => state === 'conflict');

export function saveTaskWorkTree(layout: Layout, workTree: TaskWorkTree): TaskWorkTree {
  replaceFile(workTreeRecordFile(layout, workTree.task), `${JSON.stringify(workTree, null, 1)}\n`);
  return workTree;
}

export function forgetTaskWorkTree(layout: Layout, { task }: TaskWorkTree): void {
  fs.rmSync(workTreeRecordFile(layout, task), { force: true });
}

export const describeConflict = ({ task, into, branch, files = [] }: TaskWorkTree): string =>
  `Conflict in ${listed(files, 4)}. On ${into}, run "git merge ${branch}", resolve and stage ${files.length > 1 ? 'them' : 'it'}, then run "specrill work ${parseTaskId(task)?.spec ?? ''}".`;
