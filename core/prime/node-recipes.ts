import path from 'node:path';
import { ancestors, isInside, relativePath } from '../base/paths';
import { findStats, readContent } from '../host/files';
import { findGitFolders } from '../host/git-folders';
import type { Recipe, Recipes } from './recipe';
import { binsOf, findScript, packageIn, parsePackage } from './scripts';
import { parseShellCommands } from './shell';
import { filesIn, within, type Survey } from './survey';

const MANAGERS = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
};

/** Before the version in `since`, the same words would run the tests or be refused. */
const RUNNERS = [
  {
    name: 'vitest',
    bin: 'vitest',
    args: ['list', '--filesOnly'],
    since: '2.1',
    expect: /\.[cm]?[jt]sx?$/m,
  },
  { name: 'jest', bin: 'jest', args: ['--listTests'], since: '20', expect: /\.[cm]?[jt]sx?$/m },
  { name: 'mocha', bin: 'mocha', args: ['--dry-run'], since: '9', expect: /\b[1-9]\d* passing/ },
  {
    name: '@playwright/test',
    bin: 'playwright',
    args: ['test', '--list'],
    since: '1',
    expect: /Total: [1-9]/,
  },
];
const ARGUMENT_PARSER = /^(?:commander|yargs|cac|meow|citty|clipanion|@oclif\/core)$/;

export function nodeRecipes(survey: Survey, folder: string): Recipes {
  const manifest = packageIn(survey, folder);
  const needs = Object.keys({ ...manifest.dependencies, ...manifest.devDependencies });
  const script = (...names: string[]) => {
    const name = names.find((each) => findScript(manifest, each));
    return name ? { words: [managerOf(survey, folder), 'run', name] } : undefined;
  };
  const [, bin] = binsOf(manifest)[0] ?? [];
  // A program that knows no --help would do its real work instead.
  const answersHelp =
    bin &&
    /\.[cm]?js$/.test(bin) &&
    (needs.some((name) => ARGUMENT_PARSER.test(name)) ||
      survey.read(within(folder, bin)).includes('--help'));
  return {
    build: script('build', 'compile', 'docs:build', 'typecheck'),
    tests: listTests(survey, folder, needs),
    serve: script('dev', 'start', 'serve'),
    help: answersHelp ? { words: ['node', bin, '--help'], expect: /\S/ } : undefined,
  };
}

export function lacksDependencies(survey: Survey, folder: string): boolean {
  const { dependencies, devDependencies } = packageIn(survey, folder);
  return (
    Object.keys({ ...dependencies, ...devDependencies }).length > 0 &&
    !findAbove(survey, folder, 'node_modules') &&
    !findAbove(survey, folder, '.pnp.cjs')
  );
}

/** In the folder or above it, as far as the top of the repository. */
export function findAbove({ root }: Survey, folder: string, file: string): string | undefined {
  const top = findGitFolders(root)?.top ?? root;
  return ancestors(path.join(root, folder))
    .filter((each) => isInside(top, each))
    .map((each) => path.join(each, file))
    .find((each) => findStats(each));
}

const managerOf = (survey: Survey, folder: string): string =>
  /^(?:npm|pnpm|yarn|bun)(?=@)/.exec(packageIn(survey, '.').packageManager)?.[0] ??
  Object.entries(MANAGERS).find(([lock]) => findAbove(survey, folder, lock))?.[1] ??
  'npm';

/** Asks the runner itself: the `test` script would run the suite, and whatever comes before it. */
function listTests(survey: Survey, folder: string, needs: readonly string[]): Recipe | undefined {
  const script = findScript(packageIn(survey, folder), 'test') ?? '';
  const calls = parseShellCommands(script, folder).map(({ words }) => words);
  const usesNode = calls.some((words) => words[0] === 'node' && words.includes('--test'));
  const runner =
    RUNNERS.find(({ bin }) => calls.some((words) => words.includes(bin))) ??
    RUNNERS.find(({ name }) => needs.includes(name));
  if (usesNode) return listNodeTests(survey, folder);
  if (!runner)
    return script && !script.includes('no test specified')
      ? { skip: 'Specrill cannot list these tests without running them' }
      : undefined;

  const { name, bin, args, since, expect } = runner;
  const program = findAbove(survey, folder, `node_modules/.bin/${bin}`);
  const installed = findAbove(survey, folder, `node_modules/${name}/package.json`);
  if (!program || !installed) return { skip: `${name} is not installed` };
  const { version } = parsePackage(readContent(installed).text);
  if (version.localeCompare(since, 'en', { numeric: true }) < 0)
    return { skip: `${name} lists tests only from version ${since}` };
  const call = calls.find((words) => words.includes(bin)) ?? [];
  const scriptArgs = call.slice(call.indexOf(bin) + 1);
  const isConfig = (word = '') => /^(?:-c|--config|--root|--dir)$/.test(word);
  const kept = scriptArgs.filter((word, index) =>
    bin === 'mocha'
      ? !/^(?:-w|--watch)$/.test(word)
      : isConfig(word.split('=')[0]) || isConfig(scriptArgs[index - 1]),
  );
  const relative = relativePath(path.join(survey.root, folder), program);
  return { words: [relative, ...args, ...kept], expect };
}

/** Files are named, since `node --test` would also execute any other script in a test folder. */
function listNodeTests(survey: Survey, folder: string): Recipe {
  const candidates = filesIn(survey, folder).filter((file) => /test.*\.[cm]?[jt]s$/.test(file));
  const files = candidates
    .filter((file) => /\.[cm]?js$/.test(file))
    .slice(0, 200)
    .filter((file) => survey.read(within(folder, file)).includes('node:test'));
  if (files.length === 0 && candidates.length > 0)
    return { skip: 'no JavaScript test file imports node:test' };
  return {
    words: [
      'node',
      '--test',
      '--test-reporter=tap',
      '--test-name-pattern=^$',
      ...files.slice(0, 10),
    ],
    expect: /^# tests [1-9]/m,
  };
}
