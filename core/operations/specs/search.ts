import { loadMemory } from '../../knowledge/memory/memory';
import { describeHit } from '../../search/describe';
import { openPartsCache } from '../../search/parts-cache';
import { search as searchProject } from '../../search/search';
import { openSession, readProject, type Caller } from '../../session/session';
import type { Input } from '../contracts';

export async function search({ text, kind, limit = 20 }: Input<'search'>, caller: Caller) {
  const project = await readProject(openSession(caller));
  const { partsOf, save } = openPartsCache(project);
  const options = { memory: loadMemory(project.root), kinds: kind && [kind], partsOf };
  const exact = searchProject(project, text, options);
  const hits = exact.length > 0 ? exact : searchProject(project, text, { ...options, loose: true });
  await save();
  return {
    results: hits.slice(0, limit).map(describeHit),
    total: hits.length,
    /** Nothing has every word, so these have at least half of them. */
    partial: hits.length > exact.length,
  };
}
