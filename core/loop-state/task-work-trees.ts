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

export const LANE_VERSION = 1;

const laneSchema = z.object({
  version: z.literal(LANE_VERSION),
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
export type Lane = z.infer<typeof laneSchema>;

const lanesFolder = (layout: Layout) => path.join(ownFolder(layout, 'clone'), 'lanes');
export const laneFile = (layout: Layout, task: string): string =>
  path.join(lanesFolder(layout), `${task}.json`);

const tasksWithLanes = (layout: Layout) =>
  listFolder(lanesFolder(layout))
    .flatMap(({ name }) => /^(.+)\.json$/.exec(name)?.[1] ?? [])
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));

/** The tasks whose work is not yet merged and gated on the spec's branch, whatever their status says. */
export const unmergedTasks = (layout: Layout, specId: string): string[] =>
  tasksWithLanes(layout).filter((task) => parseTaskId(task)?.spec === specId);

function findLane(layout: Layout, task: string): Lane | undefined {
  const { value, problems } = parseJsonRecord(readContent(laneFile(layout, task)).text, laneSchema);
  return problems.length === 0 ? value : undefined;
}

/** In task order. Refuses a record that cannot be read, since passing over it would lose its work. */
export const loadLanes = (layout: Layout, specId: string): Lane[] =>
  unmergedTasks(layout, specId).map((task) => {
    const lane = findLane(layout, task);
    if (lane) return lane;
    throw new Refusal(
      'lane-unreadable',
      `${laneFile(layout, task)} is damaged, or is from a newer Specrill.`,
      "Update Specrill, or merge the task's branch yourself and delete that file.",
    );
  });

/** Of every spec. A record that cannot be read is left out. */
export const loadConflicts = (layout: Layout): Lane[] =>
  tasksWithLanes(layout)
    .flatMap((task) => findLane(layout, task) ?? [])
    .filter(({ state }) => state === 'conflict');

export function saveLane(layout: Layout, lane: Lane): Lane {
  replaceFile(laneFile(layout, lane.task), `${JSON.stringify(lane, null, 1)}\n`);
  return lane;
}

export function forgetLane(layout: Layout, { task }: Lane): void {
  fs.rmSync(laneFile(layout, task), { force: true });
}

export const describeConflict = ({ task, into, branch, files = [] }: Lane): string =>
  `Conflict in ${listed(files, 4)}. On ${into}, run "git merge ${branch}", resolve and stage ${files.length > 1 ? 'them' : 'it'}, then run "specrill work ${parseTaskId(task)?.spec ?? ''}".`;
