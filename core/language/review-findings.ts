import { trimSpan, type Span } from '../base/text';
import { freshnessOf, type EvidenceFacts } from '../evidence/freshness';
import {
  findingsOf,
  isOpen,
  loadReceipts,
  type Receipt,
  type ReceiptFinding,
} from '../evidence/receipts';
import type { Project } from '../specs/project';
import { loadFile } from '../workspace/loose-files';
import type { SourceFile } from '../workspace/source-file';
import { findSource } from '../views/receipts';

export interface PlacedFinding {
  readonly receipt: Receipt;
  readonly finding: ReceiptFinding;
  readonly file: SourceFile;
  readonly span: Span;
}

/** The open findings of current receipts, each on its line. */
export function placeFindings(project: Project, facts: EvidenceFacts): PlacedFinding[] {
  return loadReceipts(project).flatMap((receipt) => {
    const open = findingsOf(receipt).filter(isOpen);
    if (open.length === 0 || !freshnessOf(project, receipt, facts).current) return [];
    return open.flatMap((finding) => {
      const source = findSource(project, finding);
      const file = source && loadFile(project.root, source, project.snapshot.layout.git?.top);
      return file
        ? [{ receipt, finding, file, span: trimSpan(file.text, file.lines.span(finding.line - 1)) }]
        : [];
    });
  });
}
