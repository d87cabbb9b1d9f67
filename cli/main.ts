import { CommanderError } from 'commander';
import { fail } from './failure';
import { buildProgram } from './program';

const program = buildProgram();
// It stays the program itself if the arguments are refused.
let running = program;
program
  .hook('preAction', (_program, command) => void (running = command))
  .parseAsync()
  .catch((error: unknown) => {
    // The help and the version end this way too.
    if (!(error instanceof CommanderError && error.exitCode === 0)) fail(error, running);
  });
