import path from 'node:path';
import { UsageError } from '../../base/errors';
import { isInside, relativePath } from '../../base/paths';
import { findStats, realPath } from '../../host/files';
import type { Session } from '../../session/session';

/** From the project root. As typed it is from the working directory, or else from the root, as our output has it. */
export function requireProjectPath({ cwd, layout: { root } }: Session, typed: string): string {
  const absolute =
    [path.resolve(cwd, typed), path.resolve(root, typed)].find(findStats) ??
    path.resolve(cwd, typed);
  if (isInside(root, absolute)) return relativePath(root, absolute);
  if (isInside(realPath(root), realPath(absolute)))
    return relativePath(realPath(root), realPath(absolute));
  throw new UsageError(`${typed} is outside the project, which is in ${root}.`);
}
