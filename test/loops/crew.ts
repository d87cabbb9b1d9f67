import fs from 'node:fs';
import path from 'node:path';
import { parseVerdictLine, type Verdict } from '../../core/loop-state/verdict-line';
import { GitHub } from '../support/github';
import { Repo } from '../support/repo';
import { answerOf } from '../support/reviewer';

/** What the scripted agent does when it is asked for one step. */
export interface Turn {
  /** Run in its working directory first. `$SUBJECT` is the spec or task that the prompt names. */
  readonly shell?: string;
  /** An object is printed as a JSON block. */
  readonly answer?: string | object;
}

export const SHIP: Turn = { answer: answerOf('SHIP') };
export const LAMP = 'fn-1-lamp';

export const taskOf = (name: string, satisfies: string[], after: number[] = []): object => ({
  title: `Build ${name}`,
  description: `Write src/${name}.txt.`,
  acceptance: ['It is there.'],
  satisfies,
  touches: ['src/**'],
  after,
});

const USUAL: Record<string, Turn[]> = {
  triage: [{ answer: { class: 'workable' } }],
  plan: [{ answer: { tasks: [taskOf('switch', ['R1']), taskOf('dimmer', ['R2'], [1])] } }],
  work: [{ shell: 'echo works >> src/$SUBJECT.txt', answer: { summary: 'It works.' } }],
  review: [SHIP],
};

export const READY_LAMP = `
    === specs/${LAMP}.json
    {"id": "${LAMP}", "title": "Lamp", "status": "open", "ready": true, "branch_name": "${LAMP}"}
    === specs/${LAMP}.md
    # Lamp
    ## Goal & Context
    A room needs light.
    ## Acceptance Criteria
    - **R1:** Lamp turns on.
    - **R2:** Lamp dims.`;

/** A project whose worker and reviewer are scripted, with an origin behind the real gh. */
export class Crew {
  private readonly home = new Repo();
  private script = USUAL;

  private constructor(
    readonly repo: Repo,
    readonly github: GitHub,
  ) {}

  /** The gate passes unless `src/broken` exists. */
  static async of(fixture = READY_LAMP, config: object = {}): Promise<Crew> {
    const repo = Repo.of(fixture).write('src/app.js', '');
    const agent = ['node', path.join(__dirname, 'scripted-crew.cjs')];
    const settings = {
      agents: { writer: agent, critic: agent },
      loops: { worker: 'writer', plan: true },
      gates: { test: 'test ! -e src/broken' },
    };
    repo
      .write('.flow/specrill.json', JSON.stringify(settings))
      .write('.flow/.gitignore', 'tmp/\nlocks/\n.locks/\npilot-runs/\n');
    repo
      .write('.flow/config.json', JSON.stringify({ review: { backend: 'critic' }, ...config }))
      .commit('Specify');
    return new Crew(repo, await GitHub.behind(repo)).will({});
  }

  get env(): Record<string, string> {
    return { ...this.github.env, CREW: this.home.root };
  }

  /** By step: `plan`, `work`, `qa`, `triage`, `review` and so on. Turns are taken in order, and the last repeats. */
  will(steps: Record<string, Turn | Turn[]>): this {
    this.script = {
      ...this.script,
      ...Object.fromEntries(Object.entries(steps).map(([step, turns]) => [step, [turns].flat()])),
    };
    for (const step of Object.keys(steps))
      fs.rmSync(this.home.path(`${step}.count`), { force: true });
    this.home.write('script.json', JSON.stringify(this.script));
    return this;
  }

  get calls(): { step: string; prompt: string; env: Record<string, string> }[] {
    const lines = this.home.has('calls.jsonl')
      ? this.home.read('calls.jsonl').trim().split('\n')
      : [];
    return lines.map((line) => JSON.parse(line) as Crew['calls'][number]);
  }

  /** Runs a loop's command, and reads the last line that it printed. */
  async run(
    args: readonly string[],
    env: NodeJS.ProcessEnv = {},
  ): Promise<Partial<Verdict> & { code: number | null; output: string }> {
    const { code, stdout, stderr } = await this.repo.start(args, { ...this.env, ...env });
    return {
      ...parseVerdictLine(stdout.trimEnd().split('\n').at(-1) ?? ''),
      code,
      output: stderr + stdout,
    };
  }
}
