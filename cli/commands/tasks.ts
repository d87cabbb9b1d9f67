import type { Command } from 'commander';
import { messageOf, Refusal, UsageError } from '../../core/base/errors';
import { readInput } from '../input';
import { addChange, type CommandValues } from '../operation';
import { exclusiveOption, parseInteger, parseList, repeated } from '../options';

/** The text of an option, or of the file that its companion option names. */
const textOf = async (values: CommandValues, name: string, fileOption = `${name}File`) =>
  (await readInput(values[fileOption])) ?? (values[name] as string | undefined);

export function addTaskCommands(program: Command): void {
  const task = program.command('task').description('create and change tasks');
  addChange(task, 'create', 'create a task', 'task.create', async (values) => ({
    description: await textOf(values, 'description'),
    acceptance: await textOf(values, 'acceptance'),
  }))
    .requiredOption('--spec <id>', 'the spec to add the task to')
    .requiredOption('--title <text>', "the task's title")
    .option('--deps <a,b>', 'the tasks that must be done first', parseList)
    .option('--satisfies <R1,R2>', 'the criteria that the task satisfies', parseList)
    .option('--priority <n>', 'the priority; lower numbers go first', parseInteger)
    .addOption(
      exclusiveOption(
        '--description <text>',
        'the text of the Description section',
        'descriptionFile',
      ),
    )
    .option('--description-file <file>', 'read the Description section from a file')
    .addOption(
      exclusiveOption(
        '--acceptance <text>',
        'the text of the Acceptance section',
        'acceptanceFile',
      ),
    )
    .option('--acceptance-file <file>', 'read the Acceptance section from a file')
    .option(
      '--require-empty-spec',
      'refuse if the spec has a task; after "spec set-no-plan", make its implicit task',
    );
  for (const section of ['Description', 'Acceptance']) {
    addChange(
      task,
      `set-${section.toLowerCase()} <task>`,
      `replace a task's ${section} section`,
      'task.set-section',
      async ({ file }) => ({ section, text: await readInput(file) }),
    ).requiredOption('--file <file>', 'read the new text from a file');
  }
  addChange(
    task,
    'reset <task>',
    'reset a done, blocked or retired task to todo',
    'task.reset',
  ).option('--cascade', 'also reset the done or blocked tasks that depend on it');
  addChange(
    task,
    'release <task>',
    'give up the claim on a task in progress, and return it to todo',
    'task.release',
  ).option('--force', 'release it even if someone else claimed it');
  addChange(
    program.command('dep').description('add dependencies between tasks'),
    'add <task> <on>',
    'make a task depend on another task of the same spec',
    'task.add-dep',
  );

  addChange(program, 'start <task>', 'claim a task and mark it in progress', 'task.start')
    .option('--resume', 'continue a task that you already claimed')
    .option('--reclaim', 'take over a task that someone else claimed, or continue your own')
    .option(
      '--force',
      'start even if the task is blocked, has unfinished dependencies or is claimed',
    )
    .option('--note <text>', 'add a note to the claim');
  addChange(
    program,
    'done <task>',
    'mark a task as done',
    'task.done',
    async (values) => ({
      summary: await textOf(values, 'summary'),
      evidence: parseEvidence(await textOf(values, 'evidence', 'evidenceJson')),
    }),
    { long: true },
  )
    .addOption(exclusiveOption('--summary <text>', 'a summary of what was done', 'summaryFile'))
    .option('--summary-file <file>', 'read the summary from a file')
    .addOption(
      exclusiveOption(
        '--evidence <json>',
        'the evidence, as a JSON object with "commits", "tests" and "prs"',
        'evidenceJson',
      ),
    )
    .option('--evidence-json <file>', 'read the evidence from a file')
    .option('--range <base..head>', 'add the commits of this range to the evidence')
    .option('--test <command>', 'add a test that was run to the evidence (repeatable)', repeated)
    .option(
      '--force',
      'finish even if it is not in progress or someone else claimed it, and for a person, against the evidence',
    )
    .option('--reason <text>', 'why the evidence is overridden; shown in the pull request');
  addChange(program, 'block <task>', 'mark a task as blocked', 'task.block', async (values) => ({
    reason: (await textOf(values, 'reason')) ?? missing('--reason or --reason-file'),
  }))
    .addOption(exclusiveOption('--reason <text>', 'why the task is blocked', 'reasonFile'))
    .option('--reason-file <file>', 'read the reason from a file');
  addChange(
    program,
    'unblock <task>',
    'return a blocked task to its previous status',
    'task.unblock',
  );
}

function parseEvidence(text: string | undefined): unknown {
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch (error) {
    throw new Refusal(
      'evidence-invalid',
      `The evidence is not JSON: ${messageOf(error)}.`,
      'Correct it, then try again.',
    );
  }
}

function missing(options: string): never {
  throw new UsageError(`Specify ${options}.`);
}
