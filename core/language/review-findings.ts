import { unique } from '../base/collections';
import { followLine } from '../base/follow-line';
import { trimSpan, type Span } from '../base/text';
import { freshnessOf, type EvidenceFacts } from '../evidence/freshness';
import {
  findingsOf,
  isOpen,
  loadReceipts,
  type Receipt,
  type ReceiptFinding,
} from '../evidence/receipts';
import { loadBlobs } from '../history/file-log';
import type { Git } from '../host/git';
import type { Project } from '../specs/project';
import { findSource } from '../views/receipts';
import { loadFile } from '../workspace/loose-files';
import { SourceFile } from '../workspace/source-file';

export interface OpenFinding {
  readonly receipt: Receipt;
  readonly finding: ReceiptFinding;
  /** Its file, from the root. */
  readonly source: string;
  /** The text that its line number counts in. Absent where git cannot give it. */
  readonly reviewed?: string | undefined;
}

export interface PlacedFinding extends OpenFinding {
  readonly file: SourceFile;
  /** From 0, in the file as it is now. */
  readonly line: number;
  readonly span: Span;
}

/** The open findings of current receipts. */
export function openFindingsOf(project: Project, facts: EvidenceFacts): OpenFinding[] {
  return loadReceipts(project).flatMap((receipt) => {
    const open = findingsOf(receipt).filter(isOpen);
    if (open.length === 0 || !freshnessOf(project, receipt, facts).current) return [];
    return open.flatMap((finding) => {
      const source = findSource(project, finding);
      return source ? [{ receipt, finding, source }] : [];
    });
  });
}

/** Each on the line that its code has moved to, in the editor's text where there is one. */
export function placeFindings(
  { root, snapshot }: Project,
  findings: readonly OpenFinding[],
  textOf: (source: string) => string | undefined,
): PlacedFinding[] {
  const files = new Map(
    unique(findings.map(({ source }) => source)).map((source) => {
      const text = textOf(source);
      const saved = loadFile(root, source, snapshot.layout.git?.top);
      return [source, saved && text !== undefined ? SourceFile.of(source, text) : saved];
    }),
  );
  return findings.flatMap((open) => {
    const file = files.get(open.source);
    if (!file) return [];
    const line = followLine(open.reviewed ?? file.text, file.text, open.finding.line - 1);
    return [{ ...open, file, line, span: trimSpan(file.text, file.lines.span(line)) }];
  });
}

/** The files as their reviewers saw them. Git is asked again only when the findings name others. */
export class ReviewedTexts {
  private last: { names: string; blobs: Promise<Map<string, Buffer>> } | undefined;

  constructor(private readonly git: Git | undefined) {}

  async addTo(findings: readonly OpenFinding[]): Promise<readonly OpenFinding[]> {
    const names = unique(findings.flatMap((each) => blobOf(each) ?? []));
    if (!this.git || names.length === 0) return findings;
    if (this.last?.names !== names.join('\n'))
      this.last = { names: names.join('\n'), blobs: loadBlobs(this.git, names) };
    const blobs = await this.last.blobs.catch((error: unknown) => {
      this.last = undefined;
      throw error;
    });
    return findings.map((each) => ({
      ...each,
      reviewed: blobs.get(blobOf(each) ?? '')?.toString(),
    }));
  }
}

/** A plan is reviewed as it is on disk, and its review is stale once it changes. */
function blobOf({ receipt: { record }, finding: { path = '' } }: OpenFinding): string | undefined {
  const head = record.findings?.headSha ?? record.head_sha ?? record.head ?? '';
  const isOfPlan = record.type === 'plan_review' && path.includes('.flow/');
  return /^[0-9a-f]+$/.test(head) && !/[\r\n]/.test(path) && !isOfPlan
    ? `${head}:${path}`
    : undefined;
}
