import { availableParallelism } from 'node:os';
import { defaultExclude, defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const ALL = ['{core,cli,server,client,test}/**/*.test.ts'];

/** In memory and quick. They need no build. */
const UNIT = [
  '{core,cli,server,client}/**/*.test.ts',
  'test/docs/**/*.test.ts',
  'test/loops/{parallel-plans,ralph-decisions}.test.ts',
  'test/package/grammar.test.ts',
  'test/reading/{fuzz,skim}.test.ts',
];

const EDITOR = ['test/editor/**/*.test.ts'];

/** The real Claude Code and Codex, against a scripted model. */
const HOSTS = ['test/hosts/**/*.test.ts'];

/** Races, kills, huge inputs and long random searches. */
const STRESS = [
  'core/rules/criteria/{renumbering,left-behind-property}.test.ts',
  'core/trackers/wiki/markup.test.ts',
  'test/stress/**/*.test.ts',
  'test/protocol/endurance.test.ts',
  'test/reading/{limits,properties}.test.ts',
  'test/runs/interruption.test.ts',
  'test/trackers/properties.test.ts',
  'test/writing/{durability,many-writers}.test.ts',
];

const COMPILE = ['test/support/compile.ts'];

/** Keeps the test that reads every window's log until the windows have closed. */
class Sequencer extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification) =>
      Number(moduleId.endsWith('test/editor/every-command.test.ts'));
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    setupFiles: ['test/support/isolate.ts'],
    reporters: ['default', './test/support/tally.ts'],
    sequence: { sequencer: Sequencer },
    // Most tests wait for a process, so even two cores are best shared by three workers.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    // Generous: these end a hung test, and measure nothing.
    testTimeout: 120_000,
    hookTimeout: 600_000,
    expect: { poll: { timeout: 30_000, interval: 20 } },
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: UNIT,
          exclude: [...defaultExclude, ...STRESS],
          isolate: false,
        },
      },
      {
        extends: true,
        test: {
          name: 'integration',
          globalSetup: COMPILE,
          // Whatever no other project takes, so that a new file is never left out.
          include: ALL,
          exclude: [...defaultExclude, ...UNIT, ...EDITOR, ...HOSTS, ...STRESS],
        },
      },
      { extends: true, test: { name: 'stress', include: STRESS, globalSetup: COMPILE } },
      {
        extends: true,
        test: { name: 'hosts', include: HOSTS, globalSetup: ['test/hosts/install.ts'] },
      },
      {
        extends: true,
        test: {
          name: 'editor',
          include: EDITOR,
          globalSetup: ['test/editor/code-server.ts'],
          // The windows share one profile, so they take turns.
          maxWorkers: 1,
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
