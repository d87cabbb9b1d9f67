import * as z from 'zod';
import { RECORDS, STAGES } from '../transitions';
import { RUN_VERSION } from './version';

const criterionSchema = z.object({ id: z.string(), text: z.string() });
export type RunCriterion = z.infer<typeof criterionSchema>;

/** Path to a digest of its content, or to null if it was deleted. */
const changesSchema = z.record(z.string(), z.string().nullable());

const checkSchema = z.object({
  name: z.string(),
  /** `gate` is a configured gate that the delivery ran. */
  source: z.enum(['automated', 'user', 'gate']),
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
  /** `write` is the digest of the denied tool input, and `contents` what it would leave. Paths found afterwards have neither. */
  z.object({
    kind: z.literal('scope'),
    paths: z.array(z.string()),
    write: z.string().optional(),
    contents: changesSchema.optional(),
  }),
  z.object({ kind: z.literal('brake'), pattern: z.string(), check: z.string() }),
  /** With `finishes`, the explanation is also the Done summary, and confirming it delivers the task. */
  z.object({
    kind: z.literal('comprehension'),
    explanation: z.string(),
    finishes: z.boolean().optional(),
  }),
  /** A check that the budget does not cover, and why the agent wants it. */
  z.object({
    kind: z.literal('budget'),
    check: z.string(),
    reason: z.string(),
    fullSuite: z.boolean(),
  }),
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
  /** As git names it. */
  workTree: z.string(),
  revision: z.int(),
  stage: z.enum(STAGES),
  /** It ended because its task was marked done by other means. */
  unverified: z.boolean().optional(),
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
      /** On disk, relative to the primary one's. */
      top: z.string(),
      lastSeen: z.string().optional(),
      base: z.string(),
      /** The first base, once accepted history has moved it. */
      start: z.string().optional(),
      /** The commits that came in with accepted history. */
      foreign: z.array(z.string()).optional(),
      head: z.string(),
      branch: z.string().nullable(),
      baseline: changesSchema,
    }),
  ),
  /** Globs, except for those that are also in `exact`. */
  scope: z.object({ paths: z.array(z.string()), exact: z.array(z.string()) }),
  decisions: z.array(
    z.object({
      decision: z.enum(['allow-once', 'expand', 'reject']),
      paths: z.array(z.string()),
      write: z.string().optional(),
      /** What `allow-once` allows. Version 1 did not record it. */
      contents: changesSchema.optional(),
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

export const storedSchema = z.discriminatedUnion('version', [
  runSchema,
  runSchema.omit({ workTree: true }).extend({
    version: z.literal(1),
    root: z.string(),
    scope: z.object({ paths: z.array(z.string()), patterns: z.array(z.string()) }),
  }),
]);
export type StoredRun = z.infer<typeof storedSchema>;

/** One durable attempt at a task. `root` is the project root in the work tree that it owns. */
export type Run = z.infer<typeof runSchema> & { root: string };
export type Repository = Run['repositories'][number];
