import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import type { Step } from '../../core/steps/step';
import { CLI, Repo, type Exit } from './repo';
import { answerOf, finding, Reviewer } from './reviewer';

export const SPEC_ID = 'fn-1-lamp';

const SPEC_TEXT = `# Lamp

## Goal & Context
A room needs light.

## Acceptance Criteria
- **R1:** The lamp turns on.
- **R2:** The lamp dims.
`;

/** Writes JUnit XML. A test passes if the lamp's file has its word. */
const TESTS = `mkdir -p .flow/tmp
code=0
one() {
  if grep -q "$2" src/lamp.txt; then fault=''; else fault="<failure message='no $2'/>"; code=1; fi
  echo "<testcase name='fn-1 $1 $2' file='test.sh'>$fault</testcase>"
}
{ echo '<testsuite>'; one R1 shines; one R2 dims; echo '</testsuite>'; } > .flow/tmp/junit.xml
exit $code
`;

export const JOURNEY_SETTINGS = {
  gates: { lint: 'test ! -e src/broken' },
  prove: { command: 'sh test.sh', report: '.flow/tmp/junit.xml' },
  runs: { profile: 'light' },
};

/** What goes in place of each word in angle brackets. */
export const BLANKS: Readonly<Record<string, string>> = {
  title: 'Lamp',
  description: 'Build the lamp. **Touches:** `src/**`, `test.sh`',
  acceptance: 'It shines.',
  answer: 'Warm white.',
  command: 'grep -q shines src/lamp.txt',
  text: 'The lamp shines.',
  summary: 'The lamp shines.',
  why: 'Agreed.',
};

/**
 * An empty repository, and the edits of someone who builds a lamp in it. They forget the dimmer, so
 * a test fails, and the reviewer finds a fault until the lamp has a floor. They run no command:
 * that is for the test, through the front end that it is about.
 */
export class Journey {
  readonly repo = Repo.of();
  readonly reviewer = new Reviewer();
  readonly env: Record<string, string> = { ...this.reviewer.env };

  constructor(
    private readonly settings: object = JOURNEY_SETTINGS,
    reviews = true,
  ) {
    if (reviews) this.env.FLOW_REVIEW_BACKEND = 'codex';
    this.reviewer.home.write('specrill', `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`);
    fs.chmodSync(this.reviewer.home.path('specrill'), 0o755);
  }

  /** Call it before the step's command. */
  prepare({ name, edit, command }: Pick<Step, 'name' | 'edit' | 'command'>): void {
    const { repo } = this;
    if (name === 'create-spec') repo.write('.flow/specrill.json', JSON.stringify(this.settings));
    if (name === 'write-spec') repo.write(edit?.file ?? '', SPEC_TEXT);
    if (name === 'work' && command.includes(' check ')) this.add('shines').write('test.sh', TESTS);
    if (name === 'fix-tests') {
      fs.rmSync(repo.path('src/broken'), { force: true });
      this.add('dims');
    }
    if (name === 'fix-findings') this.add('has a floor');
    if (name === 'review-plan') this.reviewer.will({ answer: answerOf('SHIP') });
    if (name === 'review') this.reviewer.will({ answer: this.verdict() });
  }

  /** The step's command with its blanks filled in. */
  lineOf({ command }: Pick<Step, 'command'>): string {
    return command.replace(/"?<([^>]+)>"?/g, (_, key: string) => {
      const text = BLANKS[key] ?? key.split('|')[0] ?? '';
      return key === 'command' ? text : `'${text}'`;
    });
  }

  /** In a shell that has `specrill` on its PATH. */
  type(line: string): Exit {
    const { status, stdout, stderr } = spawnSync('sh', ['-c', line], {
      cwd: this.repo.root,
      env: { ...process.env, ...this.env },
      encoding: 'utf8',
    });
    return { code: status, stdout, stderr };
  }

  private get lamp(): string {
    return this.repo.has('src/lamp.txt') ? this.repo.read('src/lamp.txt') : '';
  }

  private add(word: string): Repo {
    return this.repo.write('src/lamp.txt', `${this.lamp}${word}\n`);
  }

  private verdict(): string {
    const fault = finding({ path: 'src/lamp.txt', line: 1 });
    // Each round that found the fault gave it a number of its own.
    const earlier = [1, 2, 3, 4].map((ordinal) => ({ ordinal, status: 'fixed' }));
    return this.lamp.includes('floor')
      ? answerOf('SHIP', { earlier })
      : answerOf('NEEDS_WORK', { findings: [fault] });
  }
}
