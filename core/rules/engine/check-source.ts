import { openCache } from '../../history/cache';
import type { Project } from '../../specs/project';
import { liveIdsOf, pathsInDoubt, type CitationIndex } from '../../trace/citations/cited';
import { savedFile } from '../../trace/citations/source-citations';
import { stampOf } from '../../workspace/loose-files';
import { checkSourceFile } from './check';
import type { Finding } from './rule';

type Entries = Record<string, { readonly stamp: string; readonly ids: readonly string[] }>;

/** The findings in the saved files outside `.flow/`. Only a file that may have one is read. */
export async function checkSavedSource(project: Project, index: CitationIndex): Promise<Finding[]> {
  if (index.size === 0) return [];
  const cache = openCache<Entries>(project.snapshot.layout, 'live-ids');
  const known = cache.read('') ?? {};
  const learnt: Entries = {};
  const paths = pathsInDoubt(project, index, (spec) => {
    const stamp = spec.body && stampOf(project.root, [spec.body]);
    const entry = known[spec.id];
    if (entry && entry.stamp === stamp) return entry.ids;
    const ids = liveIdsOf(spec);
    if (stamp) learnt[spec.id] = { stamp, ids };
    return ids;
  });
  if (Object.keys(learnt).length > 0) await cache.write('', { ...known, ...learnt });
  return paths
    .flatMap((path) => savedFile(project, path) ?? [])
    .flatMap((file) => checkSourceFile(project, file));
}
