import { Option, type Command } from 'commander';
import { dispatch } from '../../core/dispatch';
import { caller, print, printJson, wantsJson } from '../output';

interface DiffOptions {
  base?: string;
  format: 'text' | 'markdown';
}

export function addDiffCommand(program: Command): void {
  program
    .command('diff')
    .description('list the criteria that were added, removed, reworded, renumbered or retired')
    .argument('[spec]', 'a spec id or its start, such as fn-7')
    .option(
      '--base <ref>',
      'compare with the merge base with this ref (default: the default branch)',
    )
    .addOption(
      new Option('--format <format>', 'how to print the changes')
        .choices(['text', 'markdown'])
        .default('text'),
    )
    .action(async (spec: string | undefined, { base, format }: DiffOptions, command: Command) => {
      const result = await dispatch('diff', { spec, base }, caller());
      if (wantsJson(command)) printJson({ success: true, ...result });
      else print((await import('../render/diff')).renderDiff(result, format));
    });
}
