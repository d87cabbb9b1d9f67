import { UsageError } from '../../base/errors';
import { excerpt } from '../../base/prose';
import { requireNewestEntry, searchMemory } from '../../knowledge/memory/find';
import { describeFlatFiles } from '../../knowledge/memory/flat-files';
import { loadMemory, readMemory, type MemoryEntry } from '../../knowledge/memory/memory';
import { planMemoryEntry } from '../../knowledge/memory/new-entry';
import { sharesAny } from '../../knowledge/memory/overlap';
import { planMemoryFolders } from '../../knowledge/memory/scaffold';
import { change } from '../../session/change';
import { openSession, type Caller } from '../../session/session';
import type { Input } from '../contracts';

export const init = (_input: Input<'memory.init'>, caller: Caller) =>
  change(openSession(caller), planMemoryFolders);

/** Where flowctl files an entry that is given with its older `--type`. */
const TYPES = {
  pitfall: { track: 'bug', category: 'build-errors' },
  convention: { track: 'knowledge', category: 'conventions' },
  decision: { track: 'knowledge', category: 'tooling-decisions' },
} as const;

export async function add({ type, content, ...input }: Input<'memory.add'>, caller: Caller) {
  const implied = type && TYPES[type];
  const {
    track = implied?.track,
    category = implied?.category,
    title = content && excerpt(content.trim().split('\n')[0] ?? '', 80),
    body = content,
  } = input;
  if (!track || category === undefined || title === undefined)
    throw new UsageError('An entry needs --track, --category and --title.');
  const result = await change(openSession(caller), (project, now) =>
    planMemoryEntry(project, { ...input, track, category, title, body }, now),
  );
  const warnings = type
    ? [`--type is deprecated. Pass --track ${track} --category ${category}.`]
    : [];
  return { ...result, warnings, message: [result.message, ...warnings].join('\n') };
}

export function list(filter: Input<'memory.list'>, caller: Caller) {
  const { entries, ...unread } = filtered(filter, caller);
  return {
    entries: entries.map(describe),
    legacy: describeFlatFiles(entries),
    count: entries.length,
    status: filter.status ?? 'active',
    ...unread,
  };
}

export function search(
  { query, module, tags, limit, ...filter }: Input<'memory.search'>,
  caller: Caller,
) {
  const { entries: all, ...unread } = filtered(filter, caller);
  const entries = all.filter(
    (entry) =>
      (!module || sharesAny(entry.modules, [module])) &&
      (!tags?.length || sharesAny(entry.tags, tags)),
  );
  const matches = searchMemory(entries, query)
    .slice(0, limit)
    .map(({ entry, ...match }) => ({ ...describe(entry), ...match }));
  return { query, matches, count: matches.length, ...unread };
}

export function read({ id }: Input<'memory.read'>, caller: Caller) {
  const entry = requireNewestEntry(loadMemory(openSession(caller).layout.root), id);
  return {
    ...describe(entry),
    frontmatter: entry.fields,
    body: entry.body,
    legacy: entry.track === 'legacy',
    index: entry.flatFile && Number(entry.id.split('#')[1]),
  };
}

function filtered(
  { track, category, status = 'active' }: Input<'memory.list'>,
  caller: Caller,
): { entries: MemoryEntry[]; warnings?: string[] } {
  const { entries: all, warnings } = readMemory(openSession(caller).layout.root);
  const entries = all.filter(
    (entry) =>
      (!track || entry.track === track) &&
      (!category || entry.category === category) &&
      (status === 'all' || entry.status === status),
  );
  return { entries, ...(warnings.length > 0 && { warnings }) };
}

const describe = ({ id, title, track, category, status, tags, fields, path }: MemoryEntry) => ({
  entry_id: id,
  title,
  track,
  category,
  status,
  tags,
  module: fields.module ?? null,
  date: fields.date ?? null,
  path,
});
