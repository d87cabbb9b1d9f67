import path from 'node:path';
import * as z from 'zod';
import { relativePath } from '../base/paths';
import { listed } from '../base/prose';
import { parseJsonRecord } from '../formats/json';
import { listFolder, readContent } from '../host/files';
import { replaceFile } from '../host/replace-file';
import { undoneFolder, type Layout } from '../workspace/layout';

const VERSION = 1;
const REPORT = 'undone.json';

const reportSchema = z.object({
  version: z.literal(VERSION),
  /** Empty if the agent worked on no one spec. */
  spec: z.string(),
  task: z.string().optional(),
  /** Each by its name in the folder. One that the agent deleted has no copy. */
  files: z.array(z.string()),
});
type Report = Omit<z.infer<typeof reportSchema>, 'version'>;

/** What was undone after one agent's turn. */
export interface Undone extends Report {
  /** It holds the files as they were found, and is relative to the root. */
  readonly folder: string;
}

export const describeUndone = ({ files, folder }: Undone): string =>
  `Undid changes to ${listed(files, 4)}, made while an agent ran. If they were yours, the copies are in ${folder}.`;

/** A second call for one turn, after a kill, adds to the first. */
export function saveUndone(
  layout: Layout,
  turn: string,
  about: Omit<Report, 'files'>,
  found: ReadonlyMap<string, Uint8Array | undefined>,
): Undone {
  const folder = path.join(undoneFolder(layout), turn);
  const files = new Set(loadReport(folder)?.files);
  for (const [file, content] of found) {
    const name = file.replace(`${layout.state}/`, 'flow-state/');
    if (content && !files.has(name)) replaceFile(path.join(folder, name), content);
    files.add(name);
  }
  const report = { ...about, files: [...files].sort() };
  replaceFile(path.join(folder, REPORT), JSON.stringify({ version: VERSION, ...report }));
  return { ...report, folder: relativePath(layout.root, folder) };
}

/** Oldest first. Each stays until a person deletes its folder. */
export const loadUndone = (layout: Layout): Undone[] =>
  listFolder(undoneFolder(layout)).flatMap(({ name }) => {
    const folder = path.join(undoneFolder(layout), name);
    const report = loadReport(folder);
    return report ? { ...report, folder: relativePath(layout.root, folder) } : [];
  });

const loadReport = (folder: string) =>
  parseJsonRecord(readContent(path.join(folder, REPORT)).text, reportSchema).value;
