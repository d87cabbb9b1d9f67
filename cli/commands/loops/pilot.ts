import { Argument, Option, type Command } from 'commander';
import { counted, excerpt } from '../../../core/base/prose';
import { ACTIONS } from '../../../core/loop-state/pilot-log';
import { addChange, addQuery } from '../../operation';
import { parseCount } from '../../options';
import { addLoop } from './loop-command';

export function addPilotCommands(program: Command): void {
  const pilot = addLoop(
    program,
    'pilot',
    'run one step on a ready spec: plan, review, implement, test or open a pull request',
    'pilot',
  )
    .option('--spec <id>', 'work only on this spec')
    .option('--plan', 'plan a spec that has no tasks, instead of building it as one task')
    .option('--backlog', 'check each spec first, and ask a question if it is unclear')
    .addOption(new Option('--auto', 'same as --backlog').implies({ backlog: true }))
    .option('--loop', 'repeat until no work is left or a person is needed')
    .option('--dry-run', 'show the next step without running it');
  const strikes = pilot
    .command('strikes')
    .description('list or clear strikes (steps that made no progress)');
  addQuery(strikes, 'list', 'list the strikes of each spec', 'strikes.list', {
    render: (result) =>
      Object.entries(result.strikes)
        .map(
          ([id, { count, stage, reason }]) =>
            `${id}  ${count}/2 at ${stage ?? '-'}${reason ? `: ${excerpt(reason, 160)}` : ''}`,
        )
        .join('\n') || 'No strikes.',
  });
  addQuery(strikes, 'clear <spec>', "clear a spec's strikes", 'strikes.clear', {
    render: ({ message }) => message,
  });
  addQuery(program, 'loop', 'pause, resume or stop the loop in this work tree', 'loop.control', {
    render: ({ message }) => message,
  }).addArgument(
    new Argument('<action>', 'what to do with the loop').choices(['pause', 'resume', 'stop']),
  );

  const log = program
    .command('pilot-log')
    .description('record and summarise what "pilot --backlog" decided');
  addChange(log, 'append', 'add a decision to the log', 'pilot-log.append')
    .requiredOption('--id <id>', 'the spec or issue that the decision is about')
    .addOption(
      new Option('--action <action>', 'what happened').choices(ACTIONS).makeOptionMandatory(),
    )
    .option('--stage <stage>', 'the stage at which it happened')
    .option('--cost-tokens <n>', 'the number of tokens that the agent reported using', parseCount);
  addQuery(
    log,
    'summary',
    "show how much work progressed without a person's help",
    'pilot-log.summary',
    {
      render: ({
        count,
        efficiency: {
          items,
          movedWithoutQuestion,
          movedAfterAnswer,
          parked,
          changes,
          tokensPerChange,
        },
      }) =>
        [
          `${counted(count, 'step')} on ${counted(items, 'item')}`,
          `${movedWithoutQuestion}% progressed without a question, ${movedAfterAnswer}% after an answer, and ${parked}% are waiting for one`,
          `${counted(changes, 'pull request')}${tokensPerChange === null ? '' : `, at ${tokensPerChange} tokens each`}`,
        ].join('\n'),
    },
  );
}
