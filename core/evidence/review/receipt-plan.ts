import path from 'node:path';
import { unique } from '../../base/collections';
import { sha256 } from '../../base/digest';
import { isInside, relativePath } from '../../base/paths';
import { writeRecord, type Fields } from '../../store/record-write';
import { wholeText, writeText, type Write } from '../../store/write';
import { loadFile } from '../../workspace/loose-files';
import { AgentFailure } from '../agents/ask';
import { historyFolder } from '../lineage';
import { findReceipt, isOpen, type FindingItem, type Receipt } from '../receipts';
import type { NewFinding } from './answer';
import type { Judgement } from './judge';
import type { Reviewed } from './subject';

export const findLatest = ({ spec: { project }, receiptPath }: Reviewed): Receipt | undefined =>
  findReceipt(project, project.snapshot.file(receiptPath));

/** A chain of findings belongs to one backend. Another starts its own. */
export function findParent(reviewed: Reviewed, backend: string) {
  const findings = findLatest(reviewed)?.record.findings;
  return findings?.backend === backend ? findings : undefined;
}

/** The findings that a round takes over: its parent's, or those that another backend left open. */
export function findEarlier(reviewed: Reviewed, backend: string): readonly FindingItem[] {
  const items = findLatest(reviewed)?.record.findings?.items ?? [];
  return findParent(reviewed, backend) ? items : items.filter(isOpen);
}

/** Writes the receipt, and keeps the one that it replaces in the history folder. */
export function planReceipt(reviewed: Reviewed, fields: Fields): Write[] {
  const { receiptPath, kind, id, spec } = reviewed;
  const before = spec.project.snapshot.file(receiptPath);
  const sourceId = findLatest(reviewed)?.record.findings?.sourceReceiptId;
  const kept = sourceId && `${historyFolder(receiptPath)}/${sha256(sourceId)}.json`;
  const archive =
    before && kept && !loadFile(spec.project.root, kept)
      ? [writeText(kept, undefined, wholeText(before))]
      : [];
  return [...archive, writeRecord(receiptPath, before, { type: `${kind}_review`, id, ...fields })];
}

export interface Round {
  readonly backend: string;
  readonly head: string;
  readonly base: string | undefined;
  readonly text: string;
}

const MAX_ITEMS = 200;
const MAX_BYTES = 256 * 1024;

/** flowctl's `findings` container, which any unknown key or exceeded limit would void. */
export function findingsContainer(
  reviewed: Reviewed,
  { backend, head, base, text }: Round,
  { carried, added }: Judgement,
): Fields {
  const parent = findParent(reviewed, backend);
  const round = (parent?.round ?? 0) + 1;
  const reviewKind = reviewed.kind === 'impl' ? 'implementation' : reviewed.kind;
  const sourceReceiptId = `review-${sha256(JSON.stringify([1, reviewKind, reviewed.id, backend, round, head, text]))}`;
  const baseSha = base ?? head;
  const first = carried.reduce((most, { ordinal }) => Math.max(most, ordinal), 0) + 1;
  const { root, snapshot } = reviewed.spec.project;
  const items = [
    // flowctl allows no link between chains, so a new chain has them as its own, under their old numbers.
    ...carried.map((item) =>
      parent
        ? item
        : {
            ...item,
            id: findingId(sourceReceiptId, item.ordinal),
            firstSeenReceiptId: sourceReceiptId,
            priorFindingId: undefined,
          },
    ),
    ...added.map((finding, index) =>
      newItem(finding, first + index, sourceReceiptId, snapshot.layout.git?.top ?? root),
    ),
  ]
    .map((item) => ({
      ...item,
      lastSeenReceiptId: sourceReceiptId,
      anchor: item.anchor && isOpen(item) ? { ...item.anchor, baseSha, headSha: head } : undefined,
    }))
    .sort(
      (a, b) =>
        a.severity.localeCompare(b.severity) ||
        b.confidence - a.confidence ||
        a.ordinal - b.ordinal,
    );
  const container = {
    schemaVersion: 1,
    sourceReceiptId,
    supersedesReceiptId: parent?.sourceReceiptId,
    reviewKind,
    backend,
    round,
    baseSha,
    headSha: head,
    items,
  };
  if (items.length > MAX_ITEMS || Buffer.byteLength(JSON.stringify(container)) > MAX_BYTES)
    throw new AgentFailure(
      'garbage',
      'The findings exceed the limit for a receipt: 200 findings and 256 KiB.',
    );
  return container;
}

const findingId = (receiptId: string, ordinal: number) =>
  `finding-${sha256(['flow-next-finding-v1', receiptId, ordinal].join('\0')).slice(0, 32)}`;

function newItem(
  { path: file, line, rIds, suggestion, ...finding }: NewFinding,
  ordinal: number,
  receiptId: string,
  top: string,
): FindingItem {
  const absolute = file ? path.resolve(top, file.replaceAll('\\', '/')) : top;
  return {
    ...finding,
    id: findingId(receiptId, ordinal),
    ordinal,
    status: 'open',
    suggestion: suggestion ?? undefined,
    // flowctl allows no letter after the number here.
    rIds: unique((rIds ?? []).flatMap((id) => /^R\d+/.exec(id)?.[0] ?? [])).slice(0, 32),
    firstSeenReceiptId: receiptId,
    lastSeenReceiptId: receiptId,
    anchor:
      absolute !== top && isInside(top, absolute)
        ? { path: relativePath(top, absolute), side: 'head', startLine: line ?? 1 }
        : undefined,
  };
}
