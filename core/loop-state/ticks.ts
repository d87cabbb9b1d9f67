import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { compareText } from '../base/collections';
import { relativePath } from '../base/paths';
import { parseJsonRecord } from '../formats/json';
import { makeFolder } from '../host/files';
import { ownFolder, type Layout } from '../workspace/layout';
import { loadPilotRows } from './pilot-log';
import { loadRalphRuns, type RalphRun } from './ralph-runs';
import type { Verdict } from './verdict-line';

/** A verdict with its time, from our own journal, flowctl's pilot log or a Ralph run. */
export interface Tick extends Verdict {
  readonly time: string;
  readonly source: 'recorded' | 'pilot-log' | 'ralph';
  /** Relative to the root. */
  readonly file?: string;
}

const VERSION = 1;
const MAX_TICKS = 200;

/** One JSON object per line, shared by the work trees. */
export const tickJournal = (layout: Layout): string =>
  path.join(ownFolder(layout, 'clone'), 'verdicts.jsonl');

/** Where a tick's log goes. Those of ticks that the history no longer shows are deleted. */
export function newLogFile(layout: Layout, loop: string): string {
  const folder = path.join(ownFolder(layout, 'clone'), 'logs');
  makeFolder(folder);
  for (const name of fs.readdirSync(folder).sort().slice(0, -MAX_TICKS))
    fs.rmSync(path.join(folder, name), { force: true });
  return path.join(folder, `${new Date().toISOString().replace(/[-:.]/g, '')}-${loop}.log`);
}

export function recordTick(layout: Layout, verdict: Verdict, time: Date, log?: string): void {
  makeFolder(path.dirname(tickJournal(layout)));
  // One append needs no lock. The line break comes first, to end a line that a crash cut short.
  fs.appendFileSync(
    tickJournal(layout),
    `\n${JSON.stringify({ version: VERSION, time: time.toISOString(), ...verdict, log })}`,
  );
}

/** Newest first. Lines that cannot be read, and those of a newer version, are passed over. */
export function loadTicks(layout: Layout): Tick[] {
  const own = recorded(layout);
  // Our own ticks write flow-next's files too, just before their verdict.
  const isEcho = ({ loop, verdict, fields, time }: Tick) =>
    own.some(
      (tick) =>
        tick.loop === loop &&
        tick.verdict === verdict &&
        (loop === 'ralph' || tick.fields.spec === fields.spec) &&
        Math.abs(Date.parse(tick.time) - Date.parse(time)) < 5000,
    );
  const others = [...pilotRows(layout.root), ...loadRalphRuns(layout.root).map(ralphTick)];
  return [...own, ...others.filter((tick) => !isEcho(tick))]
    .reverse()
    .sort((a, b) => compareText(b.time, a.time))
    .slice(0, MAX_TICKS);
}

const time = z
  .string()
  .refine((text) => !Number.isNaN(Date.parse(text)))
  .transform((text) => new Date(text).toISOString());

const lineSchema = z.object({
  version: z.literal(VERSION),
  time,
  loop: z.string(),
  verdict: z.string(),
  fields: z.record(z.string(), z.string()),
  log: z.string().optional(),
});

function recorded(layout: Layout): Tick[] {
  const journal = tickJournal(layout);
  const lines = fs.existsSync(journal) ? fs.readFileSync(journal, 'utf8').split('\n') : [];
  return lines.slice(-MAX_TICKS).flatMap((line) => {
    const { value } = parseJsonRecord(line, lineSchema);
    return value
      ? [
          {
            time: value.time,
            loop: value.loop,
            verdict: value.verdict,
            fields: value.fields,
            source: 'recorded',
            file: value.log && relativePath(layout.root, value.log),
          },
        ]
      : [];
  });
}

function pilotRows(root: string): Tick[] {
  return loadPilotRows(root).map(({ id, stage, action, timestamp, file }) => ({
    loop: 'pilot',
    verdict: action.toUpperCase().replace('-', '_'),
    fields: { spec: id, ...(stage && { stage }) },
    time: new Date(timestamp).toISOString(),
    source: 'pilot-log',
    file,
  }));
}

function ralphTick({ folder, fields, finished, paused, updated }: RalphRun): Tick {
  const [, ending = '', why] = /^(\w+):? ?(.+)?/.exec(fields.completion_reason ?? '') ?? [];
  const shown = Object.entries({
    spec: fields.spec,
    task: fields.task,
    iteration: fields.iteration,
    review: fields.verdict,
    reason: finished ? why : fields.reason,
  });
  return {
    loop: 'ralph',
    verdict: finished ? ending : paused ? 'PAUSED' : 'UNFINISHED',
    fields: Object.fromEntries(
      shown.filter((entry): entry is [string, string] => entry[1] !== undefined),
    ),
    time: updated.toISOString(),
    source: 'ralph',
    file: `${folder}/progress.txt`,
  };
}
