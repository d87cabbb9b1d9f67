import type { Command } from 'commander';
import { parseCount, parseList } from '../../options';
import { addLoop } from './loop-command';

export function addRalphCommand(program: Command): void {
  addLoop(
    program,
    'ralph',
    'have agents implement and close every spec that has tasks, unattended',
    'ralph',
  )
    .option('--specs <a,b>', 'work only on these specs, in this order', parseList)
    .option('--max-iterations <n>', 'stop after this many steps', parseCount)
    .option('--dry-run', 'show the next step without running it');
}
