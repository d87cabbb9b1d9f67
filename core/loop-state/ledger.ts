import path from 'node:path';
import * as z from 'zod';
import { Refusal } from '../base/errors';
import { parseJsonRecord } from '../formats/json';
import { readContent } from '../host/files';
import { replaceFile } from '../host/replace-file';
import { withStore } from '../store/store';
import { ledgerFolder, type Layout } from '../workspace/layout';

/** One of flow-next's JSON tables under the git directory, which all work trees share. Unknown keys are kept. */
export class Ledger<Entry extends object> {
  readonly file: string;

  constructor(
    private readonly layout: Layout,
    name: string,
    private readonly entry: z.ZodType<Entry>,
  ) {
    this.file = path.join(ledgerFolder(layout), name);
  }

  /** Refuses a file that cannot be read, since forgetting a count would lift its limit. */
  read(): Map<string, Entry> {
    const { text, problem } = readContent(this.file);
    if (problem ? problem.kind === 'missing' : text.trim() === '') return new Map();
    const { raw, value, problems } = parseJsonRecord(text, z.record(z.string(), this.entry));
    if (value && problems.length === 0)
      return new Map(
        Object.entries(value).map(([key, entry]) => [key, { ...(raw?.[key] as object), ...entry }]),
      );
    throw new Refusal(
      'record-invalid',
      `${this.file} cannot be read.`,
      'Fix the file, or delete it.',
    );
  }

  /** Returning nothing deletes the entry. */
  update(
    key: string,
    change: (entry: Entry | undefined) => Entry | undefined,
  ): Promise<Entry | undefined> {
    return withStore(this.layout, () => {
      const all = this.read();
      const entry = change(all.get(key));
      if (entry) all.set(key, entry);
      else if (!all.delete(key)) return undefined;
      replaceFile(this.file, `${JSON.stringify(Object.fromEntries(all), null, 2)}\n`);
      return entry;
    });
  }
}
