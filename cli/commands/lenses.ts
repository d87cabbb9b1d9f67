import type { Command } from 'commander';
import { isInteractive } from '../input';
import { addChange } from '../operation';

export function addLensCommands(program: Command): void {
  const lens = program
    .command('lens')
    .description('write the project, a spec or a pull request as an HTML page');
  addChange(
    lens,
    'project',
    'write a page with every open spec, what waits and what is stuck',
    'lens',
    () => ({ kind: 'project' }),
  );
  addChange(
    lens,
    'spec <spec>',
    'write a page with a spec, its task graph and its coverage',
    'lens',
    ({ open }) => ({ kind: 'spec', open: open ?? isInteractive() }),
  )
    .option('--open', 'open the page in Lavish, if installed (the default in a terminal)')
    .option('--no-open', 'do not open the page');
  addChange(
    lens,
    'pr <spec>',
    "write a page that compares the branch's diff with the spec's criteria",
    'lens',
    () => ({
      kind: 'pr',
    }),
  ).option('--base <ref>', 'the branch to merge into');
}
