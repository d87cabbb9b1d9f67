import path from 'node:path';
import { sha256 } from '../base/digest';
import { loadFolder } from '../workspace/loose-files';
import { readReceiptFile, type Receipt } from './receipts';

export const historyFolder = (receiptPath: string): string => `${receiptPath}.history`;

/** What is wrong with the chain of rounds behind a receipt's findings, if anything. */
export function findBrokenLink(
  root: string,
  { file, record, rounds = [] }: Receipt,
): string | undefined {
  let generation = record.findings;
  if (!generation) return undefined;
  const earlier = new Map<string, NonNullable<typeof generation>>();
  for (const old of loadFolder(root, historyFolder(file.path), /\.json$/)) {
    const { type, id, mode, findings } = readReceiptFile(old).value ?? {};
    if (!findings || path.posix.basename(old.path) !== `${sha256(findings.sourceReceiptId)}.json`)
      return `${old.path} is damaged or misnamed`;
    if (type === record.type && id === record.id && mode === record.mode)
      earlier.set(findings.sourceReceiptId, findings);
  }
  for (const { mode, findings } of rounds)
    if (findings && mode === record.mode) earlier.set(findings.sourceReceiptId, findings);
  for (;;) {
    const {
      round,
      items,
      sourceReceiptId,
      supersedesReceiptId,
    }: NonNullable<typeof record.findings> = generation;
    const parent = earlier.get(supersedesReceiptId ?? '');
    if (round > 1 && parent?.round !== round - 1)
      return `round ${round - 1} is missing from its history`;
    const before = round > 1 ? (parent?.items ?? []) : [];
    if (before.some(({ id }) => !items.some((item) => item.id === id)))
      return `an earlier finding is missing from round ${round}`;
    const origin = (id: string) =>
      before.find((item) => item.id === id)?.firstSeenReceiptId ?? sourceReceiptId;
    if (items.some(({ id, firstSeenReceiptId }) => firstSeenReceiptId !== origin(id)))
      return `a finding of round ${round} has the wrong first-seen receipt`;
    if (round === 1 || !parent) return undefined;
    generation = parent;
  }
}
