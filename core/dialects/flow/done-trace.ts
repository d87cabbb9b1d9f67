import { slice } from '../../base/text';
import {
  doneSummary,
  findTaskContent,
  hashesIn,
  isPlaceholder,
  sectionText,
  writtenEvidence,
} from '../../specs/task-body';
import type { SourceFile } from '../../workspace/source-file';

/** What `done` writes when it is given no summary. */
export const DEFAULT_SUMMARY = '- Task completed';

/**
 * What shows that `done` wrote this body. Words in the summary do not: planners fill it with "Not
 * started yet." A reset blanks the evidence, but keeps the summary.
 */
export function findTraceOfDone(body: SourceFile): 'evidence' | 'summary' | undefined {
  const summary = doneSummary(body);
  // `block` writes this word on a line of its own, and the reason beneath it.
  if (summary === '' || /^Blocked:[ \t]*\n/m.test(summary)) return undefined;
  if (hasEvidence(body)) return 'evidence';
  return summary === DEFAULT_SUMMARY || isSpacedByDone(body) ? 'summary' : undefined;
}

/** "Commits: none yet" is none, and beside it neither is the line of tests. */
function hasEvidence(body: SourceFile): boolean {
  const { commits, tests, prs } = writtenEvidence(body);
  if (hashesIn(commits).length > 0 || prs.some((pr) => /\d/.test(pr))) return true;
  if (commits.length + prs.length > 0 || isSpacedAsTemplate(body)) return false;
  return tests.some((test) => !isPlaceholder(test));
}

/**
 * A blank line above the heading and none below it. `done` leaves neither and a formatter both, so
 * tests that are listed there are a planner's.
 */
const isSpacedAsTemplate = ({ text }: SourceFile): boolean =>
  /\n\r?\n## Evidence[ \t]*\r?\n-/i.test(text);

/**
 * `done` writes the three lines of evidence, no blank line after the summary, and no line break at
 * the end of the file. Hooks often add that break, and then the spacing tells only in a file whose
 * author leaves blank lines above headings.
 */
export function isSpacedByDone(body: SourceFile): boolean {
  const { text } = body;
  const content = findTaskContent(body, 'Done summary');
  if (!content || !/^- Commits:.*\n- Tests:.*\n- PRs:/.test(sectionText(body, 'Evidence')))
    return false;
  const summary = slice(text, content);
  const breaks = summary.slice(summary.trimEnd().length).match(/\r\n?|\n/g)?.length ?? 0;
  if (breaks !== (content.end < text.length ? 1 : 0)) return false;
  return !/[\r\n]/.test(text.slice(-1)) || /\n\r?\n## /.test(text);
}
