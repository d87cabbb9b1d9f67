import path from 'node:path';
import { relativePath } from '../base/paths';
import { counted, excerpt } from '../base/prose';
import type { Gap } from '../evidence/established/gap';
import { findingsOf, receiptResultOf } from '../evidence/receipts';
import { linkTarget } from '../formats/links';
import type { MemoryEntry } from '../knowledge/memory/memory';
import type { Spec } from '../specs/project';
import { doneSummary } from '../specs/task-body';
import { MEMORY, SPECS } from '../workspace/layout';
import { renderBreadcrumb } from './breadcrumb';
import type { PrContext } from './context';
import { renderDiagrams } from './diagrams';
import type { PrFacts } from './facts';
import {
  bullets,
  isEvidenced,
  renderChangedCriteria,
  renderCoverage,
  renderCritical,
  renderGuide,
  renderPlan,
  renderVerification,
} from './review-sections';
import { boundariesOf, firstPointOf, firstSentence, goalOf } from './spec-text';
import { codeSpan, literalText, markdownText } from './user-text';

/** GitHub takes 65,536. */
export const MAX_BODY = 65_000;

export interface BodyOptions extends PrContext {
  readonly date: string;
  /** Markdown by a person or an agent. */
  readonly walkthrough?: string;
  /** The committed PR lens, from the root. */
  readonly lens?: string;
}

export function titleOf(spec: Spec): string {
  const [goal] = goalOf(spec);
  return Array.from(spec.title).length <= 72
    ? excerpt(spec.title, 72)
    : excerpt(goal ? firstSentence(goal) : spec.title, 70);
}

export const spillPath = ({ id }: Spec): string => `.flow/pr-bodies/${id}.md`;

/** The name that the remote has for it. */
export const baseBranchOf = ({ base }: Pick<PrFacts, 'base'>): string =>
  base.replace(/^origin\//, '');

/** Nothing while the work is on the base branch itself, or on none. */
export const ownBranchOf = (facts: Pick<PrFacts, 'base' | 'branch'>): string | undefined =>
  facts.branch === baseBranchOf(facts) ? undefined : facts.branch;

/** `spill` is the whole text, when even short lists do not fit and the body only points at it. */
export function renderBody(facts: PrFacts, options: BodyOptions): { body: string; spill?: string } {
  const whole = render(facts, options, Infinity);
  if (whole.length <= MAX_BODY) return { body: whole };
  const short = render(facts, options, 40);
  if (short.length <= MAX_BODY) return { body: short };
  const pointer = `This description is too long for GitHub. [Read the full text](${linkTo(facts, spillPath(facts.spec))}).`;
  return { body: render(facts, { ...options, walkthrough: pointer }, 5), spill: `${whole}\n` };
}

/** Pinned to the commit, so that it still works once the branch is gone. */
export function linkTo(
  { spec, web, head }: Pick<PrFacts, 'spec' | 'web' | 'head'>,
  file: string,
): string {
  const { root, git } = spec.project.snapshot.layout;
  const fromTop = linkTarget(relativePath(git?.top ?? root, path.join(root, file)));
  return web ? `${web}/blob/${head}/${fromTop}` : fromTop;
}

function render(facts: PrFacts, options: BodyOptions, limit: number): string {
  const { spec, rows } = facts;
  const walkthrough = options.walkthrough?.trim();
  const specUrl = linkTo(facts, `${SPECS}/${spec.id}.md`);
  const done = spec.tasks.filter((task) => task.progress.status === 'done').length;
  const plain = (texts: readonly string[]) =>
    bullets(
      texts.map((text) => markdownText(excerpt(text, 400))),
      limit,
    );
  const entries = (all: readonly MemoryEntry[]) =>
    bullets(
      all.map(
        ({ id, title }) =>
          `[${literalText(excerpt(title, 200))}](${linkTo(facts, `${MEMORY}/${id}.md`)})`,
      ),
      limit,
    );
  const changed = renderChangedCriteria(facts, limit);
  const notEstablished = (gaps: readonly Gap[]) => plain(gaps.map(({ text }) => text));
  // Only open findings come before the changed criteria.
  const leading = facts.gaps.filter((gap) => !changed || isFinding(gap));
  const others = facts.gaps.filter((gap) => !leading.includes(gap));
  const summary = [
    `Spec [${spec.id}](${specUrl})`,
    `${codeSpan(ownBranchOf(facts) ?? facts.head.slice(0, 7))} into ${codeSpan(baseBranchOf(facts))}`,
    `${done} of ${counted(spec.tasks.length, 'task')} done`,
    rows.length > 0 &&
      `${rows.filter(isEvidenced).length} of ${counted(rows.length, 'criterion', 'criteria')} with evidence`,
    options.lens && `[PR lens](${linkTo(facts, options.lens)})`,
  ];
  return [
    `# ${markdownText(titleOf(spec))}`,
    `> ${summary.filter(Boolean).join(' · ')}`,
    ...sections({
      ...(facts.gaps.some(isFinding)
        ? {
            'Not established': notEstablished(leading),
            'Changed criteria': changed,
            'Also not established': notEstablished(others),
          }
        : { 'Changed criteria': changed, 'Not established': notEstablished(facts.gaps) }),
      Overridden: plain(facts.overrides),
      'TL;DR': plain(summaryOf(facts)),
      'Not in this PR (by design)': plain(boundariesOf(spec).slice(0, 5)),
      'R-ID coverage':
        walkthrough && rows.every(isEvidenced) ? '' : renderCoverage(facts, 5 * limit),
      Verification: walkthrough ? '' : renderVerification(facts, limit),
      'The change, top to bottom': walkthrough,
      'Critical changes': renderCritical(facts),
      'How to review this PR': renderGuide(facts),
      'Review plan': renderPlan(facts, limit),
      'Structural changes': renderDiagrams(facts).join('\n\n'),
      'Decisions made': entries(options.decisions),
      'Memory left behind': entries(options.lessons),
      'Glossary / strategy notes': plain(options.notes),
      'Open items': plain(facts.openItems),
      'Live QA': renderQa(facts, limit),
    }),
    '---',
    renderBreadcrumb(spec.id, specUrl, baseBranchOf(facts), options.date),
  ].join('\n\n');
}

const isFinding = ({ kind }: Gap) => kind === 'finding';

export const sections = (all: Record<string, string | undefined>): string[] =>
  Object.entries(all).flatMap(([heading, text]) => (text ? `## ${heading}\n\n${text}` : []));

function summaryOf({ spec, files, commitCount }: PrFacts): string[] {
  const finished = spec.tasks.flatMap((task) => {
    const said = task.progress.status === 'done' && firstPointOf(doneSummary(task.body));
    return said ? [firstSentence(said)] : [];
  });
  const [added, removed] = (['added', 'removed'] as const).map((key) =>
    files.reduce((sum, file) => sum + file[key], 0),
  );
  const more =
    finished.length > 3 ? ` ${counted(finished.length - 3, 'more task')} finished too.` : '';
  return [
    ...goalOf(spec)
      .slice(0, finished.length > 0 ? 1 : 2)
      .map(firstSentence),
    ...finished.slice(0, 3),
    `${counted(files.length, 'file')} changed in ${counted(commitCount, 'commit')}: +${added ?? 0} −${removed ?? 0}.${more}`,
  ];
}

function renderQa({ receipts }: PrFacts, limit: number): string {
  const receipt = receipts.find(({ record }) => record.type === 'qa_verdict');
  if (!receipt) return '';
  const { rid_coverage: coverage, blocked_reason, na_reason } = receipt.record;
  const lead = [
    `**${markdownText(receiptResultOf(receipt))}**`,
    coverage?.total
      ? `${coverage.covered ?? 0} of ${counted(coverage.total, 'criterion', 'criteria')} tested`
      : '',
    markdownText(excerpt(blocked_reason ?? na_reason ?? '', 300)),
    receipt.current ? '' : `stale: ${markdownText(receipt.reason)}`,
  ];
  const defects = findingsOf(receipt).map(
    ({ severity, title, path: file }) =>
      `${markdownText(`${severity} ${excerpt(title, 300)}`)}${file ? ` (${codeSpan(file)})` : ''}`,
  );
  return [lead.filter(Boolean).join(' · '), bullets(defects, limit)].filter(Boolean).join('\n\n');
}

/** For a draft that holds the spec alone. It has no breadcrumb, so land never takes it for the work. */
export function renderSpecOnlyBody(spec: Spec): string {
  const plain = (texts: readonly string[]) =>
    bullets(
      texts.map((text) => markdownText(excerpt(text, 400))),
      20,
    );
  const live = spec.criteria.all.filter(({ retired }) => !retired);
  return [
    `# ${markdownText(titleOf(spec))}`,
    `> The spec ${spec.id}, for review before any code is written.`,
    ...sections({
      Goal: plain(goalOf(spec)),
      'Acceptance criteria': bullets(
        live.map(({ id, text }) => `**${id}:** ${markdownText(excerpt(text, 150))}`),
        100,
      ),
      'Left out by design': plain(boundariesOf(spec)),
      'Open questions': plain(
        spec.questions.filter(({ status }) => status === 'open').map(({ text }) => text),
      ),
    }),
  ].join('\n\n');
}
