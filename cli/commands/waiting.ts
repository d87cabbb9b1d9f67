import type { Command } from 'commander';
import { groupBy } from '../../core/base/collections';
import { excerpt } from '../../core/base/prose';
import type { Output } from '../../core/dispatch';
import { readStandardInput } from '../input';
import { addChange, addQuery } from '../operation';

/** What waits for a person. */
export function addWaitingCommands(program: Command): void {
  addQuery(
    program,
    'inbox',
    'list the questions, requests and conflicts that need a person',
    'inbox',
    { render: renderInbox },
  ).option('--owner <role>', 'show only the questions for this role');
  const question = program.command('question').description('ask and answer questions about a spec');
  addChange(
    question,
    'ask <spec> <text>',
    'add a question to a spec, which parks the spec until it is answered',
    'question.ask',
  );
  addChange(
    question,
    'answer <spec> <id> <answer>',
    'answer a question and mark it as answered',
    'question.answer',
  );
}

/** What is for anyone comes first, and then each role's questions under its name. */
function renderInbox({ items }: Output<'inbox'>): string {
  const line = (item: (typeof items)[number]) =>
    `${'task' in item ? `${item.task} ${item.kind}` : `${item.spec} ${item.id}`}  ${excerpt(item.text, /^(?:conflict|blocked|undone)$/.test(item.kind) ? 1000 : 200)}${'line' in item ? `\n  ${item.file}:${item.line}  ${item.next}` : ''}`;
  const byOwner = groupBy(items, (item) => ('owner' in item ? item.owner : null));
  return (
    [
      ...(byOwner.get(null) ?? []).map(line),
      ...[...byOwner].flatMap(([owner, own]) =>
        owner === null ? [] : [`For ${owner}:`, ...own.map((item) => `  ${line(item)}`)],
      ),
    ].join('\n') || 'The inbox is empty.'
  );
}

/** How the loops' last ticks ended. */
export function addVerdictCommands(program: Command): void {
  const verdict = program
    .command('verdict')
    .description('record and list the results of loop steps');
  addQuery(
    verdict,
    'record',
    'record the last verdict line of a loop transcript read from standard input',
    'verdict.record',
    {
      prepare: async () => ({ transcript: await readStandardInput() }),
      render: ({ message }) => message,
    },
  );
  addQuery(verdict, 'list', 'list the verdicts, newest first', 'verdict.list', {
    render: ({ verdicts }) =>
      verdicts
        .map(
          ({ time, loop, verdict: name, fields }) =>
            `${time}  ${loop} ${name}  ${excerpt(Object.values(fields).join(' · '), 160)}`,
        )
        .join('\n') || 'No verdicts yet.',
  });
}
