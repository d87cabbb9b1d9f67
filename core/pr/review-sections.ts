import { withoutClosing } from '../base/closing-words';
import { counted, excerpt, shortCommit } from '../base/prose';
import { receiptResultOf } from '../evidence/receipts';
import type { Task } from '../specs/project';
import { writtenEvidence } from '../specs/task-body';
import { markdownStyle, renderMarkdown } from '../trace/diff/render';
import type { Proof } from '../trace/proof/proof';
import { churnOf } from './diff';
import type { CoverageRow, EvidenceCommit, PrFacts } from './facts';
import { BUCKET_NAMES, type RatedFile } from './risk';
import { cellText, codeSpan, markdownText } from './user-text';

// The sections that say what is proven and where to look. `limit` is the longest that a list may be.

export function bullets(items: readonly string[], limit: number): string {
  const more = items.length > limit ? [`… and ${items.length - limit} more`] : [];
  return [...items.slice(0, limit), ...more].map((item) => `- ${item}`).join('\n');
}

export const renderChangedCriteria = ({ spec, criteriaDiff }: PrFacts, limit: number): string =>
  withoutClosing(
    renderMarkdown(criteriaDiff, markdownStyle(markdownText), { limit, shownElsewhere: spec.id }),
  );

export const isEvidenced = ({ state, commits, gaps }: CoverageRow): boolean =>
  gaps.length === 0 && state === 'done' && commits.some(({ known }) => known);

export function renderCoverage({ rows, web }: PrFacts, limit: number): string {
  if (rows.length === 0) return '';
  const link = ({ hash, known, inDiff }: EvidenceCommit) => {
    const name = codeSpan(shortCommit(hash));
    if (!known) return `${name} (not in this clone)`;
    return `${web ? `[${name}](${web}/commit/${hash})` : name}${inDiff ? '' : ' (outside this diff)'}`;
  };
  const evidence = ({ state, commits, changes }: CoverageRow) => {
    if (changes.length > 0) return '⚠️ changed since its work was done';
    if (state === 'unplanned') return '⚠️ no task covers it';
    const links = commits.slice(0, 12).map(link).join(', ') + (commits.length > 12 ? ', …' : '');
    if (state === 'done') return links || '⚠️ done, with no commit recorded';
    return [links, '⏳ planned, not done yet'].filter(Boolean).join('; ');
  };
  const lines = rows
    .slice(0, limit)
    .map(
      (row) =>
        `| ${row.criterion.id} | ${cellText(row.criterion.text, 120)} | ${row.tasks.map(({ shortId }) => markdownText(shortId)).join(', ') || '—'} | ${evidence(row)} | ${renderProof(row.proof)} |`,
    );
  const more = rows.length > limit ? `\n\n… and ${rows.length - limit} more` : '';
  return (
    [
      '| R-ID | Acceptance criterion | Task | Evidence | Proof |',
      '| --- | --- | --- | --- | --- |',
      ...lines,
    ].join('\n') + more
  );
}

const MARKS = { passing: '✅', failing: '❌', stale: '⚠️' };

/** A claim gets no mark, so that it never looks like a result. */
const renderProof = ({ proof, reason }: Proof) =>
  proof === 'none' || proof === 'claimed'
    ? proof
    : `${MARKS[proof]} ${proof}: ${cellText(reason, 160)}`;

export function testsOf(task: Task): string[] {
  if (task.progress.status !== 'done') return [];
  const stored = task.recordedEvidence.tests;
  return (stored.length > 0 ? stored : writtenEvidence(task.body).tests).filter(
    (test) => test.trim() !== '',
  );
}

export const renderVerification = ({ spec }: PrFacts, limit: number): string =>
  bullets(
    spec.tasks.flatMap((task) =>
      testsOf(task).map((test) => `${markdownText(task.shortId)}: ${codeSpan(test)}`),
    ),
    limit,
  );

const MAX_CRITICAL = 7;

export function renderCritical({ files }: PrFacts): string {
  // Size marks up to five files, which must not push out the only sensitive one.
  const marked = files.filter(({ risks }) => risks.length > 0);
  const strong = marked.filter(({ risks }) =>
    risks.some(({ kind }) => kind !== 'churn' && kind !== 'surface'),
  );
  const kept = new Set(
    [...strong, ...marked]
      .filter((file, index, all) => all.indexOf(file) === index)
      .slice(0, MAX_CRITICAL),
  );
  const lines = marked
    .filter((file) => kept.has(file))
    .map((file) => `${codeSpan(file.path)}: ${markdownText(file.reason)}`);
  return bullets(lines, MAX_CRITICAL) || 'No file stands out as risky.';
}

export function renderGuide(facts: PrFacts): string {
  const { spec, rows, receipts, files } = facts;
  const tested = spec.tasks.filter((task) => testsOf(task).length > 0).length;
  const unproven = rows.filter((row) => !isEvidenced(row)).map(({ criterion }) => criterion.id);
  const reviews = (type: string, label: string) => {
    const own = receipts.filter(({ record }) => record.type === type);
    const latest = own.filter(
      (receipt) => own.find(({ record }) => record.id === receipt.record.id) === receipt,
    );
    const said = latest.slice(0, 8).map((receipt) => {
      const by = receipt.record.mode ? ` by ${markdownText(receipt.record.mode)}` : '';
      return `${receipt.task ? `${markdownText(receipt.task.shortId)} ` : ''}${markdownText(receiptResultOf(receipt))}${by}${receipt.current ? '' : ` (${markdownText(receipt.reason)})`}`;
    });
    return `**${label}:** ${said.join('; ') || 'none recorded'}${latest.length > 8 ? '; …' : ''}.`;
  };
  const must = files.filter(({ bucket }) => bucket === 'must');
  return bullets(
    [
      `**Tests:** ${tested > 0 ? `recorded for ${tested} of ${counted(spec.tasks.length, 'task')}, not rerun for this pull request` : 'none recorded, so run them yourself'}.`,
      `**Criteria:** ${rows.length === 0 ? 'the spec has no R-IDs' : unproven.length === 0 ? 'each has a finished task and a commit' : `no evidence for ${excerpt(unproven.join(', '), 200)}`}.`,
      reviews('plan_review', 'Plan review'),
      reviews('impl_review', 'Implementation review'),
      reviews('completion_review', 'Completion review'),
      `**Your part:** ${must.length > 0 ? `read ${counted(must.length, 'file')}, ${counted(facts.mustLines, 'changed line')}, and ` : ''}judge whether this is the right thing to build. The checks above cannot tell you that.`,
    ],
    Infinity,
  );
}

export function renderPlan({ files, lines, note }: PrFacts, limit: number): string {
  if (files.length < 2) return '';
  const parts = Object.entries(BUCKET_NAMES).flatMap(([bucket, name]) => {
    const own = files.filter((file) => file.bucket === bucket);
    const share = Math.round(
      (100 * own.reduce((sum, file) => sum + churnOf(file), 0)) / (lines || 1),
    );
    if (own.length === 0) return [];
    return [
      `### ${name} (${counted(own.length, 'file')}, ${share}% of changed lines)`,
      ...(bucket === 'must' && note ? [markdownText(note)] : []),
      bullets(own.map(renderFile), limit),
    ];
  });
  return parts.join('\n\n');
}

function renderFile({
  path,
  from,
  added,
  removed,
  bucket,
  reason,
  risks,
  symbol,
}: RatedFile): string {
  const head = `${codeSpan(path)} (+${added} −${removed}${from ? `, from ${codeSpan(from)}` : ''}): ${markdownText(reason)}.`;
  if (bucket !== 'must') return head;
  return [head, risks.at(-1)?.question, symbol && `Start at ${codeSpan(symbol)}.`]
    .filter(Boolean)
    .join(' ');
}
