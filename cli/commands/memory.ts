import type { Command } from 'commander';
import { excerpt } from '../../core/base/prose';
import { readInput } from '../input';
import { addChange, addQuery } from '../operation';
import { parseCount, parseList } from '../options';

export function addMemoryCommands(program: Command): void {
  const memory = program
    .command('memory')
    .description('record and search past bugs, decisions and lessons');
  addChange(memory, 'init', 'create a folder for each category of memory', 'memory.init');
  addChange(memory, 'add [content]', 'add a memory entry', 'memory.add', async ({ bodyFile }) => ({
    body: await readInput(bodyFile),
  }))
    .option('--track <track>', 'the kind of entry: bug or knowledge')
    .option('--category <name>', 'the category within the track')
    .option('--title <text>', 'a one-line title')
    .option('--body-file <file>', "read the entry's text from a file")
    .option('--module <path>', 'the file or folder that the entry is about')
    .option('--tags <a,b>', 'tags to add (repeatable)', (text, earlier: string[] | undefined) => [
      ...(earlier ?? []),
      ...parseTags(text),
    ])
    .option('--update <id>', 'add the text and tags to this entry instead of making a new one')
    .option('--no-overlap-check', 'do not look for entries that this one repeats')
    .option(
      '--type <type>',
      'deprecated: pitfall, convention or decision, for the track and category',
    )
    .option('--problem-type <type>', 'for a bug: the type of problem (default: from the category)')
    .option('--symptoms <text>', 'for a bug: what went wrong')
    .option('--root-cause <text>', 'for a bug: what caused it')
    .option('--resolution-type <type>', 'for a bug: fix, workaround, documentation or refactor')
    .option('--applies-when <text>', 'for knowledge: when it applies')
    .option('--decision-status <status>', 'for a decision: proposed, accepted or superseded')
    .option('--superseded-by <id>', 'for a decision: the entry that replaces it')
    .option(
      '--alternatives-considered <a,b>',
      'for a decision: the options that were rejected',
      parseList,
    );

  const listing = (entries: readonly { entry_id: string; title: string }[]) =>
    entries.map(({ entry_id, title }) => `${entry_id}\n  ${excerpt(title, 120)}`).join('\n') ||
    'No entries.';
  for (const command of [
    addQuery(memory, 'list', 'list memory entries', 'memory.list', {
      render: ({ entries, warnings = [] }) => [listing(entries), ...warnings].join('\n'),
    }),
    addQuery(memory, 'search <query>', 'search memory entries, best match first', 'memory.search', {
      render: ({ matches, warnings = [] }) => [listing(matches), ...warnings].join('\n'),
    })
      .option('--module <path>', 'show only entries about this file or folder')
      .option('--tags <a,b>', 'show only entries with one of these tags', parseTags)
      .option('--limit <n>', 'show at most n entries', parseCount),
  ]) {
    command
      .option('--track <track>', 'show only this track: bug or knowledge')
      .option('--category <name>', 'show only this category')
      .option(
        '--status <status>',
        'show only this status: active (the default), stale, hardened or all',
      );
  }
  addQuery(memory, 'read <id>', 'print a memory entry', 'memory.read', {
    render: ({ title, body }) => `# ${title}\n\n${body}`,
  });
}

/** A tag in double quotes may hold commas. */
const parseTags = (text: string) =>
  (text.match(/\s*"[^"]*"|[^,]+/g) ?? [])
    .map((tag) => tag.trim().replace(/^"(.*)"$/, '$1'))
    .filter(Boolean);
