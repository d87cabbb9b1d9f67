import { requireEntry, searchMemory } from '../../knowledge/memory/find';
import { loadMemory, type MemoryEntry } from '../../knowledge/memory/memory';
import { planMemoryEntry } from '../../knowledge/memory/new-entry';
import { change } from '../../session/change';
import { openSession, type Caller } from '../../session/session';
import { MEMORY } from '../../workspace/layout';
import type { Input } from '../contracts';

export const add = (input: Input<'memory.add'>, caller: Caller) =>
  change(openSession(caller), (project, now) => planMemoryEntry(project, input, now));

export function list(filter: Input<'memory.list'>, caller: Caller) {
  const entries = filtered(filter, caller).map(describe);
  return { entries, count: entries.length };
}

export function search({ query, ...filter }: Input<'memory.search'>, caller: Caller) {
  const matches = searchMemory(filtered(filter, caller), query).map(({ entry, score }) => ({
    ...describe(entry),
    score,
  }));
  return { query, matches, count: matches.length };
}

export function read({ id }: Input<'memory.read'>, caller: Caller) {
  const entry = requireEntry(loadMemory(openSession(caller).layout.root), id);
  return { ...describe(entry), frontmatter: entry.fields, body: entry.body };
}

function filtered(
  { track, category, status = 'active' }: Input<'memory.list'>,
  caller: Caller,
): MemoryEntry[] {
  return loadMemory(openSession(caller).layout.root).filter(
    (entry) =>
      (!track || entry.track === track) &&
      (!category || entry.category === category) &&
      (status === 'all' || entry.status === status),
  );
}

const describe = ({ id, title, track, category, status, tags, fields }: MemoryEntry) => ({
  entry_id: id,
  title,
  track,
  category,
  status,
  tags,
  module: fields.module ?? null,
  date: fields.date ?? null,
  path: `${MEMORY}/${id}.md`,
});
