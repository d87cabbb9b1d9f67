import type { Command } from 'commander';
import { readInput } from '../input';
import { addQuery, type CommandValues } from '../operation';

export function addPrCommands(program: Command): void {
  const pr = program.command('pr').description("preview, create or update a spec's pull request");
  const prepare = async ({ walkthrough }: CommandValues) => ({
    walkthrough: await readInput(walkthrough),
  });
  const sending = { prepare, render: ({ message }: { message: string }) => message, long: true };
  const commands = [
    addQuery(pr, 'body <spec>', 'print the pull request description', 'pr.body', {
      prepare,
      render: ({ body }) => body,
    }),
    addQuery(
      pr,
      'create <spec>',
      'push the branch and create the pull request with gh',
      'pr.create',
      sending,
    )
      .option('--draft', 'create a draft even if the work is complete')
      .option('--dry-run', 'show what would happen without pushing'),
    addQuery(
      pr,
      'update <spec>',
      'push the branch and replace the pull request description',
      'pr.update',
      sending,
    ).option('--dry-run', 'show what would happen without pushing'),
  ];
  for (const command of commands.slice(1))
    command
      .option('--close', 'close the spec on this branch first, in a commit of its own')
      .option('--expect <digest>', 'send only what "pr body --json" showed with this digest');
  for (const command of commands)
    command
      .option('--base <branch>', 'the branch to merge into')
      .option('--spec-only', 'describe only the spec, in a draft pull request')
      .option('--walkthrough <file>', 'include this Markdown file as a walkthrough of the change');
}
