import path from 'node:path';
import { relativePath } from '../../base/paths';
import { listFolder } from '../../host/files';
import { GitMissing, type Git } from '../../host/git';
import { EPICS, SPECS, TASKS, type Layout } from '../../workspace/layout';

// A number is never given twice: not in another work tree, on another branch, or after a deletion.

export async function nextSpecNumber(layout: Layout, git: Git | undefined): Promise<number> {
  const folders = [SPECS, EPICS, '.flow/charts'];
  return after(
    await namesEverUsed(layout, git, folders, folders),
    /^fn-(\d{1,9})(?:-.*)?\.(?:md|json)$/,
  );
}

export async function nextTaskNumber(
  layout: Layout,
  git: Git | undefined,
  spec: string,
): Promise<number> {
  const used = await namesEverUsed(layout, git, [TASKS], [`${TASKS}/${spec}.*`]);
  const withState = listFolder(path.resolve(layout.root, layout.state, 'tasks')).map(
    ({ name }) => name,
  );
  return after(
    [...used, ...withState],
    new RegExp(`^${spec}\\.(\\d{1,9})\\.(?:md|json|state\\.json)$`),
  );
}

const after = (names: readonly string[], pattern: RegExp) =>
  names.reduce((most, name) => Math.max(most, Number(pattern.exec(name)?.[1] ?? 0)), 0) + 1;

async function namesEverUsed(
  layout: Layout,
  git: Git | undefined,
  folders: readonly string[],
  pathspecs: readonly string[],
): Promise<string[]> {
  // Without git, the work tree alone decides. A git that fails is an error: a number could be reused.
  const ask = (args: readonly string[]) => git?.text(args).catch(unlessGitMissing) ?? '';
  const [trees, added] = await Promise.all([
    ask(['worktree', 'list', '--porcelain']),
    ask([
      'log',
      '--all',
      '--full-history',
      '--diff-filter=A',
      '--no-renames',
      '--no-show-signature',
      '--name-only',
      '--format=',
      '--',
      ...pathspecs,
    ]),
  ]);
  const below = relativePath(layout.git?.top ?? layout.root, layout.root);
  const roots = [
    layout.root,
    ...[...trees.matchAll(/^worktree (.+)/gm)].map(([, top = '']) => path.join(top, below)),
  ];
  return [
    ...roots.flatMap((root) =>
      folders.flatMap((folder) => listFolder(path.join(root, folder)).map(({ name }) => name)),
    ),
    ...added.split('\n').map((file) => path.posix.basename(file.replace(/"$/, ''))),
  ];
}

function unlessGitMissing(error: unknown): string {
  if (error instanceof GitMissing) return '';
  throw error;
}
