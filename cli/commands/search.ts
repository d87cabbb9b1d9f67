import type { Command } from 'commander';
import { quote } from '../../core/base/prose';
import type { Output } from '../../core/dispatch';
import { SEARCH_KINDS } from '../../core/search/kinds';
import { addQuery, type CommandValues } from '../operation';
import { parseCount } from '../options';

export function addSearchCommand(program: Command): void {
  addQuery(
    program,
    'search <text...>',
    'find specs, criteria, tasks, decisions, answers, memory and topics, best first',
    'search',
    { prepare: (values) => ({ text: textOf(values) }), render },
  )
    .option('--kind <kind>', `show only one of: ${SEARCH_KINDS.join(', ')}`)
    .option('--limit <n>', 'show at most this many (default: 20)', parseCount);
}

const textOf = ({ text }: CommandValues) => (text as string[]).join(' ');

function render({ results, total, partial }: Output<'search'>, values: CommandValues): string {
  if (total === 0) return `Nothing matches ${quote(textOf(values))}.`;
  return [
    ...(partial ? ['Nothing has all of these words. These have some.'] : []),
    ...results.map(({ kind, id, file, line, text, snippet }) =>
      [`${kind} ${id}`, text, snippet, `${file}:${line}`].filter(Boolean).join('\n  '),
    ),
    ...(total > results.length
      ? [`Showing ${results.length} of ${total}. Add a word, or use --kind or --limit.`]
      : []),
  ].join('\n');
}
