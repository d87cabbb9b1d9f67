import { sha256 } from '../base/digest';
import type { Environment } from '../workspace/layout';
import { inspect } from './hazards';
import { isOnPath, type Instructions } from './instructions';
import { lacksDependencies, nodeRecipes } from './node-recipes';
import type { Recipe, Recipes } from './recipe';
import { findMakefile, findScript, packageIn } from './scripts';
import { findTaskInvocation, renderWords, type ShellCommand } from './shell';
import { STACKS, TEST_FILE } from './stacks';
import { inBuildOrder, isDeployable, type Surface } from './surfaces';
import { filesIn, type Survey } from './survey';

export interface Probe {
  readonly step: 'build' | 'tests' | 'boot' | 'quoted';
  readonly folder: string;
  /** Empty if there is no command to show. */
  readonly words: readonly string[];
  /** What the scripts and targets behind it hold. */
  readonly leadsTo: readonly string[];
  readonly seconds: number;
  readonly expect?: RegExp;
  /** It keeps running, and passes on a ready signal. */
  readonly isService?: boolean;
  /** Why it will not be run. */
  readonly skip?: string;
  /** It is not run if this one went wrong. */
  readonly after?: Probe;
}

export interface SurfacePlan {
  readonly surface: Surface;
  readonly build?: Probe;
  readonly tests?: Probe;
  readonly boot?: Probe;
}

export interface Plan {
  readonly surfaces: readonly SurfacePlan[];
  /** The commands from the instruction files that are tried. One may be a surface's build. */
  readonly quoted: readonly Probe[];
  /** Each once, in the order in which they run. */
  readonly probes: readonly Probe[];
  /** Changes with the commands, and with the scripts behind them. */
  readonly token: string;
}

const SECONDS = { build: 300, tests: 120, boot: 60, quoted: 300 };
const SAFE_TASK = /^(?:build|compile|lint|type-?check|check|help|(?:format|fmt)[:-]check)$/;
const SAFE_COMMAND =
  /^(?:node|npm|pnpm|yarn|python3?|make|cargo|git) --version$|^go vet \.\/\.\.\.$|^cargo (?:build|check)$/;
const UNBOUNDED = /\b(?:vitest|jest|mocha|pytest|playwright|test|watch)\b/;

export function planProbes(
  survey: Survey,
  surfaces: readonly Surface[],
  instructions: Instructions,
  env: Environment,
): Plan {
  const probe = (step: Probe['step'], folder: string, recipe: Recipe): Probe => {
    const base = { step, folder, seconds: SECONDS[step] };
    if (!recipe.words) return { ...base, words: [], leadsTo: [], skip: recipe.skip };
    const call = { words: recipe.words, folder };
    const { calls, hazard } = inspect(survey, call);
    return {
      ...base,
      ...recipe,
      leadsTo: calls.map(({ words }) => renderWords(words)),
      skip: hazard ? `never run: ${hazard}` : findObstacle(survey, call, env),
    };
  };

  // A Node workspace often builds and tests all of its members from the top.
  const isGathered =
    survey.has('package.json') &&
    !surfaces.some(({ folder, stack }) => folder === '.' && stack?.id === 'node');
  const top = isGathered ? nodeRecipes(survey, '.') : {};
  const isBuiltApart = surfaces.some(({ folder }) =>
    findScript(packageIn(survey, folder), 'build'),
  );
  const topBuild = top.build && !isBuiltApart ? probe('build', '.', top.build) : undefined;
  const topTests = top.tests && { ...probe('tests', '.', top.tests), after: topBuild };

  const plans = inBuildOrder(survey, surfaces).map((surface): SurfacePlan => {
    const { folder, shapes } = surface;
    const recipes = recipesOf(survey, surface);
    const isNode = surface.stack?.id === 'node';
    const isTested = isNode && filesIn(survey, folder).some((file) => TEST_FILE.test(file));
    const build = recipes.build
      ? probe('build', folder, recipes.build)
      : isNode
        ? topBuild
        : undefined;
    const tests = recipes.tests
      ? { ...probe('tests', folder, recipes.tests), after: build }
      : isTested
        ? topTests
        : undefined;
    if (!isDeployable(surface)) return { surface, build, tests };
    const isService = shapes.some(({ shape }) => shape.startsWith('web-'));
    const isDesktop = shapes.some(({ shape }) => shape === 'desktop');
    const recipe = isDesktop ? undefined : isService ? recipes.serve : recipes.help;
    const boot = probe(
      'boot',
      folder,
      recipe ?? { skip: 'Specrill cannot start it and detect when it is ready' },
    );
    return { surface, build, tests, boot: { ...boot, isService, after: build } };
  });

  const own = plans.flatMap(({ build, tests, boot }) =>
    [build, tests, boot].flatMap((each) => each ?? []),
  );
  const keyOf = ({ folder, words }: ShellCommand) => JSON.stringify([folder, words]);
  const quoted = instructions.quoted
    .filter(({ call, problem }) => !problem && isSafe(survey, call))
    .map(
      ({ call }) =>
        own.find((each) => keyOf(each) === keyOf(call)) ?? probe('quoted', call.folder, call),
    )
    .filter(
      (each) =>
        !each.skip &&
        (own.includes(each) ||
          !each.leadsTo.some((line) => UNBOUNDED.test(line.split(' ', 3).join(' ')))),
    )
    .slice(0, 2);
  const probes = [...new Set([...own, ...quoted])];
  const shown = probes.filter(({ skip }) => !skip).map((each) => [keyOf(each), each.leadsTo]);
  return {
    surfaces: plans,
    quoted,
    probes,
    token: sha256(JSON.stringify([survey.root, shown])).slice(0, 16),
  };
}

/** A Makefile beside the manifest supplies what the stack does not. */
function recipesOf(survey: Survey, { folder, stack, manifests }: Surface): Recipes {
  const own = stack?.recipes(survey, folder, manifests.map(survey.read).join('\n')) ?? {};
  const make = STACKS.find(({ id }) => id === 'make')?.recipes(survey, folder, '') ?? {};
  return {
    ...own,
    build: own.build ?? (make.build?.words?.[1] === 'build' ? make.build : undefined),
    tests: own.tests ?? make.tests,
    serve: own.serve ?? make.serve,
  };
}

/** What this machine lacks is no fault of the project. */
function findObstacle(
  survey: Survey,
  { words: [program = ''], folder }: ShellCommand,
  env: Environment,
) {
  if (!program.includes('/') && !isOnPath(program, env)) return `${program} is not installed`;
  return /^(?:node|npm|pnpm|yarn|bun)$/.test(program) && lacksDependencies(survey, folder)
    ? 'the dependencies are not installed'
    : undefined;
}

/** Only commands known to check or build, and none that leaves the folder. */
function isSafe(survey: Survey, call: ShellCommand): boolean {
  if (call.folder.startsWith('..') || !survey.has(call.folder)) return false;
  const task = findTaskInvocation(call);
  if (!task) return SAFE_COMMAND.test(call.words.join(' '));
  const [name = ''] = task.names;
  return (
    SAFE_TASK.test(name) &&
    /^(?:npm|pnpm|yarn|bun|make)(?: run)?(?: -s)? [\w:-]+$/.test(call.words.join(' ')) &&
    (task.runner === 'make'
      ? Boolean(findMakefile(survey, task.folder)?.targets.has(name))
      : Boolean(findScript(packageIn(survey, task.folder), name)))
  );
}
