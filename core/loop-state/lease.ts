import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import * as z from 'zod';
import { Refusal } from '../base/errors';
import { parseJsonRecord } from '../formats/json';
import { isAlive } from '../host/alive';
import { findStats, makeFolder, readContent } from '../host/files';
import { replaceFile } from '../host/replace-file';
import { withStore } from '../store/store';
import { ownFolder, type Layout } from '../workspace/layout';

const VERSION = 1;

const leaseSchema = z.object({
  version: z.literal(VERSION),
  loop: z.string(),
  host: z.string(),
  /** The loop's process, then its agents'. They have process groups of their own, and can outlive it. */
  pids: z.array(z.int().positive()),
  /** What it is about to do. Absent between ticks. */
  intent: z.record(z.string(), z.string()).optional(),
});
export type Activity = z.infer<typeof leaseSchema>;

export type Control = 'PAUSE' | 'STOP';

/** One for each work tree, however many projects it holds. */
export const loopFolder = (layout: Layout): string =>
  path.join(
    layout.git ? path.join(layout.git.own, 'specrill') : ownFolder(layout, 'work-tree'),
    'loop',
  );

const leaseFile = (layout: Layout) => path.join(loopFolder(layout), 'lease.json');

/** The loop that holds this work tree now. A process on another machine cannot be seen, and counts as alive. */
export function findActivity(layout: Layout): Activity | undefined {
  const { value } = parseJsonRecord(readContent(leaseFile(layout)).text, leaseSchema);
  return value && (value.host !== os.hostname() || value.pids.some(isAlive)) ? value : undefined;
}

export const isSet = (layout: Layout, control: Control): boolean =>
  findStats(path.join(loopFolder(layout), control)) !== undefined;

export function setControl(layout: Layout, control: Control, on: boolean): void {
  const file = path.join(loopFolder(layout), control);
  if (on) fs.writeFileSync(file, '');
  else fs.rmSync(file, { force: true });
}

/** A loop's sole right to a work tree. It ends with its processes, so it needs no renewing. */
export class Lease {
  private constructor(
    private readonly layout: Layout,
    private activity: Activity,
  ) {
    this.update({});
  }

  static take(layout: Layout, loop: string): Promise<Lease> {
    return withStore(layout, () => {
      const holder = findActivity(layout);
      const isNewer =
        Number(parseJsonRecord(readContent(leaseFile(layout)).text, leaseSchema).raw?.version) >
        VERSION;
      if (holder ?? isNewer)
        throw new Refusal(
          'loop-running',
          `${holder ? `A ${holder.loop} loop (process ${holder.pids.find(isAlive) ?? `on ${holder.host}`})` : 'A newer Specrill'} is using this work tree.`,
          `Stop it, or use another work tree. If it is gone, delete ${leaseFile(layout)}.`,
        );
      makeFolder(loopFolder(layout));
      for (const control of ['PAUSE', 'STOP'] as const) setControl(layout, control, false);
      return new Lease(layout, {
        version: VERSION,
        loop,
        host: os.hostname(),
        pids: [process.pid],
      });
    });
  }

  intend(intent: Activity['intent']): void {
    this.update({ intent });
  }

  share(pid: number): void {
    this.update({ pids: [...this.activity.pids.filter(isAlive), pid] });
  }

  release(): void {
    try {
      fs.rmSync(leaseFile(this.layout), { force: true });
    } catch {
      // It ends with this process anyway.
    }
  }

  private update(change: Partial<Activity>): void {
    this.activity = { ...this.activity, ...change };
    replaceFile(leaseFile(this.layout), JSON.stringify(this.activity), { fsync: false });
  }
}
