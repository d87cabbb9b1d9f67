import { isRecord } from '../../base/collections';
import { readObjectFile } from '../../config/flow-config';
import type { OtherFiles } from '../../workspace/other-files';

export interface Runner {
  readonly name: string;
  readonly command: string;
  readonly report: string;
  /** What has to be installed first. */
  readonly needs?: string;
}

/** Git ignores this folder, and `prove` makes it. */
const REPORT = '.flow/tmp/junit.xml';

const NODE_REPORTERS = `--test-reporter=spec --test-reporter-destination=stdout --test-reporter=junit --test-reporter-destination`;

/** The project's test runner, by its manifests, with a command that makes it write JUnit XML. */
export function findRunner(files: OtherFiles, report = REPORT): Runner | undefined {
  const says = (pattern: RegExp, ...names: string[]) =>
    names.some((name) => pattern.test(files.file(name)?.text ?? ''));
  const has = (...names: string[]) => names.some((name) => files.exists(name));
  const script = findScriptRunner(files, report);
  if (script) return script;
  if (
    has('pytest.ini', 'conftest.py', 'tests/conftest.py') ||
    says(
      /\bpytest\b/,
      'pyproject.toml',
      'setup.cfg',
      'tox.ini',
      'requirements.txt',
      'requirements-dev.txt',
    )
  ) {
    const prefix = has('uv.lock') ? 'uv run ' : has('poetry.lock') ? 'poetry run ' : '';
    return { name: 'pytest', command: `${prefix}pytest --junitxml=${report}`, report };
  }
  if (has('go.mod'))
    return {
      name: 'Go',
      command: `gotestsum --junitfile ${report} ./...`,
      report,
      needs: 'gotestsum',
    };
  if (has('pom.xml'))
    return {
      name: 'Maven',
      command: `${has('mvnw') ? './mvnw' : 'mvn'} test`,
      report: '**/target/surefire-reports/TEST-*.xml',
    };
  if (has('build.gradle', 'build.gradle.kts'))
    // Gradle writes no report for tests that are up to date.
    return {
      name: 'Gradle',
      command: `${has('gradlew') ? './gradlew' : 'gradle'} cleanTest test`,
      report: '**/build/test-results/**/*.xml',
    };
  return undefined;
}

function findScriptRunner(files: OtherFiles, report: string): Runner | undefined {
  const { scripts, dependencies, devDependencies } =
    readObjectFile(files.file('package.json')).raw ?? {};
  const script = isRecord(scripts) && typeof scripts.test === 'string' ? scripts.test : '';
  const has = (name: string) =>
    [dependencies, devDependencies].some((each) => isRecord(each) && name in each);
  const runner = (name: string, command: string, needs?: string) => ({
    name,
    command,
    report,
    needs,
  });

  // Node takes its options only before the files, so they cannot be passed through "npm test".
  const node = /\bnode\b[^&|;]*? --test(?= |$)/;
  if (node.test(script))
    return runner(
      'node:test',
      script
        .replace(/ --test-reporter(?:-destination)?[= ]\S+/g, '')
        .replace(node, `$& ${NODE_REPORTERS}=${report}`),
    );
  const known = ['vitest', 'jest', 'mocha'];
  const name = known.find((each) => new RegExp(`\\b${each}\\b`).test(script)) ?? known.find(has);
  if (name === 'vitest')
    return runner(
      'Vitest',
      `npx vitest run --reporter=default --reporter=junit --outputFile.junit=${report}`,
    );
  if (name === 'jest')
    return {
      ...runner(
        'Jest',
        'npx jest --reporters=default --reporters=jest-junit',
        has('jest-junit') ? undefined : 'jest-junit',
      ),
      report: 'junit.xml',
    };
  if (name === 'mocha')
    return runner('Mocha', `npx mocha --reporter xunit --reporter-option output=${report}`);
  return undefined;
}
