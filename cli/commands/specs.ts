import type { Command } from 'commander';
import { readInput } from '../input';
import { addChange, addQuery, DRY_RUN, renderDryRun } from '../operation';
import { exclusiveOption } from '../options';

export function addSpecCommands(program: Command): void {
  const spec = program.command('spec').description('create and change specs');
  addChange(
    spec,
    'create',
    'create a spec, using SPEC.md or spec.md as the template if there is one',
    'spec.create',
    async ({ plan, planFile }) => ({ plan: await readInput(planFile ?? plan) }),
  )
    .requiredOption('--title <text>', 'the title, from which the id is made')
    .option('--branch <name>', "the spec's branch (default: its id)")
    .option('--plan-file <file>', "read the spec's text from a file")
    .addOption(
      exclusiveOption('--plan <->', "read the spec's text from standard input", 'planFile'),
    )
    .option('--tracker-first', "base the id on a tracker issue's key")
    .option('--tracker-identifier <key>', 'the issue for --tracker-first, such as WOR-17');
  addChange(
    spec,
    'set-plan <spec>',
    "replace a spec's text",
    'spec.set-plan',
    async ({ file }) => ({
      text: await readInput(file),
    }),
  ).requiredOption('--file <file>', 'read the new text from a file');
  addChange(
    spec,
    'set-title <spec>',
    "change a spec's title, id and file names",
    'spec.set-title',
  ).requiredOption('--title <text>', 'the new title');
  addQuery(
    spec,
    'renumber <spec>',
    'give a spec the next unused number, as when two specs share one',
    'spec.renumber',
    {
      // A dry run shows the message too, since it lists the mentions to check.
      render: ({ message, would_write: paths }) =>
        [message, ...(paths ? [renderDryRun(paths)] : [])].join('\n'),
    },
  ).option(...DRY_RUN);
  addChange(spec, 'set-branch <spec>', "change a spec's branch", 'spec.set-branch').requiredOption(
    '--branch <name>',
    'the new branch',
  );
  addChange(
    spec,
    'add-criterion <spec> <text>',
    'add an acceptance criterion with the next unused R-ID',
    'spec.add-criterion',
  );
  addChange(spec, 'number <spec>', 'give R-IDs to the criteria that have none', 'spec.number');
  addChange(
    spec,
    'ready <spec>',
    'mark a spec as ready, so that pilot may work on it',
    'spec.ready',
    () => ({
      ready: true,
    }),
  );
  addChange(spec, 'unready <spec>', 'mark a spec as not ready', 'spec.ready', () => ({
    ready: false,
  }));
  addChange(spec, 'close <spec>', 'close a spec whose tasks are all done', 'spec.close')
    .option('--force', 'close it against the evidence; only for a person')
    .option('--reason <text>', 'why the evidence is overridden; shown in the pull request')
    .option('--retire <reason>', 'close it unfinished: superseded, moot or delivered-elsewhere')
    .option(
      '--by <ref>',
      'a spec or pull request that took its place; may be repeated',
      (ref: string, earlier: string[] | undefined) => [...(earlier ?? []), ref],
    );
  addChange(spec, 'reopen <spec>', 'open a closed or retired spec again', 'spec.reopen');
  addChange(
    spec,
    'set-no-plan <spec>',
    'build a spec through one implicit task, without a plan',
    'spec.no-plan',
    () => ({ skipsPlan: true }),
  );
  addChange(spec, 'clear-no-plan <spec>', 'undo set-no-plan', 'spec.no-plan', () => ({
    skipsPlan: false,
  }));
  addChange(spec, 'add-dep <spec> <on>', 'make a spec depend on another spec', 'spec.add-dep');
  addChange(
    spec,
    'rm-dep <spec> <on>',
    "remove a spec's dependency on another spec",
    'spec.rm-dep',
  );
  for (const kind of ['plan', 'completion']) {
    addChange(
      spec,
      `set-${kind}-review-status <spec>`,
      `record the result of a ${kind} review`,
      'spec.review-status',
      () => ({ kind }),
    )
      .requiredOption(
        '--status <status>',
        `the result: ship, needs_work, needs_human, unknown or ${kind === 'plan' ? 'stale' : 'not_required'}`,
      )
      .option('--if-current <status>', 'write only if this is the status now');
  }
}
