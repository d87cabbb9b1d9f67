import path from 'node:path';
import * as z from 'zod';
import { Refusal } from '../base/errors';
import { relativePath } from '../base/paths';
import { parseJsonRecord } from '../formats/json';
import { listFolder, readContent } from '../host/files';
import type { Write } from '../store/write';
import { runsFolder, type Layout } from '../workspace/layout';
import { RUN_VERSION } from './claim';
import { isLive, RECORDS, STAGES } from './transitions';

const criterionSchema = z.object({ id: z.string(), text: z.string() });
export type RunCriterion = z.infer<typeof criterionSchema>;

/** Path to a digest of its content, or to null if it was deleted. */
const changesSchema = z.record(z.string(), z.string().nullable());

const checkSchema = z.object({
  name: z.string(),
  source: z.enum(['automated', 'user']),
  passed: z.boolean(),
  exitCode: z.number().nullable(),
  /** Of its output, without timings and temporary paths. */
  digest: z.string(),
  tail: z.string(),
  time: z.string(),
  /** What it was run on, and what it was run for. */
  code: z.string(),
  plan: z.string(),
  paths: z.array(z.string()),
  criteria: z.array(criterionSchema),
});
export type Check = z.infer<typeof checkSchema>;

const blockerSchema = z.discriminatedUnion('kind', [
  /** `write` is the digest of the denied tool input. It is absent for paths found afterwards. */
  z.object({ kind: z.literal('scope'), paths: z.array(z.string()), write: z.string().optional() }),
  z.object({ kind: z.literal('brake'), pattern: z.string(), check: z.string() }),
  z.object({ kind: z.literal('comprehension'), explanation: z.string() }),
  z.object({
    kind: z.literal('manual'),
    instruction: z.string(),
    criteria: z.array(criterionSchema),
  }),
]);
export type Blocker = z.infer<typeof blockerSchema>;

export const runSchema = z.object({
  version: z.literal(RUN_VERSION),
  id: z.string(),
  task: z.string(),
  /** The project root in the work tree that the run owns. */
  root: z.string(),
  revision: z.int(),
  stage: z.enum(STAGES),
  profile: z.enum(['full', 'light']),
  intent: z.object({
    request: z.string(),
    criteria: z.array(criterionSchema),
    outOfScope: z.array(z.string()),
  }),
  /** The first is the primary one. `baseline` is the uncommitted changes from before the run. */
  repositories: z.array(
    z.object({
      key: z.string(),
      top: z.string(),
      base: z.string(),
      head: z.string(),
      branch: z.string().nullable(),
      baseline: changesSchema,
    }),
  ),
  /** `patterns` are the paths as regular expressions, so that the hook needs no glob library. */
  scope: z.object({ paths: z.array(z.string()), patterns: z.array(z.string()) }),
  decisions: z.array(
    z.object({
      decision: z.enum(['allow-once', 'expand', 'reject']),
      paths: z.array(z.string()),
      write: z.string().optional(),
      plan: z.string(),
      reason: z.string(),
      by: z.string(),
    }),
  ),
  budget: z.object({
    maxCommands: z.int(),
    used: z.int(),
    allowFullSuite: z.boolean(),
    allowManual: z.boolean(),
  }),
  /** The digests that each finished stage rested on. */
  records: z.partialRecord(z.enum(RECORDS), z.record(z.string(), z.string())),
  checks: z.array(checkSchema),
  blocker: blockerSchema.optional(),
  /** A check that has started. `pid` is its runner. */
  pending: z.object({ payload: z.string(), name: z.string(), pid: z.int() }).optional(),
  /** The code when the current action was issued, and each path that the run has changed so far. */
  seen: z.object({ code: z.string(), paths: z.array(z.string()) }),
  /** One for each revision. */
  events: z.array(
    z.object({
      action: z.string(),
      operation: z.string(),
      payload: z.string(),
      time: z.string(),
      note: z.string(),
    }),
  ),
});

/** One durable attempt at a task. */
export type Run = z.infer<typeof runSchema>;

export const runFile = (layout: Layout, task: string): string =>
  path.join(runsFolder(layout), `${task}.json`);

/** The task's latest run. Refuses a file that cannot be read, so that it is never overwritten. */
export function loadRun(layout: Layout, task: string): Run | undefined {
  const file = runFile(layout, task);
  const { text, problem } = readContent(file);
  if (problem?.kind === 'missing') return undefined;
  const { value, problems } = parseJsonRecord(text, runSchema);
  if (value && problems.length === 0) return value;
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
      ? parseJsonRecord(readContent(path.join(runsFolder(layout), name)).text, runSchema).value
      : undefined;
    return run && isLive(run) ? [run] : [];
  });
}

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
    );
}
