import type { Command } from 'commander';
import { dispatch } from '../../core/dispatch';
import { confirm, isInteractive } from '../input';
import { addQuery, type CommandValues } from '../operation';
import { caller, plain } from '../output';

export function addPrimeCommands(program: Command): void {
  const render = ({ message }: { message: string }) => message;
  const prime = addQuery(
    program,
    'prime',
    'check whether an agent can build, test and start this project; asks before running commands, and exits 1 if a required check fails',
    'prime',
    {
      prepare: confirmCommands,
      render,
      long: true,
      exitCode: ({ gates }) => Number(gates.some(({ status }) => status === 'failed')),
    },
  )
    .option('--yes', 'run the commands without asking')
    .option(
      '--confirm <token>',
      'run the commands only if they still match this token from "prime plan"',
    );
  addQuery(prime, 'classify', 'show what kind of repository this is, and why', 'prime.classify', {
    render,
  });
  addQuery(prime, 'plan', 'list the commands that prime would run', 'prime.plan', {
    render: ({ message, skipped, token }) =>
      [
        message || 'There is no command to run.',
        ...skipped.map(
          ({ step, folder, command, reason }) =>
            `Skipped in ${folder}: ${command || step} (${reason})`,
        ),
        ...(message ? [`To run exactly these commands, use prime --confirm ${token}.`] : []),
      ].join('\n'),
  });
}

async function confirmCommands({ yes, confirm: planToken }: CommandValues): Promise<CommandValues> {
  if (yes || planToken) return { run: true };
  if (!isInteractive()) return {};
  const { message, token } = await dispatch('prime.plan', {}, caller());
  if (!message) return {};
  // With --json, standard output is for the result alone.
  process.stderr.write(`${plain(message)}\n`);
  return { run: await confirm('Run these commands?'), confirm: token };
}
