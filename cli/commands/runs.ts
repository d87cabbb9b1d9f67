import { Option, type Command } from 'commander';
import { DECISIONS } from '../../core/runs/blockers';
import { addChange, addQuery, type CommandValues } from '../operation';
import { parseCount, parseList, repeated } from '../options';

const ACTION = [
  '--action <id>',
  'the action id from the previous output, so that a retry is not applied twice',
] as const;
const render = ({ message, text }: { message?: string; text: string }) =>
  [message, text].filter(Boolean).join('\n\n');
const renameRepeatedOptions = ({ path, repo }: CommandValues) => ({ paths: path, repos: repo });

export function addRunCommands(program: Command): void {
  const run = program
    .command('run')
    .description('work on a task in a resumable run that limits its paths and commands');
  const withBudget = (command: Command) =>
    command
      .option('--max-commands <n>', 'allow this many check commands', parseCount)
      .option('--allow-full-suite', 'allow running a whole test suite')
      .option('--allow-manual', 'allow asking a person to check something by hand');

  withBudget(
    addQuery(
      run,
      'open <task>',
      'claim a task, start or resume its run and print its anchor',
      'run.open',
      {
        prepare: renameRepeatedOptions,
        render: ({ message, anchor }) => render({ message, text: anchor }),
      },
    ),
  )
    .option('--request <text>', 'what the user asked for (default: taken from the task)')
    .option(
      '--path <glob>',
      "allow changes to these paths instead of the task's (repeatable)",
      repeated,
    )
    .option(
      '--repo <name=folder>',
      'add another repository; write its paths as name::path (repeatable)',
      repeated,
    )
    .addOption(
      new Option(
        '--profile <profile>',
        'use "light" to skip the step where a person confirms the explanation of the change',
      ).choices(['full', 'light']),
    );

  addQuery(run, 'status [task]', "show a run's stage and its next step", 'run.status', {
    render,
  })
    .option('--action <id>', 'also show whether this action took effect')
    .option(
      '--operation <name>',
      'the command that --action was used with: advance, check, finish or resolve',
    );

  addQuery(
    run,
    'advance [task]',
    'move a run to its next stage, or back to a stage that is stale',
    'run.advance',
    {
      render,
      exitCode: ({ blocker }) => (blocker?.kind === 'scope' ? 1 : 0),
      long: true,
    },
  )
    .option(...ACTION)
    .option('--via <transition>', 'take this transition, as listed by "run status --json"')
    .option('--reason <text>', 'the reason for going back to an earlier stage')
    .option('--explain <text>', 'an explanation of the change, for a person to confirm')
    .option('--summary <text>', "the text of the task's Done summary");

  addQuery(
    run,
    'check [words...]',
    'run a command and record its result, as in: run check [task] -- <command>',
    'run.check',
    {
      prepare: splitAtDashes,
      render,
      exitCode: ({ blocker, checks }) =>
        blocker ? Number(blocker.kind !== 'manual') : Number(!checks.at(-1)?.passed),
      long: true,
    },
  )
    .option(...ACTION)
    .option(
      '--criteria <R1,R2>',
      "the criteria that the command proves (default: all of the task's)",
      parseList,
    )
    .option('--full', 'count the command as a whole test suite')
    .option('--manual <text>', 'ask a person to check this instead of running a command')
    .option('--reason <text>', 'why a check that the budget does not cover is necessary');

  addQuery(run, 'finish [task]', 'run the gates and finish a checked task', 'run.finish', {
    render,
    exitCode: ({ blocker }) => (blocker?.kind === 'scope' ? 1 : 0),
    long: true,
  })
    .requiredOption('--summary <text>', "what changed and why, for the task's Done summary")
    .option(...ACTION);

  withBudget(
    addQuery(
      run,
      'resolve [task]',
      "answer a run's request or raise its budget (not available to agents)",
      'run.resolve',
      {
        prepare: renameRepeatedOptions,
        render,
      },
    ),
  )
    .requiredOption('--reason <text>', 'the reason for the decision')
    .addOption(new Option('--decision <decision>', 'the answer to the request').choices(DECISIONS))
    .option(
      '--path <glob>',
      'with --decision expand: add these paths to the scope (repeatable)',
      repeated,
    )
    .option(...ACTION);
  addChange(
    run,
    'cancel [task]',
    'cancel a run without undoing its changes',
    'run.cancel',
  ).requiredOption('--reason <text>', 'the reason for cancelling');
}

/** The parser joins what stands before and after `--`. */
function splitAtDashes({ words }: CommandValues): CommandValues {
  const at = process.argv.indexOf('--');
  const command = at < 0 ? [] : process.argv.slice(at + 1);
  return {
    command,
    task: (words as string[]).length > command.length ? (words as string[])[0] : undefined,
  };
}
