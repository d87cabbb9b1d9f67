import fs from 'node:fs';
import path from 'node:path';
import { isInside, relativePath } from '../base/paths';
import { matchesGlob } from '../base/glob';
import type { Run } from './record';

// The hook runs this before every write, so nothing here may load a library. A run names a path
// from the top of its primary repository, and as `key::path` in another.

export const qualifiedPath = (key: string, file: string): string =>
  key === 'primary' ? file : `${key}::${file}`;

/** An accented letter has two encodings, and on macOS the disk, git and a task may each have either. */
export function isInScope({ scope }: Pick<Run, 'scope'>, file: string): boolean {
  const name = file.normalize();
  return scope.paths.some((each) =>
    scope.exact.includes(each)
      ? each.normalize() === name
      : keyOf(each) === keyOf(name) && matchesGlob(each.normalize(), name),
  );
}

const keyOf = (file: string) => /^[\w-]+::/.exec(file)?.[0];

/** A rejection holds until a person adds that very path to the scope. */
export function findRejection({ decisions }: Pick<Run, 'decisions'>, file: string) {
  const last = decisions.findLast(
    ({ decision, paths }) => decision !== 'allow-once' && paths.includes(file),
  );
  return last?.decision === 'reject' ? last : undefined;
}

export const isPlanned = (run: Pick<Run, 'scope' | 'decisions'>, file: string): boolean =>
  isInScope(run, file) && !findRejection(run, file);

/** Specs, tasks and receipts. Changing them is noticed, and is no change of code. */
export const isProcessFile = (file: string): boolean =>
  /(?:^|\/|::)\.flow\//.test(file) &&
  // On macOS and Windows, a name in another case is the same file.
  !/(?:^|\/|::)\.flow\/(?:bin\/|(?:config|specrill)\.json$)/i.test(file);

/** Where a write would land. Undefined stands for a place outside the run's work trees, or in a git directory. */
export function writeTargetsOf(
  { repositories }: Pick<Run, 'repositories'>,
  cwd: string,
  target: string,
): (string | undefined)[] {
  return landingsOf(cwd, target).map((absolute) => {
    const [owner] = repositories
      .filter(({ top }) => isInside(top, absolute))
      .sort((a, b) => b.top.length - a.top.length);
    const file = owner && relativePath(owner.top, absolute);
    return owner && file && !/(?:^|\/)\.git(?:\/|$)/i.test(file)
      ? qualifiedPath(owner.key, file)
      : undefined;
  });
}

/** Some hosts drop `link/..` before they write, and the kernel follows the link first. Both places count. */
export function landingsOf(cwd: string, target: string): string[] {
  const asWritten = path.isAbsolute(target) ? target : `${cwd}${path.sep}${target}`;
  return [...new Set([path.resolve(cwd, target), asWritten].map((file) => followLinks(file)))];
}

/** Unlike `realpath`, it follows a link to a file that does not exist yet. */
function followLinks(file: string, hops = 0): string {
  if (hops > 40) throw new Error(`${file} is a loop of symbolic links`);
  const { root } = path.parse(file);
  return file
    .slice(root.length)
    .split(path.sep === '/' ? '/' : /[\\/]/)
    .reduce((folder, name) => {
      const next = path.join(folder, name);
      if (!fs.lstatSync(next, { throwIfNoEntry: false })?.isSymbolicLink()) return next;
      const link = fs.readlinkSync(next);
      return followLinks(path.isAbsolute(link) ? link : `${folder}${path.sep}${link}`, hops + 1);
    }, root);
}

export function absoluteOf({ repositories }: Pick<Run, 'repositories'>, file: string): string {
  const owner = repositories.find(({ key }) => file.startsWith(`${key}::`));
  return path.join(
    (owner ?? repositories[0])?.top ?? '',
    owner ? file.slice(owner.key.length + 2) : file,
  );
}
