import path from 'node:path';
import * as z from 'zod';
import { sha256 } from '../base/digest';
import { relativePath } from '../base/paths';
import { parseJsonRecord } from '../formats/json';
import { listFolder, MAX_FILE_BYTES, readContent, realPath } from '../host/files';
import { turnsFolder, type Environment, type Layout } from '../workspace/layout';
import type { Write } from './write';

// While a loop's agent has its turn, others write too: a person in the Inbox, and the loops of other
// work trees, which share the runtime state. Each such write leaves a note, so that it is not undone.

/** Set for a loop's agent, and so for the commands that it runs: its turn's id, a colon, and its task if any. */
export const TURN_VARIABLE = 'SPECRILL_TURN';

const VERSION = 1;

const noteSchema = z.object({
  version: z.literal(VERSION),
  /** From the turns' folder. */
  file: z.string(),
  /** A digest. */
  before: z.string().nullable(),
  after: z.string().nullable(),
  /** The project of an agent that no loop is known to have started, as through MCP. */
  agent: z.string().optional(),
});
export type NotedWrite = z.infer<typeof noteSchema>;

const notesIn = (turn: string) =>
  listFolder(turn)
    .map(({ name }) => name)
    .filter((name) => /^write-\d+\.json$/.test(name))
    .sort();

/** The notes to commit together with these writes. The caller holds the store's lock. */
export function planTurnNotes(layout: Layout, env: Environment, writes: readonly Write[]): Write[] {
  const [own, task] = env[TURN_VARIABLE]?.split(':') ?? [];
  const turns = turnsFolder(layout);
  const open = listFolder(turns).filter((entry) => entry.isDirectory() && entry.name !== own);
  if (open.length === 0) return [];
  // What a worker does to its own task's state is for its own turn to judge, and for no other.
  const isNoted = (file: string) =>
    own
      ? file === `${layout.state}/tasks/${task ?? ''}.state.json`
      : file.startsWith('.flow/') || file.startsWith(`${layout.state}/`);
  const notes = writes
    .filter(({ path: file }) => isNoted(file))
    .map(({ path: file, before, after }) =>
      JSON.stringify({
        version: VERSION,
        file: relativePath(turns, path.resolve(layout.root, file)),
        before: before === null ? null : sha256(before),
        after,
        agent: env.SPECRILL_AGENT ? realPath(layout.root) : undefined,
      } satisfies NotedWrite),
    )
    .filter((note) => Buffer.byteLength(note) <= MAX_FILE_BYTES);
  return open.flatMap(({ name }) => {
    const turn = path.join(turns, name);
    const count = notesIn(turn).length;
    return notes.map((note, index) => ({
      path: relativePath(
        layout.root,
        path.join(turn, `write-${String(count + index).padStart(6, '0')}.json`),
      ),
      before: null,
      after: note,
    }));
  });
}

/** Oldest first, each with its file from the project's root. */
export function loadNotedWrites(layout: Layout, turn: string): NotedWrite[] {
  return notesIn(turn).flatMap((name) => {
    const { value } = parseJsonRecord(readContent(path.join(turn, name)).text, noteSchema);
    return value
      ? { ...value, file: relativePath(layout.root, path.resolve(turnsFolder(layout), value.file)) }
      : [];
  });
}
