import type { Command } from 'commander';
import { UsageError } from '../../core/base/errors';
import { addChange, addQuery } from '../operation';
import { exclusiveOption } from '../options';
import { renderValidation } from '../render/validate';

export function addProjectCommands(program: Command): void {
  addChange(program, 'init', 'create the .flow folder, or add its missing files', 'init');
  addQuery(program, 'doctor', 'check the setup and show what is missing', 'doctor', {
    render: ({ findings }) =>
      findings.map(({ state, name, text }) => state.padEnd(9) + name.padEnd(11) + text).join('\n'),
    exitCode: ({ ok }) => Number(!ok),
  });
  addQuery(program, 'detect', 'find the .flow folder and print its path', 'detect', {
    render: ({ path, issues }) =>
      path ? [path, ...issues].join('\n') : 'No .flow folder found in this folder or its parents.',
  });

  const config = program
    .command('config')
    .description('read and change settings in .flow/config.json and .flow/specrill.json');
  addQuery(
    config,
    'get [key]',
    'print a setting, such as review.backend, or all settings, including defaults',
    'config.get',
    {
      render: ({ value }) => (typeof value === 'string' ? value : JSON.stringify(value, null, 2)),
    },
  );
  addChange(
    config,
    'set <key> <value>',
    'change a setting; true, false, null, whole numbers and JSON are stored as such, not as text',
    'config.set',
  );

  addQuery(
    program,
    'validate',
    'check the structure of specs and tasks as flowctl does; exits 1 on any error',
    'validate',
    {
      prepare({ spec, all }) {
        if (!spec && !all) throw new UsageError('Specify --spec or --all.');
        return {};
      },
      render(result) {
        const parts = result.specs
          ? [{ errors: result.root_errors, warnings: result.root_warnings }, ...result.specs]
          : [result];
        return renderValidation(parts, result.valid);
      },
      exitCode: ({ valid }) => (valid ? 0 : 1),
    },
  )
    .addOption(exclusiveOption('--spec <id>', 'validate this spec', 'all'))
    .option('--all', 'validate every spec');
}
