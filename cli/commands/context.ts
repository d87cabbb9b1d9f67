import type { Command } from 'commander';
import { excerpt } from '../../core/base/prose';
import { addQuery } from '../operation';

export function addContextCommands(program: Command): void {
  addQuery(
    program,
    'anchor <task>',
    'print everything an agent should read before it starts a task',
    'anchor',
    { render: ({ markdown }) => markdown },
  ).option('--md', 'print Markdown (the default)');
  addQuery(program, 'brief', 'summarise the project in at most 8,000 characters', 'brief', {
    render: ({ markdown }) => markdown,
  }).option('--full', 'print the whole summary, however long');

  const map = program.command('repo-map').description('read the feature map written by clawpatch');
  addQuery(map, 'list', 'list the features in .clawpatch/features', 'repo-map.list', {
    render: ({ features, count }, values) =>
      values.count
        ? String(count)
        : features
            .map(({ featureId, title }) => (title ? `${featureId}  ${excerpt(title)}` : featureId))
            .join('\n') || 'No features found in .clawpatch/features.',
  }).option('--count', 'print only the number of features');
}
