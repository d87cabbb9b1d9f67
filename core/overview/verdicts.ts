import { compareText } from '../base/collections';
import { counted, excerpt } from '../base/prose';
import type { Facts } from '../evidence/established/facts';
import { findingsOf, isOpen, loadReceipts, receiptResultOf } from '../evidence/receipts';
import { loadTicks } from '../loop-state/ticks';
import type { Project } from '../specs/project';
import { findSpec } from '../specs/resolve';
import { linkTo } from './cards';
import type { RecentVerdict, Tone } from './model';

const MAX_VERDICTS = 12;

/** Of loops and of reviews. A receipt that does not say when it was made is left out. */
export function recentVerdicts(project: Project, facts: Facts | undefined): RecentVerdict[] {
  return [...ofLoops(project), ...ofReviews(project, facts)]
    .sort((a, b) => compareText(b.time, a.time))
    .slice(0, MAX_VERDICTS);
}

function ofLoops(project: Project): RecentVerdict[] {
  const ticks = loadTicks(project.snapshot.layout).slice(0, MAX_VERDICTS);
  return ticks.map(({ loop, verdict, fields, time, file, source }) => {
    const spec = fields.spec ? findSpec(project, fields.spec) : undefined;
    const log = file !== undefined && source !== 'pilot-log' ? { file, line: 1 } : undefined;
    return {
      key: `${loop} ${time}`,
      time,
      by: excerpt(loop, 30),
      verdict: excerpt(verdict, 30),
      tone: toneOf(verdict),
      about: spec?.shortId ?? excerpt(fields.spec ?? '', 30),
      text: excerpt(fields.reason ?? fields.stage ?? spec?.title ?? '', 200),
      target: log ?? (spec && linkTo(spec).target),
    };
  });
}

const REVIEWS = {
  plan_review: 'plan review',
  impl_review: 'review',
  completion_review: 'completion review',
  qa_verdict: 'QA',
};

function ofReviews(project: Project, facts: Facts | undefined): RecentVerdict[] {
  return loadReceipts(project).flatMap((receipt): RecentVerdict[] => {
    const { file, record, spec, task } = receipt;
    const time = Date.parse(record.timestamp ?? '');
    if (Number.isNaN(time)) return [];
    const verdict = receiptResultOf(receipt);
    const isStale = facts?.receipts.some((each) => each.file.path === file.path && !each.current);
    const open = findingsOf(receipt).filter(isOpen).length;
    const notes = [isStale && 'stale', open > 0 && counted(open, 'open finding')];
    return [
      {
        key: file.path,
        time: new Date(time).toISOString(),
        by: REVIEWS[record.type],
        verdict: excerpt(verdict, 30),
        tone: isStale ? 'muted' : toneOf(verdict),
        about: (task ?? spec)?.shortId ?? excerpt(record.id, 30),
        text: [...notes, excerpt((task ?? spec)?.title ?? '', 160)].filter(Boolean).join(' · '),
        target: { file: file.path, line: 1 },
      },
    ];
  });
}

const TONES: readonly (readonly [RegExp, Tone])[] = [
  [/^(?:SHIP|ADVANCED|GOAL_MET|MERGED|RELEASED|RESOLVED)$/, 'good'],
  [/^(?:NEEDS_HUMAN|ASKED)$/, 'warning'],
  [/^(?:NEEDS_WORK|MAJOR_RETHINK|BLOCKED|FAILED|MAX_ITERATIONS)$/, 'bad'],
];

const toneOf = (verdict: string) => TONES.find(([is]) => is.test(verdict))?.[1] ?? 'muted';
