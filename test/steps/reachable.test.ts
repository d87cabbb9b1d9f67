import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Refusal, UsageError } from '../../core/base/errors';
import { STEP_NAMES } from '../../core/steps/step';
import { isThorough, outside } from '../support/isolate';
import { JOURNEY_SETTINGS, SPEC_ID as spec } from '../support/journey';
import { Walker } from './walker';

const FILE = `.flow/specs/${spec}.md`;
const task = `${spec}.1`;

const reword = (from: string, to: string) => (walker: Walker) => {
  const { repo } = walker;
  if (repo.has(FILE) && repo.read(FILE).includes(from)) repo.edit(FILE, from, to);
};

/** What people do between steps, whatever they were told. */
const DETOURS = {
  ask: (walker) => walker.call('question.ask', { spec, text: 'Which colour?' }),
  addCriterion: (walker) => walker.call('spec.add-criterion', { spec, text: 'It is quiet.' }),
  reword: reword('turns on', 'lights up'),
  block: (walker) => walker.call('task.block', { task, reason: 'No wire.' }),
  reset: (walker) => walker.call('task.reset', { task }),
  start: (walker) => walker.call('task.start', { task }),
  cancel: (walker) => walker.call('run.cancel', { task, reason: 'Later.' }),
  skipPlan: (walker) => walker.call('spec.no-plan', { spec, skipsPlan: true }),
  ready: (walker) => walker.call('spec.ready', { spec, ready: true }),
  doubt: (walker) => walker.call('spec.review-status', { spec, kind: 'plan', status: 'unknown' }),
  close: (walker) => walker.call('spec.close', { spec }),
  reopen: (walker) => walker.call('spec.reopen', { spec }),
  breakGate: ({ repo }) => repo.write('src/broken', ''),
  editCode: ({ repo }) => repo.write('src/notes.txt', String(repo.has('src/notes.txt'))),
  commit: ({ repo }) => repo.commit(),
  toMain: (walker) => walker.type('git switch main'),
  toOther: (walker) => walker.type('git switch -c other'),
  detach: (walker) => walker.type('git switch --detach'),
} satisfies Record<string, (walker: Walker) => unknown>;

const world = fc.record({
  reviews: fc.boolean(),
  gates: fc.boolean(),
  prove: fc.boolean(),
  strict: fc.boolean(),
  closeOnBranch: fc.boolean(),
  profile: fc.constantFrom('light', 'full'),
  detours: fc.array(
    fc.tuple(
      fc.noBias(fc.integer({ min: 3, max: 18 })),
      fc.noBias(fc.constantFrom(...(Object.keys(DETOURS) as (keyof typeof DETOURS)[]))),
    ),
    { minLength: 2, maxLength: 4 },
  ),
});

test('each state has a step whose command is not refused, and the steps come to an end', async () => {
  const seen = new Set<string>();
  await fc.assert(
    fc.asyncProperty(
      world,
      async ({ reviews, gates, prove, strict, profile, detours, ...loops }) => {
        const settings = {
          ...(gates && { gates: JOURNEY_SETTINGS.gates }),
          ...(prove && { prove: JOURNEY_SETTINGS.prove }),
          requireEvidence: strict,
          runs: { profile },
          loops,
        };
        const walker = new Walker(settings, reviews);
        const path: string[] = [];
        for (let count = 0; count < 70; count++) {
          for (const [at, name] of detours.filter(([at]) => at === count)) {
            path.push(`(${name} at ${at})`);
            await Promise.resolve(DETOURS[name](walker)).catch((error: unknown) => {
              if (!(error instanceof Refusal || error instanceof UsageError)) throw error;
            });
          }
          const step = await walker.next();
          path.push(step.name);
          seen.add(step.name);
          expect(STEP_NAMES).toContain(step.name);
          expect(step.reason).toMatch(/^\S.*[.?]"?$/s);
          if (step.name === 'create-spec' && count > 1) {
            expect(await walker.next(spec), path.join(' ')).toMatchObject({ name: 'done' });
            expect(walker.repo.git('show', `main:.flow/specs/${spec}.json`)).toContain('"done"');
            return;
          }
          await walker.take(step).catch((error: unknown) => {
            // A gate's verdict at the end of a run, which no step could have foreseen.
            if (error instanceof Refusal && error.code === 'gate-failed')
              return void walker.repo.remove('src/broken');
            throw new Error(`${path.join(' ')}\n${step.reason}\n${step.command}\n${String(error)}`);
          });
          // What is left is a person's judgement, and the command only shows it.
          if (step.name === 'decide' && /^(?:specrill show|git status)/.test(step.command)) return;
        }
        throw new Error(`No end: ${path.join(' ')}\n${(await walker.next()).reason}`);
      },
    ),
    { seed: Number(outside.SPECRILL_SEED ?? 20), numRuns: isThorough ? 40 : 5, endOnFailure: true },
  );
  expect([...seen]).toEqual(expect.arrayContaining(['plan', 'work', 'review', 'merge', 'close']));
}, 900_000);
