import { createRequire } from 'node:module';
import { Argument, type Command } from 'commander';
import { HOSTS } from '../../core/runs/hosts/hook-payload';
import { addChange } from '../operation';

/** Setting Specrill up in an agent program, and the two commands that the program then calls. */
export function addHostCommands(program: Command): void {
  addChange(
    program,
    'setup',
    "install Specrill's hook, MCP server, instructions and skills for an agent",
    'setup',
  )
    .addArgument(new Argument('<host>', 'the agent program').choices(HOSTS))
    .option('--remove', 'uninstall them instead');
  const load = (bundle: string) => () => void createRequire(__filename)(`./${bundle}.js`);
  program
    .command('hook')
    .description("allow or deny an agent's tool call, read from standard input (used by the hook)")
    .addArgument(new Argument('<host>', 'the agent program').choices(HOSTS))
    .action(load('hook'));
  program
    .command('mcp')
    .description('run the MCP server over standard input and output')
    .action(load('mcp'));
}
