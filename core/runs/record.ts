import path from 'node:path';
import { Refusal } from '../base/errors';
import { relativePath } from '../base/paths';
import { parseJsonRecord } from '../formats/json';
import { listFolder, readContent } from '../host/files';
import type { Project } from '../specs/project';
import type { Write } from '../store/write';
import { runsFolder, type Layout } from '../workspace/layout';
import { placeRun } from './stored/place';
import { storedSchema, type Run } from './stored/schema';
import { isLive } from './transitions';

export type { Blocker, Check, Repository, Run, RunCriterion } from './stored/schema';

export const runFile = (layout: Layout, task: string): string =>
  path.join(runsFolder(layout), `${task}.json`);

/** The task's latest run. Refuses a file that cannot be read, so that it is never overwritten. */
export function loadRun(layout: Layout, task: string): Run | undefined {
  const file = runFile(layout, task);
  const { text, problem } = readContent(file);
  if (problem?.kind === 'missing' || !layout.git) return undefined;
  const { value, problems } = parseJsonRecord(text, storedSchema);
  if (value && problems.length === 0) return placeRun(value, layout.root, layout.git);
  throw new Refusal(
    'run-unreadable',
    `${file} is damaged, or is from a newer Specrill.`,
    'Update Specrill, or delete that file to abandon the run.',
  );
}

export function findLiveRun(layout: Layout, task: string): Run | undefined {
  const run = loadRun(layout, task);
  return run && isLive(run) ? run : undefined;
}

/** Of every work tree. One that cannot be read is left out. */
export function loadLiveRuns(layout: Layout): Run[] {
  return listFolder(runsFolder(layout)).flatMap(({ name }) => {
    const run = /\.\d+\.json$/.test(name)
      ? parseJsonRecord(readContent(path.join(runsFolder(layout), name)).text, storedSchema).value
      : undefined;
    return run && isLive(run) && layout.git ? [placeRun(run, layout.root, layout.git)] : [];
  });
}

/** Its task was marked done behind its back, as by `flowctl done`. */
export const isOvertaken = (project: Project, { task }: Run): boolean =>
  project.specs.some(({ tasks }) =>
    tasks.some(({ id, progress }) => id === task && progress.status === 'done'),
  );

/** A write to a file under some git directory. Null deletes it. */
export function writeOwn(layout: Layout, file: string, value: object | null): Write {
  const { text, problem } = readContent(file);
  return {
    path: relativePath(layout.root, file),
    before: problem ? null : text,
    after: value && `${JSON.stringify(value, null, 1)}\n`,
  };
}

/** For changes that would pull a task from under its run. */
export function requireNoRun(layout: Layout, tasks: readonly { id: string }[]): void {
  const held = tasks.find(({ id }) => findLiveRun(layout, id));
  if (held)
    throw new Refusal(
      'run-live',
      `${held.id} has a run in progress.`,
      'Finish or cancel it first.',
      { next: `Finish it first, or run "specrill run cancel ${held.id}".` },
    );
}
