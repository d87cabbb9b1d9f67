import * as z from 'zod';
import { compareText, groupBy } from '../base/collections';
import { parseTaskId } from '../specs/ids';
import type { Project, Spec, Task } from '../specs/project';
import { findSpec, findTask } from '../specs/resolve';
import { RALPH_RUNS, RECEIPTS } from '../workspace/layout';
import { loadFolder, subfoldersOf } from '../workspace/loose-files';
import { recordReader } from '../workspace/records';
import type { SourceFile } from '../workspace/source-file';
import { loadCommittedReceiptFiles } from './committed-receipts';

export const SEVERITIES = ['P0', 'P1', 'P2', 'P3'] as const;
export const VERDICTS = ['SHIP', 'NEEDS_WORK', 'MAJOR_RETHINK', 'NEEDS_HUMAN'] as const;
export type ReviewVerdict = (typeof VERDICTS)[number];

export const confidenceSchema = z.literal([0, 25, 50, 75, 100]);

const itemSchema = z.lazy(() =>
  z.object({
    id: z.string(),
    ordinal: z.int().positive(),
    severity: z.enum(SEVERITIES),
    confidence: confidenceSchema,
    classification: z.enum(['introduced', 'pre_existing']),
    status: z.string().min(1),
    title: z.string(),
    body: z.string(),
    suggestion: z.string().optional(),
    rIds: z.array(z.string()),
    firstSeenReceiptId: z.string(),
    lastSeenReceiptId: z.string(),
    priorFindingId: z.string().optional(),
    anchor: z
      .object({
        path: z
          .string()
          .refine(
            (path) => !/^[/\\]|^\w:|(?:^|[/\\])\.\.?(?:[/\\]|$)/.test(path),
            'expected a path inside the repository',
          ),
        side: z.enum(['base', 'head']),
        startLine: z.int().positive(),
        endLine: z.int().positive().optional(),
      })
      .optional(),
  }),
);
export type FindingItem = z.infer<typeof itemSchema>;

const count = z.int().nonnegative().nullish();
const text = z.string().nullish();

const receiptSchema = z.lazy(() =>
  z.object({
    type: z.enum(['plan_review', 'impl_review', 'completion_review', 'qa_verdict']),
    id: z.string(),
    // flow-next adds verdicts. One that we do not know is shown, and passes nothing.
    verdict: z.string().min(1),
    mode: text,
    timestamp: text,
    model: text,
    review: text,
    // Ours, but another writer may give the key another shape.
    warning: text.catch(undefined),
    head: text,
    head_sha: text,
    plan_sha256: text,
    introduced_count: count,
    pre_existing_count: count,
    suppressed_count: z.record(z.string(), z.int()).nullish(),
    unaddressed: z.array(z.string()).nullish(),
    qa_outcome: text,
    rid_coverage: z.object({ covered: count, total: count }).nullish(),
    blocked_reason: text,
    na_reason: text,
    open_p0p1: z
      .array(
        z.union([z.string(), z.object({ id: text, severity: text, reason: text, file: text })]),
      )
      .nullish(),
    findings: z
      .object({
        schemaVersion: z.literal(1),
        sourceReceiptId: z.string(),
        supersedesReceiptId: z.string().optional(),
        backend: z.string(),
        round: z.int().positive(),
        headSha: z.string(),
        items: z.array(itemSchema).max(200),
      })
      .nullish(),
  }),
);

export const readReceiptFile = recordReader(receiptSchema);

/** A review or QA receipt. */
export interface Receipt {
  readonly file: SourceFile;
  readonly record: z.infer<typeof receiptSchema>;
  /** Absent for a review of a branch, and for one whose spec is gone. */
  readonly spec: Spec | undefined;
  readonly task: Task | undefined;
  /** For a copy in the evidence folder: every known round of the same review, newest first. */
  readonly rounds?: readonly Receipt['record'][];
}

/** Newest first. Receipts are known by their content: these folders hold other JSON too. */
export function loadReceipts(project: Project): Receipt[] {
  const { root, snapshot } = project;
  const elsewhere = [
    '.flow/receipts',
    '.flow/reviews',
    ...subfoldersOf(root, RALPH_RUNS).map((run) => `${run}/receipts`),
  ];
  const read = (files: readonly SourceFile[]) =>
    files.flatMap((file) => findReceipt(project, file) ?? []);
  const originals = [
    ...read([
      ...receiptFiles(project),
      ...snapshot.listing.derive(receiptPathsInTasks).flatMap((path) => snapshot.file(path) ?? []),
      ...elsewhere.flatMap((folder) => loadFolder(root, folder, /\.json$/)),
    ]),
    ...read(loadFolder(root, SCRATCH, SCRATCH_RECEIPT)).filter(
      ({ record }) => record.type === 'plan_review' || record.type === 'completion_review',
    ),
  ];
  return newestFirst([
    ...originals,
    ...copiesBeside(originals, read(loadCommittedReceiptFiles(project))),
  ]);
}

/** flow-next's place for plan and completion receipts. A recovery file is a passing copy of one. */
export const SCRATCH = '.flow/tmp';
export const SCRATCH_RECEIPT = /^(?!.*-receipt-recovery-).*(?:review|receipt).*\.json$/;

const newestFirst = (receipts: readonly Receipt[]) =>
  receipts.toSorted((a, b) => compareText(b.record.timestamp ?? '', a.record.timestamp ?? ''));

/** The committed rounds whose original is not at hand, as in a fresh clone. */
function copiesBeside(originals: readonly Receipt[], copies: readonly Receipt[]): Receipt[] {
  const reviewOf = ({ record }: Receipt) => `${record.type} ${record.id}`;
  const roundOf = (receipt: Receipt) =>
    [
      reviewOf(receipt),
      receipt.record.mode,
      receipt.record.timestamp,
      receipt.record.verdict,
    ].join();
  const known = new Set(originals.map(roundOf));
  const others = copies.filter((copy) => !known.has(roundOf(copy)));
  const byReview = groupBy(newestFirst([...originals, ...others]), reviewOf);
  return others.map((copy) => ({
    ...copy,
    rounds: (byReview.get(reviewOf(copy)) ?? []).map(({ record }) => record),
  }));
}

export const receiptFiles = ({ snapshot }: Project): SourceFile[] =>
  snapshot.listing.derive(receiptPaths).flatMap((path) => snapshot.file(path) ?? []);

const receiptPaths = ({ paths }: Project['snapshot']['listing']) =>
  paths.filter((path) => path.startsWith(`${RECEIPTS}/`));

/** Agents also leave receipts beside the task, as `fn-7.2-review.json`. */
const receiptPathsInTasks = ({ paths }: Project['snapshot']['listing']) =>
  paths.filter((path) => /^\.flow\/tasks\/.*\.\d+[-_.].*(?:review|receipt).*\.json$/.test(path));

export function findReceipt(project: Project, file: SourceFile | undefined): Receipt | undefined {
  const record = readReceiptFile(file).value;
  if (!file || !record) return undefined;
  const task = findTask(project, record.id);
  return {
    file,
    record,
    task,
    spec: task?.spec ?? findSpec(project, parseTaskId(record.id)?.spec ?? record.id),
  };
}

/** A finding as a person sees it, from a review's items or a QA receipt's open defects. */
export interface ReceiptFinding {
  readonly ordinal?: number;
  readonly severity: string;
  readonly title: string;
  readonly detail: string;
  readonly status: FindingItem['status'];
  /** Relative to the top of the repository. */
  readonly path: string | undefined;
  readonly line: number;
}

export function findingsOf({ record }: Receipt): ReceiptFinding[] {
  const items = record.findings?.items.map(
    ({ ordinal, severity, title, body, suggestion, status, anchor }) => ({
      ordinal,
      severity,
      title,
      status,
      detail: [body, suggestion].filter(Boolean).join('\n\n'),
      path: anchor?.path,
      line: anchor?.startLine ?? 1,
    }),
  );
  return (
    items ??
    (record.open_p0p1 ?? []).map((entry) => {
      const { id, severity, reason, file } =
        typeof entry === 'string' ? { id: entry, severity: null, reason: null, file: null } : entry;
      const [, path, line = '1'] = /^(.+?)(?::(\d+)[-:\d]*)?$/.exec(file ?? '') ?? [];
      return {
        severity: severity ?? 'P1',
        title: reason ?? id ?? 'Defect',
        detail: reason ?? '',
        status: 'open',
        path,
        line: Number(line),
      };
    })
  );
}

/** A status that we do not know has settled nothing. */
export const isOpen = ({ status }: Pick<FindingItem, 'status'>): boolean =>
  status !== 'fixed' && status !== 'withdrawn';

/** QA folds BLOCKED and NA into its verdict, so its outcome says more. */
export const receiptResultOf = ({ record }: Receipt): string => record.qa_outcome ?? record.verdict;
