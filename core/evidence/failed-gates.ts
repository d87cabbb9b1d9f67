import path from 'node:path';
import * as z from 'zod';
import { sha256 } from '../base/digest';
import { relativePath } from '../base/paths';
import { renderFlowJson } from '../formats/flow-json';
import { wholeText, writeText, type Write } from '../store/write';
import { failedGatesFolder, type Layout } from '../workspace/layout';
import { loadFile } from '../workspace/loose-files';
import { recordReader } from '../workspace/records';
import type { SourceFile } from '../workspace/source-file';
import { greenReceiptPath } from './green-receipts';

// The commit on which a gate last failed, kept until it passes.

const VERSION = 1;

const readFailure = recordReader(
  z.lazy(() =>
    z.object({ version: z.literal(VERSION), head_sha: z.string(), command_sha256: z.string() }),
  ),
);

// Under the git directory, since a gate that fails should leave nothing to commit.
const pathOf = (layout: Layout, gate: string) =>
  relativePath(layout.root, path.join(failedGatesFolder(layout), `${gate}.json`));

const loadFailure = (layout: Layout, gate: string) =>
  loadFile(layout.root, pathOf(layout, gate), failedGatesFolder(layout));

export function findFailedCommit(
  layout: Layout,
  gate: string,
  command: string,
): string | undefined {
  const { value } = readFailure(loadFailure(layout, gate));
  return value?.command_sha256 === sha256(command) ? value.head_sha : undefined;
}

/** It also takes back an earlier pass on that commit, or the gate would be skipped and never pass again. */
export function planFailure(layout: Layout, gate: string, command: string, head: string): Write[] {
  const before = loadFailure(layout, gate);
  const isNewer = Number(readFailure(before).raw?.version) > VERSION;
  const record = { version: VERSION, head_sha: head, command_sha256: sha256(command) };
  return [
    ...(isNewer ? [] : [writeText(pathOf(layout, gate), before, renderFlowJson(record))]),
    ...removal(loadFile(layout.root, greenReceiptPath(head, gate))),
  ];
}

export const planPass = (layout: Layout, gate: string, command: string): Write[] =>
  findFailedCommit(layout, gate, command) ? removal(loadFailure(layout, gate)) : [];

const removal = (file: SourceFile | undefined): Write[] =>
  file?.isReadable ? [{ path: file.path, before: wholeText(file), after: null }] : [];
