import path from 'node:path';
import { unique } from '../base/collections';
import { Refusal } from '../base/errors';
import { quote } from '../base/prose';
import type { Run } from './record';

/** `globs` may use `*`, `**`, `?` and `{a,b}`. `exact` paths mean only themselves. */
export function widened(
  scope: Run['scope'],
  globs: readonly string[],
  exact: readonly string[] = [],
): Run['scope'] {
  const clean = globs.map(normalised);
  return {
    paths: unique([...scope.paths, ...clean, ...exact]),
    exact: unique([...scope.exact.filter((file) => !clean.includes(file)), ...exact]),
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
      { next: 'Use a path relative to the repository root.' },
    );
  return key + (file === '.' ? '**' : file);
}

export const isInsideRepository = (file: string): boolean =>
  !/^(?:[/~$]|\.\.(?:\/|$)|\w:[/\\])/.test(file);
