import { Option, type Command } from 'commander';
import { UsageError } from '../../core/base/errors';
import { addQuery, type CommandValues } from '../operation';
import { repeated } from '../options';
import { proveMarkdown } from '../render/markdown';
import { renderProve } from '../render/proof';

export function addProveCommand(program: Command): void {
  addQuery(
    program,
    'prove [spec] [command...]',
    'run the tests and show whether each criterion holds; exits 1 if one is failing',
    'prove',
    {
      prepare: splitAtDashes,
      render: (result, { format }) => (format === 'markdown' ? proveMarkdown : renderProve)(result),
      exitCode: ({ passed }) => (passed ? 0 : 1),
      long: true,
    },
  )
    .usage('[options] [spec] [-- command...]')
    .option('--report <glob>', 'read the JUnit XML reports here (repeatable)', repeated)
    .option('--require', 'exit 1 unless every criterion is passing')
    .option('--base <ref>', 'with --require, ask only for the criteria finished since this ref')
    .option('--import', 'run nothing, and read the reports that are already there')
    .addOption(
      new Option('--format <format>', 'how to print the results')
        .choices(['text', 'markdown'])
        .default('text'),
    );
}

/** The parser joins what stands before and after `--`. */
function splitAtDashes({ spec, command: rest }: CommandValues): CommandValues {
  const at = process.argv.indexOf('--');
  const command = at < 0 ? [] : process.argv.slice(at + 1);
  const before = (spec === undefined ? 0 : 1 + (rest as string[]).length) - command.length;
  if (before > 1)
    throw new UsageError('Name one spec at most. Put a command after "--", and quote a glob.');
  return { command, spec: before === 1 ? spec : undefined };
}
