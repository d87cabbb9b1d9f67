import os from 'node:os';
import { nodeRecipes } from './node-recipes';
import type { Recipe, Recipes } from './recipe';
import { findMakefile, MAKEFILES } from './scripts';
import { filesIn, within, type Survey } from './survey';

export type Shape = 'web-service' | 'web-app' | 'desktop' | 'cli' | 'plugin' | 'library' | 'prose';

export interface Stack {
  readonly id: string;
  /** Its lines in the size count. */
  readonly kind: string;
  readonly manifests: readonly string[];
  /** In a manifest that gathers others. */
  readonly workspace?: RegExp;
  /** Matched against the manifests' text, less development dependencies where they are apart. */
  readonly markers: Partial<Record<Shape, RegExp>>;
  /** Source that listens on a port. */
  readonly serves?: RegExp;
  /** The path of a program's entry point. */
  readonly main?: RegExp;
  readonly recipes: (survey: Survey, folder: string, manifest: string) => Recipes;
}

export const TEST_FILE =
  /[._](?:test|spec)\.[cm]?[jt]sx?$|(?:^|\/)test_[^/]*\.py$|_test\.(?:py|go)$|(?:^|\/)(?:tests?|__tests__)\/.*\.(?:[cm]?[jt]sx?|py|rs|java|kt|sh|c|cpp)$/;

const JVM_MARKERS = {
  'web-service': /spring-boot-starter-web\w*|quarkus|micronaut|ktor-server|dropwizard/,
  desktop: /javafx/,
  cli: /picocli/,
  plugin: /(?<=<packaging>)maven-plugin|java-gradle-plugin/,
};
const UNITTEST =
  'import unittest,sys; l=unittest.TestLoader(); n=l.discover(sys.argv[1]).countTestCases(); print(*l.errors, n, "tests"); sys.exit(bool(l.errors))';

const when = (condition: boolean, recipe: Recipe) => (condition ? recipe : undefined);
const hasFile = (survey: Survey, folder: string, name: RegExp) =>
  filesIn(survey, folder).some((file) => name.test(file));

/** Every command is the offline form, since a download would be an installation. */
export const STACKS: readonly Stack[] = [
  {
    id: 'node',
    kind: 'node',
    manifests: ['package.json'],
    workspace: /"workspaces"\s*:/,
    markers: {
      'web-service': /"(?:express|fastify|koa|hono|@nestjs\/core|@hapi\/hapi)"/,
      'web-app':
        /"(?:next|nuxt|astro|react-scripts|@angular\/core|@sveltejs\/kit)"|"vite(?: dev)?"(?!:)/,
      desktop: /"(?:electron|@tauri-apps\/api)"|"electron \./,
      cli: /"bin":/,
      plugin: /(?<="engines":\{[^}]*)"vscode"|"(?:eslint|vite|rollup|babel)-plugin-[^"]*"(?!:)/,
      library: /"exports":|"types":/,
    },
    serves: /createServer\([^]*\.listen\(/,
    recipes: nodeRecipes,
  },
  {
    id: 'python',
    kind: 'python',
    manifests: ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt', 'Pipfile'],
    workspace: /^\[tool\.uv\.workspace\]/m,
    markers: {
      'web-service': /(?<=^|["'])(?:django|flask|fastapi|starlette)(?![\w-])/im,
      desktop: /\b(?:pyqt\d|pyside\d|kivy)\b/i,
      cli: /\[(?:project|tool\.poetry)\.scripts\]|console_scripts/,
    },
    recipes(survey, folder, manifest) {
      const python =
        ['.venv/bin/python', '.venv/Scripts/python.exe'].find((file) =>
          survey.has(within(folder, file)),
        ) ?? (process.platform === 'win32' ? 'python' : 'python3');
      const sources = filesIn(survey, folder).filter((file) => file.endsWith('.py'));
      const tops = [...new Set(sources.map((file) => `./${file.replace(/\/.*/, '')}`))];
      const tests = sources.filter((file) => TEST_FILE.test(file));
      const isUnittest =
        !manifest.includes('pytest') &&
        tests.slice(0, 20).some((file) => survey.read(within(folder, file)).includes('unittest'));
      const start = tests.some((file) => file.startsWith('tests/')) ? 'tests' : '.';
      return {
        build: when(tops.length > 0, {
          words: [python, '-m', 'compileall', '-q', '-x', 'fixtures|testdata|templates', ...tops],
        }),
        tests: isUnittest
          ? { words: [python, '-c', UNITTEST, start], expect: /[1-9]\d* tests/ }
          : when(tests.length > 0 || manifest.includes('pytest'), {
              words: [python, '-m', 'pytest', '--collect-only', '-q', '-p', 'no:cacheprovider'],
            }),
        serve: when(sources.includes('manage.py'), {
          words: [python, 'manage.py', 'runserver', '--noreload'],
        }),
      };
    },
  },
  {
    id: 'go',
    kind: 'go',
    manifests: ['go.mod'],
    markers: {
      'web-service': /(?:gin-gonic\/gin|labstack\/echo|gofiber\/fiber|go-chi\/chi)(?!.*indirect)/,
      desktop: /fyne\.io|wailsapp/,
    },
    serves: /\.ListenAndServe(?:TLS)?\(/,
    main: /^(?:cmd\/[^/]+\/)?main\.go$/,
    recipes(survey, folder, manifest) {
      const main = filesIn(survey, folder).find((file) => this.main?.test(file));
      const run = ['go', 'run', `./${main?.replace(/\/?main\.go$/, '') ?? ''}`];
      return {
        build: { words: ['go', 'build', '-o', os.devNull, './...'] },
        tests: when(hasFile(survey, folder, /_test\.go$/), {
          words: ['go', 'test', '-list', '.', './...'],
          expect: /^(?:Test|Example|Fuzz|Benchmark)/m,
        }),
        serve: when(main !== undefined, { words: run }),
        help: when(/spf13\/cobra|urfave\/cli/.test(manifest), { words: [...run, '--help'] }),
      };
    },
  },
  {
    id: 'rust',
    kind: 'rust',
    manifests: ['Cargo.toml'],
    workspace: /^\[workspace\]/m,
    markers: {
      'web-service': /^(?:axum|actix-web|rocket|warp)\b/m,
      desktop: /^(?:tauri|eframe|iced)\b/m,
      library: /^\[lib\]/m,
    },
    main: /^src\/(?:main|bin\/[^/]+)\.rs$/,
    recipes(survey, folder, manifest) {
      const sources = filesIn(survey, folder).filter((file) => file.endsWith('.rs'));
      const isTested = sources
        .slice(0, 200)
        .some((file) => /#\[(?:\w+::)?test\b/.test(survey.read(within(folder, file))));
      const run = ['cargo', 'run', '--offline'];
      return {
        build: { words: ['cargo', 'build', '--offline'] },
        tests: when(isTested, {
          words: ['cargo', 'test', '--offline', '--', '--list'],
          expect: /: test$/m,
        }),
        serve: when(sources.includes('src/main.rs'), { words: run }),
        help: when(/^clap\b/m.test(manifest), { words: [...run, '--', '--help'] }),
      };
    },
  },
  {
    id: 'maven',
    kind: 'jvm',
    manifests: ['pom.xml'],
    workspace: /<modules>/,
    markers: JVM_MARKERS,
    recipes: (survey, folder, manifest) => ({
      build: { words: ['mvn', '-B', '-o', 'compile'] },
      tests: when(hasFile(survey, folder, /(?:^|\/)src\/test\//), {
        words: ['mvn', '-B', '-o', 'test-compile'],
      }),
      serve: when(manifest.includes('spring-boot-maven-plugin'), {
        words: ['mvn', '-B', '-o', 'spring-boot:run'],
      }),
    }),
  },
  {
    id: 'gradle',
    kind: 'jvm',
    manifests: ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'],
    workspace: /^include\b/m,
    markers: JVM_MARKERS,
    recipes(survey, folder, manifest) {
      const gradle = (task: string) => ({ words: ['gradle', '--offline', '--no-daemon', task] });
      return {
        build: gradle('assemble'),
        tests: when(hasFile(survey, folder, /(?:^|\/)src\/test\//), gradle('testClasses')),
        serve: when(manifest.includes('org.springframework.boot'), gradle('bootRun')),
      };
    },
  },
  {
    id: 'make',
    kind: 'other',
    manifests: MAKEFILES,
    markers: { 'web-service': /^serve(?=:)/m },
    main: /^(?:src\/)?main\.(?:c|cc|cpp)$/,
    recipes(survey, folder) {
      const makefile = findMakefile(survey, folder);
      const target = (...names: string[]) => {
        const name = names.find((each) => makefile?.targets.has(each));
        return name ? { words: ['make', name] } : undefined;
      };
      const goal = makefile?.defaultGoal ?? '';
      return {
        build:
          target('build', 'all', 'html') ??
          (/^(?:help|clean|test|check|run|serve|dev)/.test(goal) ? undefined : target(goal)),
        tests:
          target('list-tests', 'test-list') ??
          (target('test', 'check') && {
            skip: 'Make cannot list tests without running them; add a "list-tests" target',
          }),
        serve: target('serve'),
      };
    },
  },
];
