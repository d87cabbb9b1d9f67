import { CI_FILE } from './classify';
import { packageFolders } from './scripts';
import { TEST_FILE } from './stacks';
import type { Surface } from './surfaces';
import type { Survey } from './survey';

export interface Pillar {
  readonly name: string;
  /** Absent if none of its criteria applies and was checked. */
  readonly percent: number | undefined;
  readonly criteria: readonly { name: string; passed: boolean; fix: string }[];
}

export interface Maturity {
  readonly level: number;
  readonly percent: number;
  /** A failed basic check has lowered it. */
  readonly capped: boolean;
  /** A basic check was not probed, and may yet cap it. */
  readonly provisional: boolean;
  readonly pillars: readonly Pillar[];
}

/** The average, and the weakest pillar, that a level needs. */
const LEVELS = [
  [5, 85, 80],
  [4, 70, 60],
  [3, 50, 40],
  [2, 30, 0],
] as const;

export function levelOf(rates: readonly number[]): { level: number; percent: number } {
  const average = rates.reduce((sum, rate) => sum + rate, 0) / Math.max(1, rates.length);
  const reached = LEVELS.find(([, mean, floor]) => average >= mean && Math.min(...rates) >= floor);
  return { level: reached?.[0] ?? 1, percent: Math.floor(average) };
}

export function maturityOf(
  survey: Survey,
  surfaces: readonly Surface[],
  basicChecks: readonly BasicCheck[],
): Maturity {
  const pillars = Object.entries(criteriaOf(survey, surfaces, basicChecks)).map(([name, rows]) => {
    const criteria = rows.flatMap(([label, passed, fix]) =>
      passed === undefined ? [] : [{ name: label, passed, fix }],
    );
    const passes = criteria.filter(({ passed }) => passed).length;
    return {
      name,
      percent: criteria.length > 0 ? (100 * passes) / criteria.length : undefined,
      criteria,
    };
  });
  const { level, percent } = levelOf(pillars.flatMap((pillar) => pillar.percent ?? []));
  const capped = level > 2 && basicChecks.some(({ status }) => status === 'failed');
  const provisional = basicChecks.some(({ status }) => status === 'not-probed');
  return { level: capped ? 2 : level, percent, capped, provisional, pillars };
}

/** No answer means that it does not apply, or was not checked. */
type Criterion = readonly [name: string, passed: boolean | undefined, fix: string];

function criteriaOf(
  survey: Survey,
  surfaces: readonly Surface[],
  basicChecks: readonly BasicCheck[],
): Record<string, Criterion[]> {
  const manifests = [
    'package.json',
    'pyproject.toml',
    ...surfaces.flatMap((each) => each.manifests),
  ]
    .map(survey.read)
    .join('\n');
  const file = (name: RegExp) => survey.files.some((each) => name.test(each));
  const uses = (...ids: string[]) => surfaces.some(({ stack }) => ids.includes(stack?.id ?? ''));
  const shaped = (wanted: string) =>
    surfaces.map(({ shapes }) => shapes.some(({ shape }) => shape === wanted));
  const isCode = !shaped('prose').every(Boolean);
  const only = (applies: boolean, passed: boolean) => (applies ? passed : undefined);
  const basicCheck = (id: BasicCheck['id']) => {
    const status = basicChecks.find((each) => each.id === id)?.status;
    return only(status === 'passed' || status === 'failed', status === 'passed');
  };
  const guides = ['README.md', 'README.rst', 'README', 'CONTRIBUTING.md', 'AGENTS.md', 'CLAUDE.md']
    .map(survey.read)
    .join('\n');
  const hasDependencies =
    uses('rust') ||
    (packageFolders(survey).length > 0 && /ependencies"/.test(manifests)) ||
    /^(?:require|dependencies)\b/m.test(manifests);
  return {
    style: [
      [
        'linter',
        uses('go', 'rust') ||
          file(
            /eslint|biome\.json|ruff\.toml|\.flake8|pylintrc|markdownlint|\.vale\.ini|checkstyle|\.clang-tidy/,
          ) ||
          /eslint|oxlint|ruff|flake8|pylint|markdownlint|checkstyle|detekt/.test(manifests),
        'Configure a linter.',
      ],
      [
        'formatter',
        uses('go', 'rust') ||
          file(/prettier|biome\.json|\.editorconfig$|\.clang-format$|dprint/) ||
          /prettier|\bblack\b|ruff|spotless/.test(manifests),
        'Configure a formatter.',
      ],
      [
        'type checker',
        only(
          isCode && uses('node', 'python'),
          file(/[jt]sconfig.*\.json$|mypy\.ini$|pyrightconfig/) || /mypy|pyright/.test(manifests),
        ),
        'Configure a type checker.',
      ],
      [
        'commit hook',
        only(
          isCode,
          file(/^\.(?:husky|githooks)\/|pre-commit-config|lefthook/) ||
            manifests.includes('simple-git-hooks'),
        ),
        'Run the linter in a commit hook.',
      ],
    ],
    build: [
      ['build runs', basicCheck('G1'), 'Fix the build.'],
      [
        'lock file',
        only(hasDependencies, file(/(?:package-lock\.json|pnpm-lock\.yaml|\.lockb?|go\.sum)$/)),
        'Commit a lock file.',
      ],
      ['CI', file(CI_FILE), 'Run the checks in CI.'],
    ],
    testing: [
      [
        'test files',
        only(isCode, file(TEST_FILE) || basicCheck('G2') === true),
        'Write a first test.',
      ],
      ['tests can be listed', basicCheck('G2'), 'Make the tests discoverable.'],
      [
        'coverage',
        only(
          isCode && uses('node', 'python', 'maven', 'gradle'),
          file(/codecov|\.coveragerc|\.nycrc|\.c8rc/) ||
            /coverage|pytest-cov|jacoco|"(?:c8|nyc)"/.test(manifests),
        ),
        'Measure test coverage.',
      ],
    ],
    docs: [
      ['README', file(/^readme(?:\.\w+)?$/i), 'Write a README.'],
      [
        'agent instructions',
        ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md'].some(survey.has),
        'Write an AGENTS.md that quotes the commands to check a change.',
      ],
      ['quoted commands work', basicCheck('G3'), 'Fix the quoted commands.'],
      [
        'commands documented',
        only(
          isCode,
          /\b(?:npm|pnpm|yarn|bun|pip|uv|poetry|cargo|go|mvnw?|gradlew?|make) (?:ci|install|sync|run|build|test|package)\b/.test(
            guides,
          ),
        ),
        'Say in the README how to build and test.',
      ],
      [
        'design notes',
        only(isCode, file(/^(?:docs?\/|architecture|contributing|design)/i)),
        'Describe the architecture.',
      ],
    ],
    'dev environment': [
      ['ignore file', survey.has('.gitignore'), 'Add a .gitignore.'],
      [
        'runtime version',
        only(
          isCode && uses('node', 'python', 'go', 'rust'),
          file(/\.nvmrc$|\.(?:node|python)-version$|\.tool-versions$|mise\.toml$|rust-toolchain/) ||
            /"node"\s*:|requires-python|^go \d|rust-version/m.test(manifests),
        ),
        'State the version of the runtime.',
      ],
      [
        'one-step set-up',
        only(
          isCode,
          file(
            /^\.devcontainer|Dockerfile$|compose\.ya?ml$|flake\.nix$|^(?:scripts?|bin)\/(?:setup|bootstrap)/,
          ) ||
            /"(?:setup|bootstrap)"\s*:/.test(manifests) ||
            /^(?:setup|bootstrap):/m.test(survey.read('Makefile')),
        ),
        'Add a set-up script or a dev container.',
      ],
      [
        'environment template',
        only(shaped('web-service').includes(true), file(/\.env\.(?:example|sample|template)$/)),
        'List the variables in .env.example.',
      ],
    ],
  };
}

export interface BasicCheck {
  readonly id: 'G1' | 'G2' | 'G3';
  readonly name: string;
  readonly status: 'passed' | 'failed' | 'not-probed' | 'not-applicable';
  readonly detail: string;
}
