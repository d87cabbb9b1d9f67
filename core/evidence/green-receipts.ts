import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { sha256 } from '../base/digest';
import { UsageError } from '../base/errors';
import { quote } from '../base/prose';
import { renderFlowJson } from '../formats/flow-json';
import { parseJsonRecord } from '../formats/json';
import { findStats, staysInside } from '../host/files';
import type { Write } from '../store/write';
import type { Environment } from '../workspace/layout';
import { loadFile, loadFolder } from '../workspace/loose-files';
import type { SourceFile } from '../workspace/source-file';
import { describeUncommitted, type TreeState } from './tree-state';

export const GREEN_RECEIPTS = '.flow/tmp/green-receipts';

const MAX_AGE_MS = 24 * 60 * 60 * 1000;

const greenReceiptSchema = z.object({
  schema: z.literal(1),
  head_sha: z.string(),
  gate_id: z.string(),
  command_sha256: z.string(),
  timestamp: z.iso.datetime({ offset: true }),
});

export interface GateContext {
  readonly root: string;
  readonly gate: string;
  /** Unknown when a receipt is only being shown, and no gate of its name is configured. */
  readonly command: string | undefined;
  readonly tree: TreeState;
  readonly env: Environment;
  readonly now: number;
}

export function requireGateId(gate: string): void {
  if (!/^[a-z\d][\w.-]{0,63}$/i.test(gate))
    throw new UsageError(
      `${quote(gate)} is not a gate id. Use up to 64 letters, digits, dots, underscores and hyphens.`,
    );
}

export const greenReceiptPath = (head: string, gate: string): string =>
  `${GREEN_RECEIPTS}/${head.slice(0, 8)}-${gate}.json`;

/** Why this gate has to run. Nothing if a green receipt proves that it passed on this very code. */
export function findReasonToRun(
  { root, gate, command, tree, env, now }: GateContext,
  file = tree.head && loadFile(root, greenReceiptPath(tree.head, gate)),
): string | undefined {
  if (env.CI && !/^(?:0|false)$/i.test(env.CI)) return 'green receipts are never used in CI';
  if (!tree.head) return 'there is no commit';
  if (!file) return 'there is no green receipt for this commit';
  const absolute = path.join(root, file.path);
  if (!staysInside(root, absolute) || fs.lstatSync(absolute).isSymbolicLink())
    return 'the receipt is behind a symbolic link';
  const { value: receipt } = parseJsonRecord(file.text, greenReceiptSchema);
  if (receipt?.gate_id !== gate) return 'the receipt cannot be read, or has another schema or gate';
  if (receipt.head_sha !== tree.head || file.path !== greenReceiptPath(tree.head, gate))
    return 'the receipt is for another commit';
  if (command !== undefined && receipt.command_sha256 !== sha256(command))
    return 'the receipt is for another command';
  const age = now - Date.parse(receipt.timestamp);
  if (age < 0) return 'the receipt is dated in the future';
  if (age > MAX_AGE_MS) return 'the receipt is over 24 hours old';
  return describeUncommitted(tree);
}

/** The commits on which a green receipt says that this command passed, newest first. */
export function loadPassedCommits(
  root: string,
  gate: string,
  command: string,
  now: number,
): string[] {
  return loadGreenFiles(root)
    .flatMap((file) => {
      const { head_sha: head, timestamp = '' } =
        parseJsonRecord(file.text, greenReceiptSchema).value ?? {};
      const tree = { head, branch: undefined, dirty: [] };
      const isValid = head && !findReasonToRun({ root, gate, command, tree, env: {}, now }, file);
      return isValid ? [{ head, at: Date.parse(timestamp) }] : [];
    })
    .sort((a, b) => b.at - a.at)
    .slice(0, MAX_PASSES)
    .map(({ head }) => head);
}

/** Each is compared with HEAD. */
const MAX_PASSES = 10;

/** Writes the receipt, and prunes those that are too old to be used. */
export function planGreenReceipt(
  root: string,
  gate: string,
  command: string,
  head: string,
  timestamp: string,
) {
  const record = {
    schema: 1,
    head_sha: head,
    gate_id: gate,
    command_sha256: sha256(command),
    timestamp,
  };
  const own = greenReceiptPath(head, gate);
  const isOld = ({ path: file }: SourceFile) =>
    Date.parse(timestamp) - (findStats(path.join(root, file))?.mtimeMs ?? Infinity) > MAX_AGE_MS;
  const pruned = loadGreenFiles(root)
    .filter((file) => file.path !== own && file.isReadable && !file.bom && isOld(file))
    .map((file): Write => ({ path: file.path, before: file.text, after: null }));
  return {
    record,
    path: own,
    writes: [
      { path: own, before: loadFile(root, own)?.text ?? null, after: renderFlowJson(record) },
      ...pruned,
    ],
  };
}

export const loadGreenFiles = (root: string): SourceFile[] =>
  loadFolder(root, GREEN_RECEIPTS, /^[0-9a-f]{8}-.+\.json$/);
