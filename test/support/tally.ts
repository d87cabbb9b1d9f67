import type { Reporter, TestModule } from 'vitest/node';

/** Ends the name of a suite that is skipped for want of the corpus. */
export const NO_CORPUS = ' (skipped: SPECRILL_CORPUS is not set)';

/** Ends the run with the corpus suites that were skipped, and one plain line for logs that a program reads. */
export default class Tally implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]): void {
    const skipped = modules
      .flatMap((module) => [...module.children.allSuites()])
      .filter(({ name }) => name.endsWith(NO_CORPUS))
      .map(({ module, name }) => `  ${module.relativeModuleId}: ${name.replace(NO_CORPUS, '')}`);
    if (skipped.length > 0)
      console.log(
        [
          'These corpus suites were skipped. Set SPECRILL_CORPUS to run them.',
          ...skipped.sort(),
        ].join('\n'),
      );

    const count = (state: 'passed' | 'failed' | 'skipped') =>
      modules.flatMap((module) => [...module.children.allTests(state)]).length;
    const broken = modules.filter((module) => module.errors().length > 0).length;
    console.log(
      `${count('passed')} passed, ${count('failed') + broken} failed, ${count('skipped')} skipped`,
    );
  }
}
