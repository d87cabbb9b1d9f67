import type { Command } from 'commander';
import { addChange } from '../operation';

export function addCriterionCommands(program: Command): void {
  const criterion = program
    .command('criterion')
    .description('decide on a criterion that changed after its task was done');
  addChange(
    criterion,
    'accept <spec> <id>',
    'record that only the wording changed, so that the finished tasks still count',
    'criterion.accept',
  );
  addChange(criterion, 'reopen <spec> <id>', 'add a task for the new words', 'criterion.reopen');
}
