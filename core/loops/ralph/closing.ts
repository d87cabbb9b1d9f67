import path from 'node:path';
import * as z from 'zod';
import { parseJsonRecord } from '../../formats/json';
import { readContent } from '../../host/files';
import { removeFile, replaceFile } from '../../host/replace-file';
import { close } from '../../operations/specs/specs';
import { readProject } from '../../session/session';
import { ownFolder } from '../../workspace/layout';
import type { Tick } from '../shared/runner';
import { commitRecords } from '../shared/spec-steps';

// A closed spec is no longer picked, so a close that is not committed yet needs a record of its own.

const VERSION = 1;
const schema = z.object({ version: z.literal(VERSION), spec: z.string() });

const recordFile = ({ session }: Tick) =>
  path.join(ownFolder(session.layout, 'work-tree'), 'ralph-closing.json');

export async function closeSpec(tick: Tick, id: string): Promise<void> {
  replaceFile(recordFile(tick), JSON.stringify({ version: VERSION, spec: id }));
  tick.say((await close({ spec: id }, tick.session)).message);
  await commitClose(tick, id);
}

/** The spec that an interrupted run closed, and may not have committed. */
export async function findUnfinishedClose(tick: Tick): Promise<string | undefined> {
  const id = parseJsonRecord(readContent(recordFile(tick)).text, schema).value?.spec;
  return id !== undefined && (await readProject(tick.session)).spec(id)?.done ? id : undefined;
}

export async function commitClose(tick: Tick, id: string): Promise<void> {
  await commitRecords(tick, id, `close ${id}`);
  removeFile(recordFile(tick));
}
