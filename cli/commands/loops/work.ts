import type { Command } from 'commander';
import { parseCount } from '../../options';
import { addLoop } from './loop-command';

export function addWorkCommand(program: Command): void {
  addLoop(program, 'work <spec>', "have agents implement a spec's tasks", 'work')
    .option('--parallel <n>', 'run up to n tasks at once, each in its own work tree', parseCount)
    .option('--dry-run', 'show which tasks would start first');
}
