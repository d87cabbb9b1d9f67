import type { ToolCall } from './hook-payload';
import { invocationsIn } from './shell-commands';

// A host does not tell its shell that an agent is typing, so `requirePerson` cannot see it there.
// The hook runs this, so nothing here may load a library.

/** The words of each command that calls `requirePerson` or overrides the evidence, and the option that makes it so. */
const PERSON_ONLY: readonly (readonly [RegExp, RegExp?])[] = [
  [/^run (?:resolve|cancel)/],
  [/^(?:spec|epic) ready/],
  [/^criterion (?:accept|reopen)/],
  [/^review defer/],
  [/^gate receipt/],
  [/^pilot strikes clear/],
  [/^tracker setup/],
  [/^setup(?= (?:claude|codex|cursor|copilot|deepseek))/],
  [/^tracker (?:pull|sync)/, /^--keep(?==|$)/],
  [/^(?:spec|epic) close/, /^--(?:force|retire)(?==|$)/],
  [/^done/, /^--force$/],
  [/^(?:spec|epic) set-\w+-review-status/, /^--status=(?:ship|not_required)$/],
];

/**
 * Why a shell command is denied, if it is one of a person's. flow-next's own agents call some of these
 * through flowctl, and `cli.js` may be any program, so those names count only while `isGuarded`.
 */
export function findPersonDenial(
  command: ToolCall['command'],
  isGuarded: () => boolean,
): string | undefined {
  for (const { program, file, args } of invocationsIn(command)) {
    const isOurs = program === 'specrill' || /specrill.*cli\.js$/.test(file);
    const name = isOurs || /^(?:flowctl|cli\.js)$/.test(program) ? findName(args) : undefined;
    if (name !== undefined && (isOurs || isGuarded()))
      return `Only a person can run "${name}". Ask the user to run it in their own terminal or editor.${name === 'gate receipt' ? ' "specrill gate run" runs a gate and records the result.' : ''}`;
  }
  return undefined;
}

function findName(args: readonly string[]): string | undefined {
  if (args.some((arg) => /^(?:--help|-h|--dry-run)$/.test(arg))) return undefined;
  const verbs = args.filter((arg) => !arg.startsWith('-')).join(' ');
  const options = args.map((arg, at) =>
    arg === '--status' ? `${arg}=${args[at + 1] ?? ''}` : arg,
  );
  for (const [words, option] of PERSON_ONLY) {
    const name = words.exec(verbs)?.[0];
    if (name === undefined || (verbs[name.length] ?? ' ') !== ' ') continue;
    const flag = option ? options.map((each) => option.exec(each)?.[0]).find(Boolean) : '';
    if (flag !== undefined) return `${name} ${flag}`.trim();
  }
  return undefined;
}
