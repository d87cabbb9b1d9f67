import { parseEnv } from 'node:util';
import * as z from 'zod';
import { Refusal } from '../../base/errors';

export const RALPH_CONFIG = 'scripts/ralph/config.env';

const count = z.coerce.number('a whole number').int('a whole number').min(1, 'at least 1');
const backend = z
  .string()
  .refine((name) => !/^host$/i.test(name), 'a reviewer that a loop can start, or none')
  .optional();

const schema = z
  .object({
    MAX_ITERATIONS: count.default(25),
    MAX_ATTEMPTS_PER_TASK: count.default(5),
    WORKER_TIMEOUT: count.optional(),
    BRANCH_MODE: z.enum(['new', 'current'], 'new or current').default('new'),
    REQUIRE_PLAN_REVIEW: z.stringbool('0 or 1').default(false),
    PLAN_REVIEW: backend,
    WORK_REVIEW: backend,
    COMPLETION_REVIEW: backend,
    SPECS: z.string().default(''),
  })
  .transform((said) => ({
    maxIterations: said.MAX_ITERATIONS,
    maxAttempts: said.MAX_ATTEMPTS_PER_TASK,
    workerTimeout: said.WORKER_TIMEOUT,
    branchMode: said.BRANCH_MODE,
    requirePlanReview: said.REQUIRE_PLAN_REVIEW,
    reviewers: {
      plan: said.PLAN_REVIEW,
      impl: said.WORK_REVIEW,
      completion: said.COMPLETION_REVIEW,
    },
    specs: said.SPECS.split(/[\s,]+/).filter(Boolean),
  }));
export type RalphSettings = z.infer<typeof schema>;

/** The file is data: nothing in it is expanded or run, and only these keys are read. An empty value is unset. */
export function requireRalphSettings(text: string): RalphSettings {
  // parseEnv joins a line that is no assignment to the next one's key.
  const pairs = text
    .split(/[\r\n]+/)
    .flatMap((line) => Object.entries(parseEnv(line.trim()) as Record<string, string>));
  const { data, error } = schema.safeParse(
    Object.fromEntries(pairs.map(([key, value]) => [key, value.trim() || undefined])),
  );
  if (data) return data;
  const problems = error.issues.map(({ path, message }) => `${path.join()} must be ${message}`);
  throw new Refusal(
    'ralph-config',
    `In ${RALPH_CONFIG}, ${problems.join('; ')}.`,
    'Fix the file, then try again.',
  );
}
