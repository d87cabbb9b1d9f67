import type { Command } from 'commander';
import { excerpt } from '../../core/base/prose';
import { addChange, addQuery } from '../operation';
import { parseList } from '../options';

export function addGlossaryCommands(program: Command): void {
  const glossary = program
    .command('glossary')
    .description('list, read and add terms in GLOSSARY.md');
  addQuery(
    glossary,
    'list',
    'list the terms in the glossaries of this folder and its parents, nearest first',
    'glossary.list',
    {
      render: ({ groups }) =>
        groups
          .flatMap(({ path, entries }) => [
            path,
            ...entries.map(({ term, definition }) => `  ${term}: ${excerpt(definition)}`),
          ])
          .join('\n') || 'No GLOSSARY.md found in this folder or its parents.',
    },
  );
  addQuery(
    glossary,
    'read <term>',
    "print a term's definition from the nearest glossary that has it",
    'glossary.read',
    {
      render: ({ markdown }) => markdown,
    },
  );
  addChange(glossary, 'add <term>', 'add or update a term in the nearest glossary', 'glossary.add')
    .requiredOption('--definition <text>', 'what the term means')
    .option('--avoid <a,b>', 'words to avoid in favour of this term', parseList)
    .option('--relates-to <x,y>', 'related terms', parseList);
}
