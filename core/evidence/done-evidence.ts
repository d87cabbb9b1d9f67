import { isRecord, unique } from '../base/collections';
import { UsageError } from '../base/errors';
import { quote } from '../base/prose';
import { persistedFilesOf } from '../dialects/flow/evidence/task-evidence';
import { requireCommit } from '../history/refs';
import { GitError, type Git } from '../host/git';
import type { Task } from '../specs/project';

const KEYS = ['commits', 'tests', 'prs'];

export interface Reported {
  readonly evidence?: unknown;
  /** As `base..head`. */
  readonly range?: string;
  readonly test?: readonly string[];
}

/** The evidence that was given, with the commits of the range and the tests added to it. */
export async function gatherEvidence(
  { evidence, range, test = [] }: Reported,
  git: Git | undefined,
): Promise<unknown> {
  const given = evidence === undefined ? {} : evidence;
  if ((range === undefined && test.length === 0) || !isRecord(given)) return evidence;
  const { base, commits = [] } = range === undefined ? {} : await loadRange(range, git);
  const adding = (key: string, more: readonly string[]) =>
    unique([...[given[key] ?? []].flat(), ...more]);
  return {
    ...given,
    ...(base && { base_commit: base }),
    commits: adding('commits', commits),
    tests: adding('tests', test),
    prs: adding('prs', []),
  };
}

async function loadRange(range: string, git: Git | undefined) {
  const [from, to, ...more] = range.split('..');
  if (!from || !to || to.startsWith('.') || more.length > 0)
    throw new UsageError(`${quote(range)} is not a range. Write one such as main..HEAD.`);
  if (!git) throw new UsageError('A range of commits needs a git repository.');
  const [base, head] = await Promise.all([requireCommit(git, from), requireCommit(git, to)]);
  const log = await git.text(['rev-list', '--reverse', `${base}..${head}`, '--']);
  return { base, commits: log.split('\n').filter(Boolean) };
}

/** flowctl refuses such evidence since 6.1. We have always taken it, so we only say so. */
export const findEvidenceWarning = (evidence: unknown): string | undefined =>
  isRecord(evidence) && !KEYS.some((key) => key in evidence)
    ? 'Its evidence has none of the keys commits, tests and prs, so none is shown.'
    : undefined;

/** Stages what `done` wrote for the commit. The task is done by now, so a failure is only told. */
export async function stageEvidence(task: Task, git: Git | undefined): Promise<string | undefined> {
  const files = persistedFilesOf(task);
  if (!files || !git) return undefined;
  const paths = [files.record, ...files.reports].map((file) => `:(literal)${file}`);
  try {
    await git.text(['add', '--', ...paths]);
    return undefined;
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    return `${files.record} is written, but could not be staged with its test reports: ${error.message}`;
  }
}
