import { codeOf, UsageError } from '../base/errors';

/** The disk would not take a write. Neither the request nor the project is at fault. */
export class WriteFailure extends UsageError {}

const CAUSES: Readonly<Record<string, readonly [cause: string, next: string]>> = {
  ENOSPC: ['the disk is full', 'Free some space'],
  EDQUOT: ['your disk quota is used up', 'Free some space'],
  EFBIG: ['it is over the limit on file size', 'Raise the limit'],
  EROFS: ['the file system is read-only', 'Make it writable'],
  EACCES: ['permission is denied', 'Check the permissions of the file and its folder'],
  EPERM: [
    'it is protected or in use',
    'Check its permissions and close any program that has it open',
  ],
  EBUSY: ['it is in use', 'Close the program that has it open'],
};

const causeOf = (error: unknown) => CAUSES[String(codeOf(error))];

export const isDiskFault = (error: unknown): boolean =>
  error instanceof WriteFailure || causeOf(error) !== undefined;

/** `file` is needed since a failed `write` names none. Any other kind of error comes back as it is. */
export function writeFailureOf(error: unknown, file: string): unknown {
  const found = causeOf(error);
  // Codex's sandbox makes `.git` read-only, and its MCP servers run outside it.
  const maybeSandbox =
    /^E(?:ROFS|PERM)$/.test(String(codeOf(error))) && /(?:^|[\\/])\.git[\\/]/.test(file);
  const hint = maybeSandbox ? " In an agent's sandbox, use Specrill's MCP tools instead." : '';
  return found
    ? new WriteFailure(
        `${file} cannot be written: ${found[0]}. ${found[1]}, then try again.${hint}`,
        {
          cause: error,
        },
      )
    : error;
}

/** For an error that nothing has explained on its way up. One from a read stays as it is. */
export function explainDiskFault(error: unknown): unknown {
  if (!causeOf(error)) return error;
  const { path = 'A file', syscall = '' } = error as NodeJS.ErrnoException;
  const mayBeRead =
    /^E(?:ACCES|PERM|BUSY)$/.test(String(codeOf(error))) &&
    !/^(?:mkdir|mkdtemp|rename|unlink|rmdir|write)$/.test(syscall);
  return mayBeRead ? error : writeFailureOf(error, path);
}
