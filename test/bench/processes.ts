import { spawnSync } from 'node:child_process';

export interface Job {
  readonly cwd: string;
  /** Node, unless it is given. */
  readonly program?: string;
  readonly args: readonly string[];
  readonly env?: NodeJS.ProcessEnv;
  readonly input?: string;
  /** Shows that it did its work, where a refusal has the same exit code as a finding. */
  readonly prints?: RegExp;
  readonly before?: () => void;
}

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;
}

export const median = (values: readonly number[]): number => percentile(values, 0.5);

/** Median wall time of each job, in ms. They take turns, so a busy moment falls on all alike. */
export function timeJobs<Name extends string>(
  jobs: Record<Name, Job>,
  rounds: number,
): Record<Name, number> {
  const entries = Object.entries<Job>(jobs).map(([name, job]) => ({
    name,
    job,
    times: [] as number[],
  }));
  // Round 0 warms the caches.
  for (let round = 0; round <= rounds; round++) {
    for (const { name, job, times } of entries) {
      job.before?.();
      const start = performance.now();
      const { status, stdout, stderr } = spawnSync(job.program ?? process.execPath, job.args, {
        cwd: job.cwd,
        env: { ...process.env, ...job.env },
        input: job.input,
        maxBuffer: Infinity,
      });
      if (round > 0) times.push(performance.now() - start);
      if ((status !== 0 && status !== 1) || stderr.length > 0)
        throw new Error(`${name} failed: ${stderr.toString()}`);
      if (job.prints && !job.prints.test(stdout.toString()))
        throw new Error(`${name} did not do its work: ${stdout.toString().slice(0, 500)}`);
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times)])) as Record<
    Name,
    number
  >;
}
