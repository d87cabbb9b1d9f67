import { Help, type Command } from 'commander';
import { UsageError } from '../core/base/errors';
import { listed, quote } from '../core/base/prose';
import { print } from './output';

/** In the order of use. With the rest of the first page, they fit a screen of 24 by 80. */
export const EVERYDAY = [
  ['next', 'show the next step, why, and its command'],
  ['init', 'start a project in this repository'],
  ['setup <host>', 'connect a coding agent'],
  ['spec create', 'start a spec'],
  ['check', 'find mistakes in specs, tasks and knowledge'],
  ['task create', 'add a task to a spec'],
  ['run open <task>', 'claim a task and start work on it'],
  ['prove [spec]', 'run the tests and show which criteria hold'],
  ['review', 'have another model review a plan, a task or a spec'],
  ['pr create <spec>', 'push the branch and open the pull request'],
  ['list', 'list the specs with their tasks'],
  ['search <text>', 'find specs, criteria, tasks, decisions and knowledge'],
] as const;

/** Makes the program's own help one screen, and adds `help` for the rest. */
export function addHelp(program: Command): void {
  program
    .helpCommand(false)
    .command('help [command...]')
    .description('show the everyday commands, or the help of one command')
    .option('--all', 'list every command')
    .action((names: string[], { all }: { all?: boolean }) => {
      const command = names.reduce(requireSubcommand, program);
      const isWhole = all && command === program;
      print(isWhole ? renderAll(program) : command.helpInformation());
    });
  // Last, because a command takes over the help settings that its parent had when it was added.
  program.configureHelp({ formatHelp: renderEveryday });
}

function requireSubcommand(parent: Command, name: string): Command {
  const found = parent.commands.find((each) => [each.name(), ...each.aliases()].includes(name));
  if (found) return found;
  // What follows a command that has none beneath it is that command's arguments.
  if (parent.commands.length === 0) return parent;
  if (parent.parent)
    throw new UsageError(
      `${quote(parent.name())} has no command ${quote(name)}. It has ${listed(
        parent.commands.map((each) => each.name()),
        Infinity,
      )}.`,
    );
  throw new UsageError(`There is no command ${quote(name)}. See "specrill help --all".`);
}

function renderEveryday(program: Command, help: Help): string {
  const row = (term: string, text: string) => `  ${term.padEnd(18)}${text}`;
  return [
    `Usage: ${help.commandUsage(program)}`,
    program.description(),
    '',
    'Everyday commands:',
    ...EVERYDAY.map(([usage, text]) => row(usage, text)),
    '',
    'Options:',
    ...help.visibleOptions(program).map(({ flags, description }) => row(flags, description)),
    '',
    'See "specrill help <command>" for one command, "specrill help --all" for all.',
    '',
  ].join('\n');
}

function renderAll(program: Command): string {
  const help = new Help();
  help.prepareContext({ helpWidth: process.stdout.isTTY ? process.stdout.columns : undefined });
  return help.formatHelp(program, help);
}
