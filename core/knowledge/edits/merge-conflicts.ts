import { listed } from '../../base/prose';
import { mergeJson, mergeRows, sidesOf, type Merged } from '../../formats/merge';
import { contentOf } from '../../host/files';
import type { Git } from '../../host/git';
import type { Project } from '../../specs/project';
import type { Write } from '../../store/write';
import { KNOWLEDGE } from '../../workspace/layout';
import type { SourceFile } from '../../workspace/source-file';
import { INDEX_FILE, knowledgeOf } from '../knowledge';

/** Resolves the conflicts in the manifest, the matchers and the index's table. Staging them is left to the user. */
export async function planConflictMerge(project: Project, git: Git | undefined) {
  const writes: Write[] = [];
  const unresolved: { file: string; reason: string }[] = [];
  for (const file of knowledgeOf(project).filesIn(KNOWLEDGE)) {
    if (file.conflicts.length === 0) continue;
    const merged = await mergeFile(file, git);
    const mark = file.bom ? '\uFEFF' : '';
    if ('text' in merged)
      writes.push({ path: file.path, before: mark + file.text, after: mark + merged.text });
    else unresolved.push({ file: file.path, reason: merged.clashes.join('; ') });
  }
  const files = writes.map(({ path }) => path);
  const lines = [
    ...(files.length > 0 ? [`Merged ${listed(files)}. Run "specrill check", then "git add".`] : []),
    ...unresolved.map(({ file, reason }) => `Resolve ${file} by hand: ${reason}.`),
  ];
  const message = lines.join('\n') || 'No knowledge file has a conflict.';
  return { writes, result: { files, unresolved, message } };
}

async function mergeFile(file: SourceFile, git: Git | undefined): Promise<Merged> {
  if (file.isMarkdown && file.path !== INDEX_FILE) return { clashes: ['it is prose'] };
  const stage = async (number: number) => {
    const shown = await git?.run(['cat-file', 'blob', `:${number}:./${file.path}`]);
    return shown?.code === 0 ? contentOf(shown.stdout.toString()).text : undefined;
  };
  const sides = sidesOf(file.text);
  const base = (await stage(1)) ?? sides.base;
  if (file.isMarkdown) return mergeRows(file.text, base);
  // The marked text has the user's edits so far. But git merges lines, and may leave neither side valid.
  return (
    mergeJson({ ...sides, base }) ??
    mergeJson({ base, ours: (await stage(2)) ?? '', theirs: (await stage(3)) ?? '' }) ?? {
      clashes: ['one side is not valid JSON'],
    }
  );
}
