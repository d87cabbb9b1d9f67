import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { Refusal } from '../../base/errors';
import { relativePath } from '../../base/paths';
import { listFolder, realPath } from '../../host/files';
import { replaceFile } from '../../host/replace-file';
import { turnsFolder, type Layout } from '../../workspace/layout';

const VERSION = 1;
const RECORD = 'turn.json';

const turnSchema = z.object({
  version: z.literal(VERSION),
  /** The project that the agent works in, and that of its loop. Both are from the turns' folder, so a repository may move. */
  root: z.string(),
  loop: z.string(),
  role: z.enum(['reader', 'worker']),
  spec: z.string(),
  task: z.string().optional(),
  head: z.string().optional(),
  branch: z.string().optional(),
  evidence: z.string().optional(),
  /** The task's run, as it was. */
  run: z.unknown().optional(),
  /** Paths to their content, in Base64. */
  records: z.record(z.string(), z.string()),
  /** The work tree has been put right on another branch. The commits on this one have not. */
  isLeft: z.boolean().optional(),
});

/** How things stood before an agent began. It is on the disk until what the agent did has been checked. */
export type Turn = Omit<z.infer<typeof turnSchema>, 'version'> & { readonly id: string };

export const turnFolder = (layout: Layout, id: string): string =>
  path.join(turnsFolder(layout), id);

export const newTurnId = (): string =>
  `${new Date().toISOString().replace(/[-:]|\..*/g, '')}-${crypto.randomUUID().slice(0, 4)}`;

export function saveTurn(layout: Layout, { id, ...turn }: Turn): void {
  const relative = (root: string) => relativePath(realPath(turnsFolder(layout)), realPath(root));
  const record = {
    ...turn,
    version: VERSION,
    root: relative(turn.root),
    loop: relative(turn.loop),
  };
  replaceFile(path.join(turnFolder(layout, id), RECORD), JSON.stringify(record));
}

export function removeTurn(layout: Layout, id: string): void {
  // The record first: without its notes, it would undo what others wrote.
  fs.rmSync(path.join(turnFolder(layout, id), RECORD), { force: true });
  fs.rmSync(turnFolder(layout, id), { recursive: true, force: true });
}

/** Those of every work tree, newest first. The caller holds the store's lock. */
export function loadTurns(layout: Layout): Turn[] {
  const absolute = (root: string) => path.resolve(realPath(turnsFolder(layout)), root);
  const ids = listFolder(turnsFolder(layout)).flatMap((entry) =>
    entry.isDirectory() ? entry.name : [],
  );
  return ids
    .sort()
    .reverse()
    .flatMap((id) => {
      const file = path.join(turnFolder(layout, id), RECORD);
      if (!fs.existsSync(file)) {
        removeTurn(layout, id);
        return [];
      }
      const turn = parseTurn(file);
      return { ...turn, id, root: absolute(turn.root), loop: absolute(turn.loop) };
    });
}

function parseTurn(file: string) {
  try {
    return turnSchema.parse(JSON.parse(fs.readFileSync(file, 'utf8')));
  } catch {
    throw new Refusal(
      'record-invalid',
      `${file} is damaged, or is from a newer Specrill.`,
      'Update Specrill, or check what the last agent changed in .flow and delete that file.',
    );
  }
}
