import { unique } from '../../base/collections';
import { loadBlobs } from '../../history/file-log';
import type { Git } from '../../host/git';
import { doneSummary } from '../../specs/task-body';
import { SourceFile } from '../../workspace/source-file';
import { parseMessage, type Named } from './message';

/** What one commit says and does. It depends on no other commit, so it can be kept for good. */
export interface LoggedCommit extends Named {
  readonly id: string;
  readonly subject: string;
  /** When it was written, in seconds. A rebase, an amend and a cherry-pick keep this. */
  readonly time: number;
  /**
   * Each is a letter and a path from the project root: `A` for added, `M` for changed or deleted.
   * A rename is `R`, the old path, a NUL and the new one, or `r` if the content stayed.
   * Of `.flow/`, only renames are kept. A merge has none.
   */
  readonly changes: readonly string[];
  /** The task files that it gave a Done summary. */
  readonly summaries: readonly string[];
  /** Its changes to the files that list tasks with boxes. Absent if there are none. */
  readonly lists?: readonly ListChange[] | undefined;
}

/** The blobs are all zeros where the file does not exist. */
export interface ListChange {
  readonly path: string;
  readonly before: string;
  readonly after: string;
}

const LOG = [
  ...['log', '--stdin', '--topo-order', '--reverse', '--root', '--raw', '--no-abbrev', '-z'],
  ...['--find-renames', '--relative', '--no-follow', '--no-show-signature', '--no-color'],
  ...['--encoding=UTF-8', '--format=%H %at%n%B'],
];
const TASK_BODY = /^\.flow\/tasks\/[^/]+\.\d+\.md$/;

interface Change {
  readonly status: string;
  readonly from: string;
  readonly path: string;
  readonly before: string;
  readonly after: string;
}

/**
 * The newest `limit` commits in a range, parents first. Those in `cut` are where a shallow clone
 * ends: git shows them as adding every file, so what they changed is not known.
 */
export async function readCommits(
  git: Git,
  range: readonly string[],
  limit: number,
  cut: readonly string[],
): Promise<LoggedCommit[]> {
  const records = parseLog(await git.text([...LOG, `-${limit}`], `${range.join('\n')}\n`)).map(
    (record) => (cut.includes(record.id) ? { ...record, changes: [] } : record),
  );
  const isTask = ({ path }: Change) => TASK_BODY.test(path);
  const summarised = await findSummarised(
    git,
    records.flatMap(({ changes }) => changes.filter(isTask)),
  );
  return records.map(({ id, time, message, changes }) => ({
    id,
    time,
    subject: subjectOf(message),
    ...parseMessage(message),
    changes: changes.flatMap(encode),
    lists: listChanges(changes),
    summaries: changes
      .filter((each) => isTask(each) && summarised.has(each.after) && !summarised.has(each.before))
      .map(({ path }) => path),
  }));
}

export const subjectOf = (message: string): string => /.*/.exec(message.trimStart())?.[0] ?? '';

function parseLog(output: string) {
  const records: { id: string; time: number; message: string; changes: Change[] }[] = [];
  const fields = output.split('\0');
  for (let at = 0; at < fields.length; at++) {
    const field = fields[at] ?? '';
    const [, before = '', after = '', status] = /^\n?:\d+ \d+ (\w+) (\w+) (\w+)$/.exec(field) ?? [];
    if (status) {
      const from = fields[++at] ?? '';
      const path = status.startsWith('R') ? (fields[++at] ?? '') : from;
      records.at(-1)?.changes.push({ status, from, path, before, after });
    } else {
      const [, id, time, message = ''] = /^\n?(\w+) (\d*)\n(.*)/s.exec(field) ?? [];
      if (id) records.push({ id, time: Number(time), message, changes: [] });
    }
  }
  return records;
}

function listChanges(changes: readonly Change[]): ListChange[] | undefined {
  const lists = changes.filter(({ path }) => /\/tasks\.md$/i.test(path));
  if (lists.length === 0) return undefined;
  return lists.map(({ path, before, after }) => ({ path, before, after }));
}

function encode({ status, from, path, before, after }: Change): string[] {
  if (from !== path) return [`${before === after ? 'r' : 'R'}${from}\0${path}`];
  return path.startsWith('.flow/') ? [] : [`${status === 'A' ? 'A' : 'M'}${path}`];
}

/** The blobs, among these versions of task files, that have a Done summary. */
async function findSummarised(git: Git, changes: readonly Change[]): Promise<Set<string>> {
  const ids = unique(changes.flatMap(({ before, after }) => [before, after]));
  const blobs = await loadBlobs(
    git,
    ids.filter((id) => !/^0+$/.test(id)),
  );
  return new Set(
    [...blobs].flatMap(([id, bytes]) =>
      doneSummary(SourceFile.of('task.md', bytes.toString())) ? [id] : [],
    ),
  );
}
