import { maxBy } from '../base/collections';
import { counted, listed } from '../base/prose';
import type { Instructions } from './instructions';
import { maturityOf, type BasicCheck, type Maturity } from './maturity';
import type { Plan, Probe } from './plan';
import type { ProbeOutcome } from './probe';
import { renderWords } from './shell';
import { isDeployable } from './surfaces';
import type { Survey } from './survey';

export interface Result extends ProbeOutcome {
  readonly step: Probe['step'];
  readonly folder: string;
  readonly command: string;
}

export interface Operability {
  readonly folder: string;
  readonly stack: string | undefined;
  readonly shapes: readonly string[];
  readonly deployable: boolean;
  readonly tier: number;
  readonly ceiling: number;
  readonly probes: readonly Result[];
}

export interface Verdict {
  /** Of the weakest deployable surface, or the weakest of all if none is deployable. */
  readonly tier: number;
  readonly ceiling: number;
  readonly surfaces: readonly Operability[];
  readonly gates: readonly BasicCheck[];
  readonly maturity: Maturity;
  readonly nextMove: string;
}

export const NO_CONSENT = 'running it was not confirmed';

export function judge(
  survey: Survey,
  plan: Plan,
  instructions: Instructions,
  outcomes: ReadonlyMap<Probe, ProbeOutcome>,
): Verdict {
  const resultOf = (probe: Probe): Result => ({
    step: probe.step,
    folder: probe.folder,
    command: renderWords(probe.words),
    ...(outcomes.get(probe) ?? { status: 'not-probed', detail: probe.skip ?? NO_CONSENT }),
  });
  const surfaces = plan.surfaces.map(({ surface, build, tests, boot }): Operability => {
    const passed = (probe?: Probe) => probe !== undefined && resultOf(probe).status === 'passed';
    // Where there is nothing to build, anything else that ran shows as much.
    const rungs = [
      build ? passed(build) : passed(tests) || passed(boot),
      passed(tests),
      passed(boot),
      false,
    ];
    return {
      folder: surface.folder,
      stack: surface.stack?.id,
      shapes: surface.shapes.map(({ shape }) => shape),
      deployable: isDeployable(surface),
      tier: rungs.indexOf(false),
      ceiling: isDeployable(surface) ? 3 : 2,
      probes: [build, tests, boot].flatMap((probe) => (probe ? [resultOf(probe)] : [])),
    };
  });
  const steps = (step: Probe['step']) =>
    plan.probes.filter((probe) => probe.step === step).map(resultOf);
  const gates: BasicCheck[] = [
    { id: 'G1', name: 'the build runs', ...combine(steps('build'), 'there is no build command') },
    {
      id: 'G2',
      name: 'tests are discoverable',
      ...combine(steps('tests'), 'the project declares no tests'),
    },
    {
      id: 'G3',
      name: 'quoted commands work',
      ...judgeQuoted(instructions, plan.quoted.map(resultOf)),
    },
  ];
  const deployable = surfaces.filter((surface) => surface.deployable);
  const weakest = maxBy(deployable.length > 0 ? deployable : surfaces, ({ tier }) => -tier);
  const maturity = maturityOf(
    survey,
    plan.surfaces.map(({ surface }) => surface),
    gates,
  );
  const isWaiting = plan.probes.some((probe) => !probe.skip && !outcomes.has(probe));
  return {
    tier: weakest?.tier ?? 0,
    ceiling: weakest?.ceiling ?? 2,
    surfaces,
    gates,
    maturity,
    nextMove:
      fixForFailedCheck(gates) ??
      (isWaiting ? 'Run "specrill prime --yes" to run the commands.' : undefined) ??
      [...(weakest ? [weakest] : []), ...surfaces].map(stepToNextTier).find(Boolean) ??
      stepToNextLevel(maturity),
  };
}

const place = (folder: string) => (folder === '.' ? '' : ` in ${folder}`);
const named = ({ command, folder, step }: Result) => `${command || `the ${step}`}${place(folder)}`;

function combine(
  results: readonly Result[],
  whenNone: string,
): Pick<BasicCheck, 'status' | 'detail'> {
  if (results.length === 0) return { status: 'not-applicable', detail: whenNone };
  const explain = (some: readonly Result[]) =>
    some.map((each) => `${named(each)}: ${each.detail}`).join('; ');
  const failed = results.filter(({ status }) => status === 'failed');
  if (failed.length > 0) return { status: 'failed', detail: explain(failed) };
  const open = results.filter(({ status }) => status !== 'passed');
  return open.length > 0
    ? {
        status: 'not-probed',
        detail:
          explain(open.slice(0, 1)) + (open.length > 1 ? `; and ${open.length - 1} more` : ''),
      }
    : { status: 'passed', detail: `ran ${listed(results.map(named), 3)}` };
}

function judgeQuoted(
  { files, hasFences, quoted }: Instructions,
  results: readonly Result[],
): Pick<BasicCheck, 'status' | 'detail'> {
  if (files.length === 0)
    return { status: 'not-applicable', detail: 'there is no AGENTS.md or CLAUDE.md' };
  const broken = quoted.flatMap(({ file, call, problem }) =>
    problem ? [`${file} quotes ${call.words.join(' ')}, but ${problem}`] : [],
  );
  if (broken.length > 0) return { status: 'failed', detail: broken.join('; ') };
  if (quoted.length === 0)
    return hasFences
      ? {
          status: 'not-probed',
          detail: `no command was recognised in the code blocks of ${listed(files)}`,
        }
      : { status: 'not-applicable', detail: `no command is quoted in ${listed(files)}` };
  const resolved = `${counted(quoted.length, 'command')} resolved`;
  if (results.length === 0)
    return {
      status: 'not-probed',
      detail: `${resolved}, but none is known to be quick and safe to run`,
    };
  const { status, detail } = combine(results, '');
  return { status, detail: status === 'failed' ? detail : `${resolved}; ${detail}` };
}

function fixForFailedCheck(gates: readonly BasicCheck[]): string | undefined {
  const fixes = {
    G1: 'Fix the build',
    G2: 'Make the tests discoverable',
    G3: 'Fix the agent instructions',
  };
  const failed = gates.find(({ status }) => status === 'failed');
  return failed && `${fixes[failed.id]} (${failed.detail}).`;
}

/** What stands between a surface and its next tier. */
function stepToNextTier({
  folder,
  tier,
  ceiling,
  probes,
  shapes,
  stack,
}: Operability): string | undefined {
  if (tier === ceiling) return undefined;
  const step = (['build', 'tests', 'boot'] as const)[tier];
  const probe =
    probes.find((each) => each.step === step) ??
    (tier === 0 ? probes.find((each) => each.step === 'tests') : undefined);
  if (probe?.status === 'void')
    return `Keep ${named(probe)} from writing to the work tree, or ignore its output in git (${probe.detail}).`;
  if (probe) return `Make ${named(probe)} pass (${probe.detail}).`;
  if (shapes.includes('prose'))
    return tier === 0
      ? 'Add a "build" script or Make target that renders the pages or checks their links.'
      : 'Add a check of the pages as a test.';
  return stack
    ? `Add a first test${place(folder)}, with a runner that can list it.`
    : 'Add a manifest or a Makefile with a build command.';
}

/** The criteria are in order of cost, and the weakest pillar is what holds the level down. */
function stepToNextLevel({ pillars }: Maturity): string {
  const gaps = pillars.filter(({ criteria }) => criteria.some(({ passed }) => !passed));
  return (
    maxBy(gaps, ({ percent = 0 }) => -percent)?.criteria.find(({ passed }) => !passed)?.fix ??
    'Every check passes. Next, give agents logs to read and a way to drive the product.'
  );
}
