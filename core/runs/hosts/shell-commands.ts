import type { ToolCall } from './hook-payload';

// The hook runs this, so nothing here may load a library. It reads commands as an honest agent
// writes them: a guardrail, and no sandbox.

/** One program that a command line starts. */
export interface Invocation {
  /** As it was written. */
  readonly file: string;
  readonly program: string;
  readonly args: readonly string[];
  /** Variables and launchers. */
  readonly prefix: readonly string[];
  /** The files that its output is sent to. */
  readonly redirected: readonly string[];
}

/** Words that come before the program that really runs. */
const PREFIX =
  /^(?:\w+=.*|-.*|\d+[smh]?|[{!]|if|then|elif|else|do|while|until|env|export|command|exec|time|timeout|nohup|sudo|xargs|npx|bunx?|npm|pnpm|yarn|dlx|x|uv|run|node|python3?)$/s;

/** In order, with the scripts that are passed to a shell. */
export function invocationsIn(command: ToolCall['command']): Invocation[] {
  return (typeof command === 'string' ? commandsIn(command) : [command ?? []]).flatMap((words) => {
    const isValue = (at: number) =>
      /^(?:--package|--unset|>)$/.test(words[at - 1] ?? '') ||
      (words[at - 1] === '-u' && words.slice(0, at).includes('env')) ||
      (words[at - 1] === '-p' && words.slice(0, at).includes('npx'));
    const at = words.findIndex(
      (word, index) =>
        word !== '>' && !isValue(index) && !PREFIX.test(word) && !PREFIX.test(programOf(word)),
    );
    const prefix = at < 0 ? words : words.slice(0, at);
    const [file = '', ...args] = words.slice(prefix.length);
    const program = programOf(file);
    const redirected = words.filter((_, index) => words[index - 1] === '>');
    const isShell = /^(?:(?:ba|z|da)?sh|pwsh|powershell|eval)$/.test(program);
    const script = isShell ? args.findIndex((arg) => !arg.startsWith('-')) : -1;
    return [
      { file, program, args, prefix, redirected },
      ...(script < 0 ? [] : invocationsIn(args.slice(script).join(' '))),
    ];
  });
}

/** `$FLOWCTL`, `.flow/bin/flowctl.py` and `flowctl@4` all name flowctl. */
const programOf = (word: string) =>
  (word.split(/[\\/]/).at(-1) ?? '')
    .replace(/^\$\{?|\}$|\.(?:py|exe|cmd)$|@.*/gi, '')
    .toLowerCase();

/** The simple commands of a line, as unquoted words. Every output redirection becomes the word `>`. */
function commandsIn(line: string): string[][] {
  const text = line
    .replace(/\r\n/g, '\n')
    .replace(/\\\n/g, ' ')
    // The body of a here-document is data.
    .replace(/<<-? *(['"]?)(\w+)\1(.*)\n[^]*?^\t*\2$/gm, '$3');
  const commands: string[][] = [[]];
  const inner: string[][] = [];
  for (const [token] of text.matchAll(
    /#.*|>[>|&]?|[;&|()`\n]|(?:'[^']*'|"(?:\\[^]|[^"\\])*"|\\.|[^\s;&|()`>'"\\])+/g,
  )) {
    if (token.startsWith('#')) continue;
    if (/^[;&|()`\n]$/.test(token)) commands.push([]);
    else commands.at(-1)?.push(token.startsWith('>') ? '>' : unquoted(token));
    for (const [, script = ''] of token.replace(/^'[^']*'/, '').matchAll(/\$\(([^()]*)\)/g))
      inner.push(...commandsIn(script));
  }
  return [...commands, ...inner];
}

const unquoted = (word: string) =>
  word.replace(
    /'([^']*)'|"((?:\\[^]|[^"\\])*)"/g,
    (_, single?: string, double?: string) => single ?? double?.replaceAll('\\"', '"') ?? '',
  );
