import type { RefusalCode } from './refusal-codes';
import type { ForEditor } from './ways';

/** An action that the project's state does not allow. Nothing was written. */
export class Refusal extends Error {
  constructor(
    readonly code: RefusalCode,
    readonly reason: string,
    readonly next: string,
    readonly forEditor?: ForEditor,
  ) {
    super(`${reason} ${next}`);
  }
}

export const isRefusal = (error: unknown, ...codes: readonly RefusalCode[]): error is Refusal =>
  error instanceof Refusal && codes.includes(error.code);

/** A request that cannot be carried out as given, or a program that failed under us. */
export class UsageError extends Error {}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

/** The `code` of a system error, such as `ENOENT`. */
export const codeOf = (error: unknown): unknown =>
  error instanceof Error && 'code' in error ? error.code : undefined;
