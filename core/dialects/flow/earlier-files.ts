import { loadBlobs } from '../../history/file-log';
import type { Git } from '../../host/git';
import { filesNaming } from '../../specs/citations/citations';
import { isConfused } from '../../specs/freeze/freeze';
import type { History } from '../../specs/freeze/history';
import type { Project } from '../../specs/project';
import { SourceFile } from '../../workspace/source-file';

/** Adds `earlier` for those of these specs whose numbers are confused. That is rare, and otherwise no git runs. */
export async function withEarlierFiles(
  project: Project,
  git: Git | undefined,
  history: History,
  ids: Iterable<string> = history.specs.keys(),
): Promise<History> {
  const { head } = history;
  if (!git || !head) return history;
  const earlier = new Map<string, Map<string, SourceFile>>();
  for (const id of ids) {
    const spec = project.spec(id);
    if (!spec || !isConfused(spec, history)) continue;
    const since = history.specs.get(id)?.confusedSince;
    const nameOf = (path: string) => `${since ? `${since}^` : head}:./${path}`;
    const paths = [
      ...project.specs.flatMap((home) => filesNaming(spec, home, ['body'])),
      ...(history.citingFiles?.(spec) ?? []),
    ].map(({ path }) => path);
    const blobs = await loadBlobs(git, paths.map(nameOf));
    const files = paths.flatMap((path) => {
      const text = blobs.get(nameOf(path))?.toString();
      return text === undefined ? [] : [[path, SourceFile.of(path, text)] as const];
    });
    earlier.set(id, new Map(files));
  }
  return { ...history, earlier };
}
