import { Option, type Command } from 'commander';
import { UsageError } from '../../core/base/errors';
import { dispatch } from '../../core/dispatch';
import { parseCount } from '../options';
import { printNextStep } from '../next-step';
import { caller, print, printJson, wantsJson } from '../output';
import { printCheck, type Format } from '../render/check';
import { renderCoverage } from '../render/coverage';

interface CheckOptions {
  all?: boolean;
  base?: string;
  fix?: boolean;
  dryRun?: boolean;
  maxWarnings?: number;
  format: Format;
}

export function addCheckCommands(program: Command): void {
  program
    .command('check')
    .description('find mistakes in specs, tasks and knowledge (exits 1 if there are errors)')
    .argument('[dir]', 'a folder in the project')
    .option('--all', 'check the history of closed specs too')
    .option('--base <ref>', 'check the history of closed specs that changed since this ref')
    .addOption(
      new Option('--format <format>', 'how to print the findings')
        .choices(['text', 'json', 'sarif', 'github', 'markdown'])
        .default('text'),
    )
    .option('--fix', 'apply the safe fixes')
    .option('--dry-run', 'with --fix, list the fixes without applying them')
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
  const { dryRun, fix } = options;
  if (dryRun && !fix)
    throw new UsageError('--dry-run needs --fix. Without --fix, check writes nothing.');
  const result = await dispatch('check', options, { ...caller(dir), dryRun });
  await printCheck(result, wantsJson(command) ? 'json' : options.format, options.maxWarnings);
  if (fix && options.format === 'text')
    await printNextStep(command, 'check', { values: {}, result: {}, cwd: dir });
}
