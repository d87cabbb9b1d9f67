import type { Command } from 'commander';
import { addLoop } from './loop-command';

export function addLandCommand(program: Command): void {
  addLoop(
    program,
    'land [pr]',
    'run one step towards merging the pull request of each finished spec, or the one given by number, address, spec or branch',
    'land',
  )
    .option('--merge', 'merge a pull request once its checks and reviews pass')
    .option('--loop', 'repeat until no work is left or a person is needed')
    .option('--dry-run', 'show the next step without running it');
}
