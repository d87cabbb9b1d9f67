import type { Command } from 'commander';
import { UsageError } from '../../core/base/errors';
import { addQuery, runOperation } from '../operation';
import { exclusiveOption } from '../options';
import {
  renderList,
  renderNext,
  renderReady,
  renderReadySpecs,
  renderShown,
  renderStatus,
} from '../render/work';

export function addQueryCommands(program: Command): void {
  addQuery(program, 'status', 'count specs and tasks by status', 'status', {
    render: renderStatus,
  });
  addQuery(program, 'specs', 'list the specs', 'specs', {
    render: ({ specs }) => renderList(specs, []),
  });
  addQuery(program, 'list', 'list the specs with their tasks', 'list', {
    render: ({ specs, tasks }) => renderList(specs, tasks),
  });
  addQuery(program, 'tasks', 'list tasks', 'tasks', {
    render: ({ tasks }) => renderList([], tasks),
  })
    .option('--spec <id>', "show only this spec's tasks")
    .option(
      '--status <status>',
      'show only this recorded status: todo, in_progress, blocked, done or retired',
    );
  addQuery(program, 'show <id>', 'show the status and other fields of a spec or task', 'show', {
    render: renderShown,
  });
  addQuery(program, 'cat <id>', 'print the Markdown of a spec or task', 'cat', {
    render: ({ text }) => text,
  });

  program
    .command('ready')
    .description('list the tasks or specs that can be worked on')
    .addOption(
      exclusiveOption('--spec <id>', "list this spec's ready, started and blocked tasks", 'all'),
    )
    .option('--all', 'list the open specs')
    .action(({ spec, all }: { spec?: string; all?: boolean }, command: Command) => {
      if (!spec && !all) throw new UsageError('Specify --spec or --all.');
      return spec
        ? runOperation(command, 'ready.tasks', { render: renderReady })
        : runOperation(command, 'ready.specs', { render: renderReadySpecs });
    });

  addQuery(program, 'next [spec]', 'show the next step, who takes it, and its command', 'next', {
    render: renderNext,
  })
    .option(
      '--specs-file <file>',
      'consider only the specs in this JSON file\'s "specs" list, in order',
    )
    .option('--require-plan-review', "require a SHIP plan review before a spec's tasks")
    .option('--require-completion-review', "require a SHIP completion review after a spec's tasks");
}
