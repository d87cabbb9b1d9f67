import { createRequire } from 'node:module';
import type { Command } from 'commander';

export function addLspCommand(program: Command): void {
  program
    .command('lsp')
    .description('run the language server, for any editor')
    .option('--stdio', 'communicate over standard input and output (the default)')
    .option('--clientProcessId <pid>', 'exit when the process with this id exits')
    .action(({ stdio }: { stdio?: boolean }) => {
      // The server is a bundle of its own, and takes its transport from the command line.
      if (!stdio) process.argv.push('--stdio');
      createRequire(__filename)('./server.js');
    });
}
