import { expect, test } from 'vitest';
import { outside } from '../support/isolate';
import { Oracle } from './simulation/oracle';
import { followAdvice, useGit } from './simulation/person';
import { storyOf, type LoopStep } from './simulation/story';
import { World } from './simulation/world';

/** As in `7`, `1-300` or `7,20-29`. */
const SEEDS = (outside.SPECRILL_SEEDS ?? '1-3').split(',').flatMap((range) => {
  const [first = NaN, last = first] = range.split('-').map(Number);
  if (!(first <= last)) throw new Error(`SPECRILL_SEEDS has "${range}", which is not like 1-300.`);
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
});

/** How often a person may step in before good agents have finished. */
const MAX_HELP = 5;

test.concurrent.for(SEEDS)('seed %i', { timeout: 600_000 }, async (seed) => {
  const world = new World(storyOf(seed));
  const faults = await play(world);
  const { tasks, reviews } = world.story;
  const heading = `SPECRILL_SEEDS=${seed}: ${tasks} task(s), reviews ${reviews ? 'on' : 'off'}`;
  expect(faults, [heading, ...world.diary, ...faults, ''].join('\n')).toEqual([]);
  world.remove();
});

/** Ends at the first step that leaves something wrong. */
async function play(world: World): Promise<string[]> {
  const { steps, finisher } = world.story;
  const oracle = new Oracle(world.root, world.story);
  let verdict = '';
  const run = async (step: LoopStep) => {
    const outcome = await world.runLoop(step);
    verdict = outcome.verdict;
    return oracle.afterLoop(outcome);
  };
  const help = async () => {
    if (verdict.includes('must be merged first')) return run({ loop: 'work' });
    await followAdvice(world, verdict);
    oracle.afterPerson();
    return [];
  };
  for (const step of steps) {
    if (step !== 'advice' && 'git' in step) useGit(world, step);
    else {
      const faults = await (step === 'advice' ? help() : run(step));
      if (faults.length > 0) return faults;
    }
  }
  for (let helped = 0; ; helped++) {
    const faults = await run({ loop: finisher });
    if (faults.length > 0 || oracle.isFinished(finisher)) return faults;
    if (helped === MAX_HELP) return [`good agents have not finished, with help ${helped} times`];
    const caused = await help();
    if (caused.length > 0) return caused;
  }
}
