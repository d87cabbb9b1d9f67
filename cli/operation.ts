import type { Command } from 'commander';
import { dispatch, type Output } from '../core/dispatch';
import type { Input, OperationName } from '../core/operations/contracts';
import type { OperationReturning } from '../core/protocol';
import type { Caller } from '../core/session/session';
import { printNextStep } from './next-step';
import { caller, plain, print, printJson, wantsJson, write } from './output';

/** A command's arguments and options, by name. */
export type CommandValues = Readonly<Record<string, unknown>>;

export interface Binding<Name extends OperationName> {
  /** Derives more input from the arguments and options. The operation's contract checks the result. */
  readonly prepare?: (values: CommandValues) => CommandValues | Promise<CommandValues>;
  readonly render: (result: Output<Name>, values: CommandValues) => string;
  /** It starts a program, so it reports progress and can be interrupted. */
  readonly long?: boolean;
  readonly exitCode?: (result: Output<Name>, values: CommandValues) => number;
}

/** Adds a command that runs one operation. Its arguments and options are named as the contract's fields. */
export function addQuery<Name extends OperationName>(
  parent: Command,
  usage: string,
  description: string,
  name: Name,
  binding: Binding<Name>,
): Command {
  const command = parent.command(usage).description(description);
  return command.action(() => runOperation(command, name, binding));
}

interface ChangeResult {
  readonly message: string;
  readonly would_write?: readonly string[];
}

/** Adds a command for an operation that writes. It prints its message, and takes `--dry-run`. */
export function addChange(
  parent: Command,
  usage: string,
  description: string,
  name: OperationReturning<ChangeResult>,
  prepare?: Binding<OperationName>['prepare'],
  { long }: Pick<Binding<OperationName>, 'long'> = {},
): Command {
  const render = ({ message, would_write: paths }: ChangeResult) =>
    paths ? renderDryRun(paths) : message;
  return addQuery(parent, usage, description, name, { prepare, render, long }).option(...DRY_RUN);
}

export const DRY_RUN = [
  '--dry-run',
  'list the files that would change without writing them',
] as const;

export const renderDryRun = (paths: readonly string[]): string =>
  ['Nothing was written. This would write:', ...paths.map((path) => `  ${path}`)].join('\n');

export async function runOperation<Name extends OperationName>(
  command: Command,
  name: Name,
  { prepare, render, exitCode, long }: Binding<Name>,
): Promise<void> {
  const args = command.registeredArguments.map((argument, index): [string, unknown] => [
    argument.name(),
    command.processedArgs[index],
  ]);
  const values: CommandValues = { ...command.opts(), ...Object.fromEntries(args) };
  const input = { ...values, ...(await prepare?.(values)) } as Input<Name>;
  const isDocument = wantsJson(command) || values.format === 'markdown';
  const forwarded = long ? forwardSignalsAndProgress(isDocument) : undefined;
  const result = await dispatch(name, input, {
    ...caller(),
    ...forwarded,
    dryRun: values.dryRun === true,
  });
  if (wantsJson(command)) printJson({ success: true, ...result });
  else print(plain(render(result, values)));
  process.exitCode = exitCode?.(result, values);
  if (!forwarded?.signal?.aborted)
    await printNextStep(command, name, { values: input, result: { ...result } });
}

/** A started program has a process group of its own, which Ctrl+C does not reach unless we pass it on. */
function forwardSignalsAndProgress(
  isDocument: boolean,
): Pick<Caller, 'signal' | 'progress' | 'output'> {
  const interrupted = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(name, () => interrupted.abort());
  return {
    signal: interrupted.signal,
    progress: (text) => process.stderr.write(`${plain(text)}\n`),
    // With JSON or Markdown, standard output is for the result alone.
    output: (text) => (isDocument ? process.stderr.write(text) : write(text)),
  };
}
