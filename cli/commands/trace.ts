import type { Command } from 'commander';
import { addQuery } from '../operation';
import { renderImpact } from '../render/impact';
import { renderWhy } from '../render/why';

export function addTraceCommands(program: Command): void {
  addQuery(
    program,
    'why <file>',
    'show the tasks, criteria, commits and decisions behind a file, or behind file:line',
    'why',
    { render: (result, { all }) => renderWhy(result, all === true) },
  ).option('--all', 'show every task and decision, not only the strongest');
  addQuery(
    program,
    'impact [paths...]',
    "list the criteria that some paths, or the branch's changes, put at risk, with the tests to run",
    'impact',
    { render: renderImpact },
  )
    .option('--base <ref>', 'take what has changed since this branch or commit')
    .option('--all', 'include the criteria that rest only on files which many specs changed');
}
