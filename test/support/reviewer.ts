import fs from 'node:fs';
import path from 'node:path';
import { FROZEN_LAMP } from './lamp';
import { Repo } from './repo';

interface Script {
  readonly answer?: string;
  readonly toolOutput?: string;
  readonly act?: 'crash' | 'hang' | 'flood' | 'error';
  /** A command that its host refused. */
  readonly denied?: string;
  /** Run in the project before answering. */
  readonly shell?: string;
}

/** Scripted executables under the names of the agent CLIs. */
export class Reviewer {
  readonly home = new Repo();
  readonly env = { PATH: `${this.home.root}${path.delimiter}${process.env.PATH ?? ''}` };

  constructor(script: Script = { answer: answerOf('SHIP') }, more: readonly string[] = []) {
    for (const name of ['codex', 'claude', 'copilot', 'cursor-agent', 'rp-cli', 'mine', ...more]) {
      this.home.write(
        name,
        `#!/bin/sh\nexec node "${path.join(__dirname, 'scripted-agent.cjs')}" "${this.home.root}" ${name} "$@"\n`,
      );
      fs.chmodSync(this.home.path(name), 0o755);
    }
    this.will(script);
  }

  will(script: Script): this {
    this.home.write('script.json', JSON.stringify(script));
    return this;
  }

  get calls(): { name: string; args: string[]; input: string; file?: string }[] {
    return this.home.has('calls.jsonl')
      ? (JSON.parse(
          `[${this.home.read('calls.jsonl').trim().replaceAll('\n', ',')}]`,
        ) as Reviewer['calls'])
      : [];
  }

  /** Runs `specrill review`, with codex unless something else chooses. */
  review(
    repo: Repo,
    args: readonly string[] = ['impl', 'fn-1.2'],
    env: NodeJS.ProcessEnv = {},
  ): Record<string, unknown> {
    const { code, stdout } = repo.run(['review', ...args, '--json'], {
      env: { FLOW_REVIEW_BACKEND: 'codex', ...this.env, ...env },
    });
    return { ...(JSON.parse(stdout) as object), exit: code };
  }
}

export const answerOf = (verdict: string, report: object = {}): string =>
  `I read it.\n\n\`\`\`json\n${JSON.stringify({ findings: [], ...report }, null, 2)}\n\`\`\`\n\n<verdict>${verdict}</verdict>`;

export const finding = (more: object = {}): object => ({
  severity: 'P1',
  confidence: 100,
  classification: 'introduced',
  title: 'Level goes negative',
  body: 'Nothing stops it at zero.',
  path: 'src/dim.ts',
  line: 2,
  ...more,
});

/** The lamp, with the dimmer committed on a branch. */
export function workedLamp(source = FROZEN_LAMP): Repo {
  const repo = Repo.of(source);
  repo.commit('Plan');
  repo.git('switch', '-qc', 'lamp/dimmer');
  repo
    .write('src/dim.ts', 'export function dim(level: number) {\n  return level - 1;\n}\n')
    .commit('Add the dimmer');
  return repo;
}

export const RECEIPT = '.flow/review-receipts/impl-fn-1-lamp.2.json';
