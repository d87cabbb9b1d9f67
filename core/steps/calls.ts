import type { Ask, Step, StepName, StepOperation } from './step';

/** What a step does, both as a line for a shell and as data. */
export type Action = Pick<Step, 'command' | 'call'>;

export const makeStep = (
  name: StepName,
  who: Step['who'],
  reason: string,
  action: Action,
  { spec = null, task = null, edit }: Partial<Pick<Step, 'spec' | 'task' | 'edit'>> = {},
): Step => ({
  name,
  who,
  command: action.command,
  reason,
  spec,
  task,
  ...(edit && { edit }),
  call: action.call,
});

/** `words` are the command's arguments. Each of the `asks` adds an option named as its key. */
export function specrill(
  words: readonly string[],
  operation: StepOperation,
  input: Readonly<Record<string, unknown>> = {},
  asks: readonly (Ask & { readonly isArgument?: true })[] = [],
): Action {
  const blanks = asks.map(({ key, words: isList, isArgument }) =>
    isList ? `-- <${key}>` : isArgument ? `"<${key}>"` : `--${key} "<${key}>"`,
  );
  return {
    command: ['specrill', ...words.map(forShell), ...blanks].join(' '),
    call: {
      kind: 'operation',
      operation,
      input,
      asks: asks.map(({ key, prompt, words }) => ({ key, prompt, ...(words && { words }) })),
    },
  };
}

export const git = (...commands: (readonly string[])[]): Action => ({
  command: commands.map((args) => ['git', ...args.map(forShell)].join(' ')).join(' && '),
  call: { kind: 'git', commands },
});

export const CHECK = specrill(['check'], 'check');

export const show = (id: string): Action => specrill(['show', id], 'show', { id });

export const receipts = (spec: string): Action =>
  specrill(['receipts', spec], 'receipts', { spec });

/** Ids, branches and paths come from the repository's files, so none may run as code. */
function forShell(word: string): string {
  if (/^[\w,./:@+=-]+$/.test(word)) return word;
  // Every shell reads double quotes, and these characters mean nothing within them.
  return /^[\p{L}\p{N} ,./:()_-]+$/u.test(word)
    ? `"${word}"`
    : `'${word.replaceAll("'", "'\\''")}'`;
}
