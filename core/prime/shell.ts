import path from 'node:path';
import { within } from './survey';

/** A program with its arguments, and the folder that earlier `cd`s have led to. */
export interface ShellCommand {
  readonly words: readonly string[];
  readonly folder: string;
}

const TOKEN = /#.*|\d*[<>]+&?\s*[^\s;&|<>]*>?|[\n;&|()`]|(?:"[^"]*"|'[^']*'|\\.|[^\s;&|()`<>"'])+/g;
const PREFIX =
  /^(?:\w+=.*|if|then|else|elif|do|while|until|!|\{|env|cross-env|exec|time|nohup|command)$/s;

/** The simple commands in shell text. It expands nothing, and reads both arms of a condition. */
export function parseShellCommands(text: string, start: string): ShellCommand[] {
  const calls: ShellCommand[] = [];
  const outer: string[] = [];
  let [folder, words] = [start, [] as string[]];
  const joined = text.replaceAll('\\\n', ' ').replace(/<<-?\s*['"]?(\w+)[^]*?^\s*\1$/gm, '');
  for (const token of [...(joined.match(TOKEN) ?? []), '\n']) {
    if (/^[\n;&|()`]$/.test(token)) {
      if (words[0] === 'cd') folder = within(folder, words[1] ?? '.');
      else if (words.length > 0) calls.push({ words, folder });
      words = [];
      if (token === '(') outer.push(folder);
      if (token === ')') folder = outer.pop() ?? folder;
    } else if (/^<.+>$/.test(token)) words.push(token);
    else if (!/^#|^\d*[<>]/.test(token) && (words.length > 0 || !PREFIX.test(token)))
      words.push(token.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
  }
  return calls;
}

export const renderWords = (words: readonly string[]): string =>
  words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(' ');

export const programOf = ({ words }: ShellCommand): string => path.posix.basename(words[0] ?? '');

/** A call of package scripts or Make targets. */
export interface TaskInvocation {
  readonly runner: 'package' | 'make';
  readonly names: readonly string[];
  readonly folder: string;
  /** In the members of a workspace. */
  readonly everywhere?: boolean;
  /** As in `yarn x`, where `x` may also be a program or one of the manager's own commands. */
  readonly loose?: boolean;
  readonly makefile?: string;
}

const FOLDER_FLAG = /^(?:-C|--directory|--prefix|--cwd|--dir)$/;
const MEMBER_FLAG = /^(?:-w|--workspace|-F|--filter|workspace)$/;

export function findTaskInvocation(call: ShellCommand): TaskInvocation | undefined {
  const program = programOf(call);
  const rest = call.words
    .slice(1)
    .flatMap((word) => (word.startsWith('--') ? word.split('=') : [word]));
  const plain: string[] = [];
  let { folder } = call;
  let everywhere = false;
  let makefile: string | undefined;
  for (let word = rest.shift(); word !== undefined && word !== '--'; word = rest.shift()) {
    if (FOLDER_FLAG.test(word)) folder = within(folder, rest.shift() ?? '.');
    else if (program === 'make' && /^(?:-f|--file)$/.test(word)) makefile = rest.shift();
    else if (program !== 'make' && MEMBER_FLAG.test(word)) everywhere = Boolean(rest.shift());
    else if (/^(?:-r|--recursive|-ws|-{0,2}workspaces|foreach)$/.test(word)) everywhere = true;
    else if (!/^-|=|^\d+$/.test(word)) plain.push(word);
  }
  if (program === 'make') return { runner: 'make', names: plain, folder, makefile };
  if (/^(?:turbo|nx|lerna)$/.test(program))
    return { runner: 'package', names: plain, folder, everywhere: true, loose: true };
  if (/^(?:npm-run-all|run-[sp])$/.test(program))
    return { runner: 'package', names: plain, folder, loose: true };
  const [verb = '', name] = plain;
  if (!/^(?:npm|pnpm|yarn|bun)$/.test(program) || !verb) return undefined;
  if (/^run(?:-script)?$/.test(verb))
    return name
      ? { runner: 'package', names: [name], folder, everywhere, loose: /\.\w+$/.test(name) }
      : undefined;
  if (program === 'npm' && !/^(?:test|start)$/.test(verb)) return undefined;
  const loose = program === 'bun' || !/^(?:test|build|lint|dev|typecheck)$/.test(verb);
  return { runner: 'package', names: [verb], folder, everywhere, loose };
}

/** The file that an interpreter is given, or a program named by its path. */
export function findScriptFile(call: ShellCommand): string | undefined {
  const [first = '', ...args] = call.words;
  if (
    /^(?:node|nodemon|tsx|ts-node|bun|python[\d.]*|ruby|(?:ba|z)?sh|source|\.)$/.test(
      programOf(call),
    )
  )
    return args.some((word) => /^-[cemp]$|^--(?:test|eval)$/.test(word))
      ? undefined
      : args.find((word) => /^[^-].*\.(?:[cm]?[jt]s|py|rb|sh)$|^\.\//.test(word));
  return first.includes('/') ? first : undefined;
}
