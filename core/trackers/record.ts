import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { Refusal } from '../base/errors';
import { parseJsonRecord } from '../formats/json';
import { readContent } from '../host/files';
import { replaceFile } from '../host/replace-file';
import { ownFolder, type Layout } from '../workspace/layout';

// How each spec's last sync ended. It is kept out of the sidecar, so that looking changes no tracked file.

const VERSION = 1;
const conflictSchema = z.object({
  about: z.enum(['body', 'status', 'relation']),
  /** Names this very disagreement. */
  key: z.string(),
  text: z.string(),
});
export type SyncConflict = z.infer<typeof conflictSchema>;

const schema = z.object({
  version: z.literal(VERSION),
  checkedAt: z.string().optional(),
  failure: z.string().optional(),
  /** The issue was in progress or in review. */
  unfinished: z.boolean().optional(),
  conflicts: z.array(conflictSchema),
  /** The keys of disagreements that a person has chosen to leave. */
  accepted: z.array(z.string()),
});
export type SyncRecord = z.infer<typeof schema>;

const EMPTY: SyncRecord = { version: VERSION, conflicts: [], accepted: [] };

export const syncFolder = (layout: Layout): string =>
  path.join(ownFolder(layout, 'clone'), 'tracker');

const recordFile = (layout: Layout, spec: string) => path.join(syncFolder(layout), `${spec}.json`);

/** The spec as the tracker would have it, for comparing the two sides of a conflict. */
export const trackerSideFile = (layout: Layout, spec: string): string =>
  path.join(syncFolder(layout), `${spec}.md`);

const read = (layout: Layout, spec: string) =>
  parseJsonRecord(readContent(recordFile(layout, spec)).text, schema);

export const loadSyncRecord = (layout: Layout, spec: string): SyncRecord => ({
  ...EMPTY,
  ...read(layout, spec).value,
});

export function requireSyncRecord(layout: Layout, spec: string): SyncRecord {
  if (Number(read(layout, spec).raw?.version) > VERSION)
    throw new Refusal(
      'record-newer',
      `${recordFile(layout, spec)} is from a newer Specrill.`,
      'Update Specrill.',
    );
  return loadSyncRecord(layout, spec);
}

export function saveSyncRecord(
  layout: Layout,
  spec: string,
  record: SyncRecord,
  side?: string,
): void {
  if (side !== undefined) replaceFile(trackerSideFile(layout, spec), side, { fsync: false });
  else if (!record.conflicts.some(({ about }) => about === 'body'))
    fs.rmSync(trackerSideFile(layout, spec), { force: true });
  replaceFile(recordFile(layout, spec), `${JSON.stringify(record)}\n`, { fsync: false });
}
