import { Option, type Command } from 'commander';
import { dispatch } from '../../core/dispatch';
import { parseCount } from '../options';
import { caller, print, printJson, wantsJson } from '../output';
import { renderCoverage } from '../render/coverage';
import { printCheck, type Format } from '../render/check';

interface CheckOptions {
  all?: boolean;
  base?: string;
  fix?: boolean;
  maxWarnings?: number;
  format: Format;
}

export function addCheckCommands(program: Command): void {
  program
    .command('check')
    .description('report the mistakes in specs, tasks and knowledge; exits 1 on any error')
    .argument('[dir]', 'a folder in the project')
    .option('--all', 'check the history of closed specs too')
    .option('--base <ref>', 'check the history of closed specs that changed since this ref')
    .addOption(
      new Option('--format <format>', 'how to print the findings')
        .choices(['text', 'json', 'sarif', 'github'])
        .default('text'),
    )
    .option('--fix', 'apply the fixes that need no judgement')
    .option('--max-warnings <count>', 'exit 1 on more warnings than this', parseCount)
    .action(runCheck);

  program
    .command('coverage')
    .description('list each criterion with its state and tasks')
    .argument('[spec]', 'a spec id or its start, such as fn-7')
    .action(async (spec: string | undefined, _options, command: Command) => {
      const result = await dispatch('coverage', { spec }, caller());
      if (wantsJson(command)) printJson(result);
      else print(renderCoverage(result.specs));
    });
}

async function runCheck(
  dir: string | undefined,
  options: CheckOptions,
  command: Command,
): Promise<void> {
  const result = await dispatch('check', options, caller(dir));
  await printCheck(result, wantsJson(command) ? 'json' : options.format, options.maxWarnings);
}
