import path from 'node:path';
import picomatch from 'picomatch';
import { unique } from '../base/collections';
import { Refusal } from '../base/errors';
import { quote } from '../base/prose';
import type { Run } from './record';

/** `globs` may use `*`, `**`, `?` and `{a,b}`. `exact` paths mean only themselves. */
export function widened(
  { paths, patterns }: Run['scope'],
  globs: readonly string[],
  exact: readonly string[] = [],
): Run['scope'] {
  const clean = globs.map(normalised);
  return {
    paths: unique([...paths, ...clean, ...exact]),
    patterns: unique([
      ...patterns,
      ...clean.flatMap(patternsOf),
      ...exact.map((file) => `^${file.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}$`),
    ]),
  };
}

function normalised(glob: string): string {
  const [, key = '', rest = ''] = /^(?:primary::)?([\w-]+::)?(.*)$/s.exec(glob.trim()) ?? [];
  const file = path.posix.normalize(rest.replaceAll('\\', '/')).replace(/\/$/, '');
  if (!isInsideRepository(file))
    throw new Refusal(
      'path-outside',
      `${quote(glob)} is not inside the repository.`,
      'Use a path relative to the repository root, or name another repository with --repo.',
    );
  return key + (file === '.' ? '**' : file);
}

export const isInsideRepository = (file: string): boolean =>
  !/^(?:[/~$]|\.\.(?:\/|$)|\w:[/\\])/.test(file);

/** A name may be a folder's, so what lies below it is in scope too. */
function patternsOf(glob: string): string[] {
  const [, key = '', rest = ''] = /^([\w-]+::)?(.*)$/s.exec(glob) ?? [];
  // In `app/(shop)/[id]/` the brackets are part of the names.
  const literal = rest.replace(/[()[\]!+@|]/g, '\\$&');
  const prefix = key === '' ? '(?![\\w-]+::)' : key;
  return [literal, ...(/[*?]/.test(rest) ? [] : [`${literal}/**`])].map(
    (each) => `^${prefix}${picomatch.makeRe(each, { dot: true, windows: false }).source.slice(1)}`,
  );
}
