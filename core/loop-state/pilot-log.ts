import path from 'node:path';
import * as z from 'zod';
import { compareText, groupBy } from '../base/collections';
import { renderFlowJson } from '../formats/flow-json';
import { parseJsonRecord } from '../formats/json';
import { writeText, type Write } from '../store/write';
import { PILOT_RUNS } from '../workspace/layout';
import { loadFile, loadFolder } from '../workspace/loose-files';

export const ACTIONS = ['triaged', 'advanced', 'asked', 'blocked', 'needs-human'] as const;

const rowSchema = z.lazy(() =>
  z.object({
    tick: z.int().default(1),
    id: z.string(),
    action: z.string(),
    stage: z.string().nullable().default(null),
    costTokens: z.number().nullable().default(null),
    timestamp: z.string().refine((text) => !Number.isNaN(Date.parse(text))),
  }),
);
export type PilotRow = z.infer<typeof rowSchema>;

/** Oldest first. */
export const loadPilotRows = (root: string): (PilotRow & { file: string })[] =>
  loadFolder(root, PILOT_RUNS, /^pilot-.*\.json$/)
    .flatMap(({ path: file, text }) => {
      const { value } = parseJsonRecord(text, rowSchema);
      return value ? [{ ...value, file }] : [];
    })
    .sort((a, b) => compareText(a.timestamp, b.timestamp) || a.tick - b.tick);

const hashOf = (id: string) =>
  process.getBuiltinModule('node:crypto').createHash('sha1').update(id).digest('hex');

export const pilotLock = (root: string, id: string): string =>
  path.join(root, PILOT_RUNS, `.pilot-${hashOf(id).slice(0, 8)}.lock`);

/** The row, and the two hidden files by which flowctl finds the next number. */
export function planRow(
  root: string,
  entry: Omit<PilotRow, 'tick'>,
): { row: PilotRow; writes: Write[] } {
  const { id, timestamp } = entry;
  const tick =
    loadPilotRows(root).reduce(
      (last, row) => (row.id === id ? Math.max(last, row.tick) : last),
      0,
    ) + 1;
  const row = { ...entry, tick };
  const slug = id.replace(/[^\w.-]+/g, '-').slice(0, 100);
  const name = `pilot-${slug}-${tick}-${timestamp.replace(/[-:.]/g, '')}-${hashOf(id).slice(0, 8)}.json`;
  const files = {
    [`.pilot-${hashOf(id)}.tick-${tick}.json`]: { version: 1, id, tick, row: name },
    [name]: row,
    [`.pilot-${hashOf(id)}.counter.json`]: { version: 1, id, nextTick: tick + 1, lastRow: name },
  };
  const writes = Object.entries(files).map(([file, value]) =>
    writeText(
      `${PILOT_RUNS}/${file}`,
      loadFile(root, `${PILOT_RUNS}/${file}`),
      renderFlowJson(value),
    ),
  );
  return { row, writes };
}

/** How many items moved with no question, moved after one, or are waiting, and what a change cost. */
export function efficiencyOf(rows: readonly PilotRow[]) {
  const endings = [...groupBy(rows, ({ id }) => id).values()].map((own) => {
    const [moved, asked] = ['advanced', 'asked'].map((name) =>
      own.findLastIndex(({ action }) => action === name),
    ) as [number, number];
    return asked > moved ? 'parked' : moved < 0 ? 'stuck' : asked < 0 ? 'unasked' : 'answered';
  });
  const share = (ending: string) =>
    Math.round((100 * endings.filter((each) => each === ending).length) / (endings.length || 1));
  const changes = new Set(
    rows
      .filter(({ action, stage }) => action === 'advanced' && stage === 'make-pr')
      .map(({ id }) => id),
  ).size;
  const costs = rows.flatMap(({ costTokens }) => costTokens ?? []);
  return {
    items: endings.length,
    movedWithoutQuestion: share('unasked'),
    movedAfterAnswer: share('answered'),
    parked: share('parked'),
    changes,
    tokensPerChange:
      changes > 0 && costs.length > 0
        ? Math.round(costs.reduce((sum, cost) => sum + cost) / changes)
        : null,
  };
}
