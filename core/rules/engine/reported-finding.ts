import { slice } from '../../base/text';
import type { Severity } from '../../config/settings';
import type { Place } from '../../workspace/source-file';
import type { Finding } from './rule';

/** One-based, in UTF-16 units; the end is exclusive. `file` is relative to the root. */
export interface Location {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export interface ReportedFinding extends Location {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  /** The source line, cut to a window around the finding, and the column at which it starts. */
  readonly source: { readonly text: string; readonly column: number };
  readonly related: readonly (Location & { readonly message: string })[];
  /** `--fix` would fix it. */
  readonly fixable: boolean;
}

export const isFixable = ({ fixes }: Finding) => fixes?.().some(({ safe }) => safe) ?? false;

const WINDOW = 160;

export function report(finding: Finding): ReportedFinding {
  const { rule, severity, message, file, span, related = [] } = finding;
  const location = locate(finding);
  const line = file.lines.span(location.line - 1);
  const start = span.start - line.start < WINDOW / 2 ? line.start : span.start - WINDOW / 4;
  return {
    rule,
    severity,
    ...location,
    message,
    source: {
      text: slice(file.text, { start, end: Math.min(line.end, start + WINDOW) }),
      column: start - line.start + 1,
    },
    related: related.map((each) => ({ ...locate(each), message: each.message })),
    fixable: isFixable(finding),
  };
}

function locate({ file, span }: Place): Location {
  const { start, end } = file.lines.rangeOf(span);
  return {
    file: file.path,
    line: start.line + 1,
    column: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
}

export interface AppliedFix {
  readonly rule: string;
  readonly file: string;
  /** Its title. */
  readonly fix: string;
}
