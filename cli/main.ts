import { CommanderError } from 'commander';
import { fail } from './failure';
import { wantsJson } from './output';
import { buildProgram } from './program';

const program = buildProgram();
// It stays the program itself if the arguments are refused.
let running = program;
program.hook('preAction', (_program, command) => void (running = command));

async function run(args: readonly string[]): Promise<void> {
  // An action on the program would also take every misspelt command, as its argument.
  if (args.some((arg) => arg !== '--json')) {
    await program.parseAsync();
    return;
  }
  program.parseOptions([...args]);
  await (await import('./standing')).printStanding(wantsJson(program));
}

run(process.argv.slice(2)).catch((error: unknown) => {
  // The help and the version end this way too.
  if (!(error instanceof CommanderError && error.exitCode === 0)) fail(error, running);
});
