import { sha256 } from '../../base/digest';
import { Refusal } from '../../base/errors';
import {
  findDefaultBranch,
  findMergeBase,
  requireCommit,
  resolveCommits,
} from '../../history/refs';
import type { Git } from '../../host/git';
import { requireSpec, requireTask } from '../../specs/lookup';
import type { Project, Spec, Task } from '../../specs/project';
import { sectionText } from '../../specs/task-body';
import { findSyncLog } from '../../trackers/sync/sync-log';
import { RECEIPTS } from '../../workspace/layout';
import { evidenceCommits } from '../commits';

export type ReviewKind = 'plan' | 'impl' | 'completion';

/** What a review is of. */
export interface Reviewed {
  readonly kind: ReviewKind;
  readonly id: string;
  readonly spec: Spec;
  /** For an implementation review. */
  readonly task: Task | undefined;
  readonly receiptPath: string;
}

export function requireReviewed(project: Project, kind: ReviewKind, typed: string): Reviewed {
  const task = kind === 'impl' ? requireTask(project, typed) : undefined;
  const spec = task?.spec ?? requireSpec(project, typed);
  const { id } = task ?? spec;
  return { kind, id, spec, task, receiptPath: `${RECEIPTS}/${kind}-${id}.json` };
}

export const tasksOf = ({ spec, task }: Reviewed): readonly Task[] => (task ? [task] : spec.tasks);

/** The live criteria that the review judges. */
export const criteriaIn = ({ spec, task }: Reviewed): string[] =>
  spec.criteria.all
    .filter(({ id, retired }) => !retired && (!task || task.satisfies.includes(id)))
    .map(({ id }) => id);

/** What the spec and its tasks ask for. Progress is left out, so finishing a task does not change it. */
export function planDigest(spec: Spec, tasks = spec.tasks): string {
  const asked = tasks.map((task) => [
    task.id,
    task.title,
    task.satisfies,
    task.edges.map(({ written }) => written),
    sectionText(task.body, 'Description'),
    sectionText(task.body, 'Acceptance'),
  ]);
  // The link to its lens and the Sync Log, with the blank lines around them, ask for nothing.
  const log = spec.body && findSyncLog(spec.body);
  const whole = spec.body?.text;
  const text = (whole && log ? whole.slice(0, log.heading.start) + whole.slice(log.end) : whole)
    ?.replace(/^>.*<!-- flow-next:artifact-link -->.*/gm, '')
    .replace(/[\r\n]+/g, '\n')
    .trim();
  return sha256(JSON.stringify([text, asked]).replace(/- \[[xX]\]/g, '- [ ]'));
}

/** `--base`; else the task's recorded base; else where the branch left the default one; else just before the evidence. */
export async function findBase(
  git: Git,
  reviewed: Reviewed,
  head: string,
  flag: string | undefined,
): Promise<string> {
  const recorded = [reviewed.task?.recordedEvidence.base ?? []].flat();
  const beforeEvidence = tasksOf(reviewed)
    .flatMap(evidenceCommits)
    .map((hash) => `${hash}^`);
  const known = async (names: readonly string[]) =>
    (await resolveCommits(git, names)).filter((commit) => commit !== undefined);
  const candidates = flag
    ? [[await requireCommit(git, flag)]]
    : [
        await known(recorded),
        [(await findDefaultBranch(git))?.commit ?? head],
        await known(beforeEvidence),
      ];
  for (const [first, ...others] of candidates) {
    const base =
      others.length > 0
        ? (await git.run(['merge-base', '--octopus', head, first ?? head, ...others])).stdout
            .toString()
            .trim()
        : first && (await findMergeBase(git, first));
    if (base && base !== head) return base;
  }
  throw new Refusal(
    'nothing-to-review',
    'There are no commits since the base.',
    'Commit the work on a branch, or pass --base.',
    {
      next: 'Commit the work on a branch.',
      ways: [
        {
          kind: 'retry',
          label: 'Choose a Base',
          asks: { key: 'base', prompt: 'Enter the commit or branch that the work began from.' },
        },
      ],
    },
  );
}

/** Without `.flow/`, whose receipts and summaries are not the work. */
export const loadDiff = (git: Git, base: string, head: string): Promise<string> =>
  git.text([
    'diff',
    '--no-color',
    '--no-ext-diff',
    '--no-textconv',
    '--no-relative',
    '--full-index',
    '--stat=200',
    '--patch',
    base,
    head,
    '--',
    ':/',
    ':(exclude).flow',
  ]);
