import { unique } from '../../base/collections';
import { openProject } from '../../dialects/open';
import { loadBlobs } from '../../history/file-log';
import type { Git } from '../../host/git';
import type { Project } from '../../specs/project';
import { isSourcePath, KNOWLEDGE, sourceFolders } from '../../workspace/layout';
import { Snapshot } from '../../workspace/snapshot';
import { SourceFile } from '../../workspace/source-file';

/** The specs as of a commit. Files that have not changed since are shared, and so are never read. */
export async function loadProjectAt(
  { snapshot }: Project,
  git: Git,
  commit: string,
): Promise<Project> {
  const { layout } = snapshot;
  const folders = sourceFolders(layout)
    .map(({ path }) => path)
    .filter(
      (path) =>
        !/^\.\.?(?:\/|$)/.test(path) && !path.startsWith(layout.state) && path !== KNOWLEDGE,
    );
  const list = async (...args: string[]) =>
    (await git.text([...args, '--name-only', '-z', commit, '--', ...folders])).split('\0');
  const [committed, differing] = await Promise.all([
    list('ls-tree', '-r').then((paths) => new Set(paths)),
    list('diff', '--relative', '--no-renames', '--no-ext-diff'),
  ]);
  const changed = unique(differing).filter(
    (path) => committed.has(path) && isSourcePath(layout, path),
  );
  const nameOf = (path: string) => `${commit}:./${path}`;
  const blobs = await loadBlobs(git, changed.map(nameOf));
  const files = new Map([...snapshot.saved].filter(([path]) => committed.has(path)));
  for (const path of changed) {
    const text = blobs.get(nameOf(path))?.toString();
    if (text !== undefined) files.set(path, SourceFile.of(path, text));
  }
  return openProject(new Snapshot(layout, files));
}
