import path from 'node:path';
import { relativePath } from '../../base/paths';
import type { Session } from '../../session/session';
import { wholeText } from '../../store/write';
import { enclosingFolders } from '../../workspace/layout';
import { loadFile } from '../../workspace/loose-files';
import type { SourceFile } from '../../workspace/source-file';

/** Nearest first. One that cannot be read is refused, since its terms would otherwise seem absent. */
export function loadGlossaries({ layout, cwd }: Session): SourceFile[] {
  const files = enclosingFolders(layout, path.resolve(cwd)).flatMap(
    (folder) =>
      loadFile(
        layout.root,
        relativePath(layout.root, path.join(folder, 'GLOSSARY.md')),
        layout.git?.top,
      ) ?? [],
  );
  files.forEach(wholeText);
  return files;
}
