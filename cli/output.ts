import fs from 'node:fs';
import type { Command } from 'commander';
import { codeOf } from '../core/base/errors';
import type { Caller } from '../core/session/session';

export const caller = (cwd = process.cwd()): Caller => ({ cwd, env: process.env, trusted: true });

export const wantsJson = (command: Command): boolean =>
  command.optsWithGlobals<{ json?: boolean }>().json ?? false;

export const print = (text: string): void =>
  write(text === '' || text.endsWith('\n') ? text : `${text}\n`);

/** Straight to the descriptor: setting up `process.stdout` takes longer than most output does. */
export function write(text: string): void {
  const bytes = Buffer.from(text);
  // A Windows console needs the stream's conversion from UTF-8.
  if (process.platform === 'win32') return void process.stdout.write(bytes);
  for (let written = 0; written < bytes.length;) {
    try {
      written += fs.writeSync(1, bytes, written);
    } catch (error) {
      // `specrill list | head` closes the pipe early, which is no fault of ours.
      if (codeOf(error) === 'EPIPE') return;
      if (codeOf(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** Indented for a terminal, and on one line for a program. */
export const printJson = (value: unknown): void =>
  print(JSON.stringify(value, null, fs.fstatSync(1).isCharacterDevice() ? 2 : 0));

/** A user's text without the control characters that a terminal would obey. */
export const plain = (text: string): string =>
  text.replace(/(?![\n\t])\p{Cc}/gu, (character) => (character === '\r' ? '' : '\uFFFD'));
