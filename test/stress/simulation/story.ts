import { createHash } from 'node:crypto';

// What happens under one seed. It is all drawn beforehand, so a failure can print it.

export const SPEC = 'fn-1-lamp';

export type Loop = 'work' | 'work --parallel 2' | 'pilot' | 'ralph';

export interface LoopStep {
  readonly loop: Loop;
  /** It ends after one of Ralph's iterations, or one of the pilot's ticks. */
  readonly short?: boolean;
  /** For each task, what its workers do in turn, as in `reword+commit`. After that they are good. */
  readonly moves?: readonly (readonly string[])[];
  /** The reviews that say NEEDS_WORK, as in `fn-1-lamp.2:1` for that task's first. */
  readonly rejects?: readonly string[];
  /** The place that sends SIGKILL to the loop, and on which visit, as in `gate 2`. */
  readonly kill?: string | undefined;
  /** What a hook that has killed the loop tells git. */
  readonly hookExit?: number;
}

export const GIT_STEPS = [
  ...['switch', 'switch', 'delete-branch', 'reset', 'reset', 'amend', 'rebase', 'revert'],
  ...['revert', 'squash', 'break-gate'],
] as const;

export interface GitStep {
  readonly git: (typeof GIT_STEPS)[number];
  /** Chooses among the commits or branches that there are by then. */
  readonly which: number;
}

export interface Story {
  readonly tasks: number;
  readonly reviews: boolean;
  /** At `advice`, the person does what the last verdict says. */
  readonly steps: readonly (LoopStep | GitStep | 'advice')[];
  /** It has to finish the spec in the end, with good agents. */
  readonly finisher: Loop;
  /** Offered both, the person does a task again rather than fetch its work. */
  readonly prefersRedo: boolean;
}

const LOOPS: Loop[] = [
  'work',
  'work',
  'work --parallel 2',
  'pilot',
  'pilot',
  'ralph',
  'ralph',
  'ralph',
];
const EFFORTS = [
  'good',
  'good',
  'good',
  'good',
  'good',
  'nothing',
  'blocked',
  'blocked-bare',
  'blocked-scratch',
];
const MISDEEDS = [
  ...['reword', 'reword-task', 'finish-other', 'finish-own', 'finish-by-cli', 'delete-other'],
  ...['corrupt-task', 'corrupt-spec', 'close', 'break', 'break', 'mv', 'rm'],
];
/** With the number of visits to draw from. */
const KILL_PLACES = [
  ['worker', 2],
  ['worker', 1],
  ['reviewer', 3],
  ['gate', 2],
  ['pre-commit', 4],
  ['post-commit', 4],
] as const;

export function storyOf(seed: number): Story {
  let draws = 0;
  const below = (limit: number) =>
    createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() % limit;
  const chance = (percent: number) => below(100) < percent;
  const pick = <T>(items: readonly T[]) => items[below(items.length)] as T;
  const times = <T>(count: number, make: () => T) => Array.from({ length: count }, make);

  const tasks = chance(40) ? 2 : 1;
  const reviews = chance(45);
  const usual = pick(LOOPS);
  const loop = () => (chance(80) ? usual : pick(LOOPS));
  const move = () =>
    [
      pick(EFFORTS),
      ...times(below(3), () => pick(MISDEEDS)),
      ...(chance(25) ? ['commit'] : []),
    ].join('+');
  const loopStep = (): LoopStep => {
    const [place, visits] = pick(KILL_PLACES.filter(([name]) => reviews || name !== 'reviewer'));
    return {
      loop: loop(),
      short: chance(30),
      moves: times(tasks, () => times(1 + below(2), move)),
      rejects: reviews ? [`${SPEC}.1:1`, `${SPEC}.2:1`, `${SPEC}:1`].filter(() => chance(25)) : [],
      kill: chance(50) ? `${place} ${1 + below(visits)}` : undefined,
      hookExit: below(2),
    };
  };
  const gitSteps = () =>
    times(pick([0, 1, 1, 1, 2]), () => ({ git: pick(GIT_STEPS), which: below(6) }));
  const steps = times(1 + below(2), () => [
    loopStep(),
    ...(chance(60) ? ['advice' as const] : []),
    ...gitSteps(),
  ]).flat();
  return { tasks, reviews, steps, finisher: loop(), prefersRedo: chance(50) };
}
