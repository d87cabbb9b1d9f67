import type { RunResult } from '../../core/runs/change-run';
import { Repo } from '../support/repo';

export const DIM = 'src/dim/level.js';

const PLANNED = `
    === specs/fn-1-lamp.md
    # Lamp
    ## Acceptance Criteria
    - **R1:** Lamp dims.
    - **R2:** It never goes below zero.
    ## Boundaries
    - No colours.
    === tasks/fn-1-lamp.1.md
    ---
    satisfies: [R1, R2]
    ---
    # Fit the dimmer
    ## Description
    Lower the level by one.

    **Touches:** [src/dim/**, app/(shop)/[id]/page.tsx]
    ## Acceptance
    - [ ] The level falls.
    ## Done summary
    TBD
    ## Evidence
    === ${DIM}
    off
    === src/other.js
    other
    === check.js
    const fs = require('fs');
    const level = fs.readFileSync('${DIM}', 'utf8');
    fs.appendFileSync('.git/checks-run', 'x');
    console.log('took', Math.random() * 99, 'ms in', require('os').tmpdir() + '/t' + process.pid, new Date().toISOString());
    process.exit(level.startsWith('dims') ? 0 : 1);`;

/** A repository with one planned task, and the commands of an agent and a person on it. */
export class Guarded extends Repo {
  static planned(): Guarded {
    const repo = new Guarded(Repo.of(PLANNED).root);
    repo.commit('Plan');
    return repo;
  }

  static opened(...flags: string[]): Guarded {
    const repo = Guarded.planned();
    repo.must('run', 'open', 'fn-1.1', ...flags);
    return repo;
  }

  /** The reply of `specrill run …`, or its refusal. */
  step(verb: string, ...args: string[]): RunResult & { code?: string } {
    return JSON.parse(this.run(['run', verb, '--json', ...args]).stdout) as RunResult;
  }

  status(...args: string[]): RunResult {
    return this.step('status', ...args);
  }

  test(...flags: string[]): RunResult & { code?: string } {
    return this.step('check', ...flags, '--', 'node', 'check.js');
  }

  decide(decision: string, ...more: string[]): RunResult & { code?: string } {
    return this.step('resolve', '--decision', decision, '--reason', 'Seen.', ...more);
  }

  /** Works and tests, up to the stage after TEST. */
  tested(content = 'dims'): this {
    this.write(DIM, content).test();
    this.step('advance');
    return this;
  }

  get checksRun(): number {
    return this.has('.git/checks-run') ? this.read('.git/checks-run').length : 0;
  }

  /** The reason if the hook denies the call, else nothing. */
  hook(host: string, payload: object | string): string | undefined {
    const { code, stdout, stderr } = this.run(['hook', host], {
      input: typeof payload === 'string' ? payload : JSON.stringify({ cwd: this.root, ...payload }),
    });
    if (code !== 0 || stderr !== '') throw new Error(`The hook failed: ${stderr}`);
    if (stdout.trim() === (host === 'cursor' ? '{"permission":"allow"}' : '')) return undefined;
    const reply = JSON.parse(stdout) as {
      permission?: string;
      agent_message: string;
      hookSpecificOutput: Record<string, string>;
    };
    const [decision, reason] =
      host === 'cursor'
        ? [reply.permission, reply.agent_message]
        : [
            reply.hookSpecificOutput.permissionDecision,
            reply.hookSpecificOutput.permissionDecisionReason,
          ];
    if (decision !== 'deny' || !reason)
      throw new Error(`Neither an allowance nor a denial: ${stdout}`);
    return reason;
  }

  attempt(file: string, content = 'x'): string | undefined {
    return this.hook('claude', {
      tool_name: 'Write',
      tool_input: { file_path: this.path(file), content },
    });
  }
}
