import { unique } from '../base/collections';
import { counted, listed } from '../base/prose';
import { labelOf } from '../evidence/established/gap';
import type { CoverageRow, PrFacts } from '../pr/facts';
import { isSettled } from '../specs/status';
import { unknownCitations } from './criteria';

/** Why the diff does not bear out a criterion. Empty when it does. */
export function mismatchesOf({ tasks, commits, state, gaps, changes }: CoverageRow): string[] {
  if (tasks.length === 0) return ['no task'];
  return [
    state !== 'done' && changes.length === 0 && 'task not done',
    ...unique([...changes.map(() => 'criterion changed'), ...gaps.map(labelOf)]),
    state === 'done' && commits.length === 0 && 'no commit recorded',
    commits.some(({ known }) => !known) && 'unknown commit',
    commits.some(({ known, inDiff }) => known && !inDiff) && 'commit outside the diff',
  ].filter((text) => text !== false);
}

/** The mismatches that belong to no row. */
export const specMismatches = ({ spec, rows, gaps, overrides }: PrFacts): string[] => [
  ...gaps.map(({ text }) => text),
  ...overrides,
  ...(rows.length === 0 ? ['The spec has no criterion to check the diff against.'] : []),
  ...unknownCitations(spec),
];

const MAX_ITEMS = 10;

/** Six to ten things for a reviewer to do, the particular ones first. */
export function checklistOf({ spec, files, rows, openItems, base }: PrFacts): string[] {
  const flagged = rows.filter((row) => mismatchesOf(row).length > 0);
  const unfinished = spec.tasks.filter((task) => !isSettled(task));
  const count = (wanted: string) =>
    counted(files.filter(({ bucket }) => bucket === wanted).length, 'file');
  const general = [
    `Read Must review in full (${count('must')}).`,
    'Check each criterion against the code, and not only against its commits.',
    'Check that a test fails without each new behaviour.',
    "Check that nothing is outside the spec's boundaries.",
    'Check that the documentation says what the code now does.',
    `Run the tests on this branch merged with ${base}.`,
  ];
  const particular = [
    ...(flagged.length > 0
      ? [`Resolve the flags on ${listed(flagged.map(({ criterion }) => criterion.id))}.`]
      : []),
    ...(unfinished.length > 0
      ? [`Decide whether this can merge without ${listed(unfinished.map((t) => t.shortId))}.`]
      : []),
    ...(openItems.length > 0 ? [`Close or accept ${counted(openItems.length, 'open item')}.`] : []),
    ...files.flatMap(({ bucket, path, risks: [first] }) =>
      bucket === 'must' && first ? [`${path}: ${first.question}`] : [],
    ),
  ];
  return [...particular.slice(0, MAX_ITEMS - general.length), ...general];
}
