import { dispatch } from '../../core/dispatch';
import type { OperationName } from '../../core/operations/contracts';
import type { Step } from '../../core/steps/step';
import { BLANKS, Journey } from '../support/journey';

/** Takes a journey's steps in this process, by their `call`, as the editor does. A refusal is thrown. */
export class Walker extends Journey {
  call(name: OperationName, input: object = {}, dryRun = false): Promise<unknown> {
    const env = { ...process.env, ...this.env };
    return dispatch(name, input as never, { cwd: this.repo.root, env, trusted: true, dryRun });
  }

  async next(spec?: string): Promise<Step> {
    return ((await this.call('next', { spec })) as { step: Step }).step;
  }

  async take(step: Step): Promise<void> {
    const { call, command, task } = step;
    this.prepare(step);
    const verb = /^specrill run (?!open)(\w+)/.exec(command)?.[1];
    if (verb) await this.call(`run.${verb}` as OperationName, { task, ...inputOf(command) });
    else if (call.kind === 'git') for (const args of call.commands) this.repo.git(...args);
    else {
      const answers = call.asks.map(({ key, words }) => [
        key,
        words ? BLANKS[key]?.split(' ') : BLANKS[key],
      ]);
      await this.call(call.operation, { ...call.input, ...Object.fromEntries(answers) } as object);
    }
  }

  /** Takes each step before the first that has this name, and returns the names of all. */
  async until(name: Step['name'], spec?: string): Promise<string[]> {
    const names: string[] = [];
    for (let count = 0; count < 60; count++) {
      const step = await this.next(spec);
      if (names.at(-1) !== step.name) names.push(step.name);
      if (step.name === name) return names;
      await this.take(step);
    }
    throw new Error(`No ${name} after: ${names.join(' ')}`);
  }
}

/** A run's own command, as the input of its operation. */
function inputOf(command: string): object {
  const options = [...command.matchAll(/--([\w-]*) <?([^\s>|]+)/g)];
  return Object.fromEntries(
    options.map(([, key = '', value = '']): [string, unknown] =>
      key === ''
        ? ['command', BLANKS.command?.split(' ')]
        : key === 'max-commands'
          ? ['maxCommands', 50]
          : [key, BLANKS[value] ?? value],
    ),
  );
}
