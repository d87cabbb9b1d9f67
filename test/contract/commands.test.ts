import { expect, test } from 'vitest';
import { findBroken, loadFacts, note, RECORDING, type Facts } from './facts';
import { Project } from './project';

const empty = new Project();

test('every released command takes the arguments and flags that it took', async () => {
  const released = loadFacts('commands');
  const today: Facts = new Map();
  // The released names are asked for one by one, so a command may be hidden or become an alias.
  const queue = new Set(released.keys());
  const pending = queue.values();
  const work = async () => {
    for (const command of pending) {
      const help = await findHelp(command);
      if (!help) continue;
      const words = [...argumentCounts(help), ...flagsIn(help)];
      const unlisted = [...(released.get(command) ?? [])].filter((word) => !words.includes(word));
      for (const word of unlisted) if (await takesHidden(command, word)) words.push(word);
      note(today, command, words);
      if (!RECORDING) continue;
      // The program's own help names only the everyday commands.
      const listing = command === 'specrill' ? (await run('help --all')).stdout : help;
      for (const name of subcommandsIn(listing)) queue.add(`${command} ${name}`);
    }
  };
  await Promise.all(Array.from({ length: RECORDING ? 1 : 3 }, work));
  expect(findBroken('commands', today)).toEqual([]);
});

const run = (line: string) => empty.run(line.replace(/^specrill/, ''));

async function findHelp(command: string): Promise<string | undefined> {
  const { stdout } = await run(`${command} --help`);
  // An unknown command gets its parent's help, and an alias that of its target.
  const named = /^Usage: ([^[<\n]*)/.exec(stdout)?.[1]?.trim().split(' ') ?? [];
  return named.length === command.split(' ').length ? stdout : undefined;
}

/** `args=1` for each number of arguments that it takes, and `args=many` if there is no limit. */
function argumentCounts(help: string): string[] {
  const args: string[] = help.split('\n')[0]?.match(/<.+?>|\[(?!options\]|command\]).+?\]/g) ?? [];
  const least = args.filter((arg) => arg.startsWith('<')).length;
  const counts = Array.from({ length: args.length - least + 1 }, (_, more) => least + more);
  return [...counts, ...(args.at(-1)?.includes('...') ? ['many'] : [])].map((n) => `args=${n}`);
}

/** `--flag`, `--flag=` if it takes a value, and `--flag=choice`. Global flags are the program's own. */
function flagsIn(help: string): string[] {
  const entries = help.replace(/^Global Options:\n(?: .*\n)*/m, '').split(/\n(?= {0,2}\S)/);
  return entries.flatMap((entry) => {
    const [, names, value] = /^ {2}(-[\w-]+(?:, -[\w-]+)*)( [<[])?/.exec(entry) ?? [];
    if (!names || names.endsWith('--help')) return [];
    const choices = /\(choices:([^)]*)/.exec(entry)?.[1]?.match(/[\w-]+(?=")/g) ?? [];
    return names
      .split(', ')
      .flatMap((name) => (value ? ['', ...choices].map((choice) => `${name}=${choice}`) : [name]));
  });
}

const subcommandsIn = (help: string): string[] =>
  help.split('\n')[0]?.includes('[command]')
    ? [...help.matchAll(/^ {2}([a-z][\w|-]*)/gm)]
        .flatMap(([, names = '']) => names.split('|'))
        .filter((name) => name !== 'help')
    : [];

/** The parser names the first flag that it does not know, once it has those that it demands. */
async function takesHidden(command: string, word: string, demanded = ''): Promise<boolean> {
  if (!word.startsWith('-')) return false;
  const { stderr } = await run(`${command}${demanded} ${word.replace(/=$/, '=1')} --no-such-flag`);
  const missing = /required option '(--[\w-]+)/.exec(stderr)?.[1];
  return missing && !demanded.includes(`${missing}=`)
    ? takesHidden(command, word, `${demanded} ${missing}=1`)
    : stderr.includes('--no-such-flag');
}
