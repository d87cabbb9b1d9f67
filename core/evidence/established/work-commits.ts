import { groupBy, unique } from '../../base/collections';
import { resolveCommits } from '../../history/refs';
import type { Git } from '../../host/git';
import type { Project } from '../../specs/project';
import { DIFF_TREE, fromTop, isOwnRecord } from '../changed-since';

// The commits of some tasks, and where they stand to one tip.

/** One file's blob before and after. An absent file has the empty id. */
export interface FileChange {
  /** From the top of the repository. */
  readonly path: string;
  readonly before: string;
  readonly after: string;
}

export interface WorkCommit {
  readonly id: string;
  /** Without our own records. */
  readonly changes: readonly FileChange[];
  readonly isOutside: boolean;
  readonly revertedBy: string | undefined;
}

/** Rewritten and reverting commits are looked for among this many. Content is compared regardless. */
const MAX_LOGGED = 2000;

/** A rebase, an amend and a cherry-pick all keep these. */
const IDENTITY = '%at %ae %s';

/** By task id: the cited commits that git has, else those whose message has `Task: <id>`. */
export async function loadWorkCommits(
  project: Project,
  git: Git,
  tip: string,
  cited: ReadonlyMap<string, readonly string[]>,
): Promise<Map<string, WorkCommit[]>> {
  const hashes = unique([...cited.values()].flat());
  const [resolved, log] = await Promise.all([resolveCommits(git, hashes), loadLog(git, tip)]);
  const fullOf = new Map(hashes.map((hash, index) => [hash, resolved[index]]));
  const naming = groupBy(log.toReversed(), ({ task }) => task);
  const idsByTask = [...cited].map(([task, written]) => {
    const known = written.flatMap((hash) => fullOf.get(hash) ?? []);
    const named = (naming.get(task) ?? []).map(({ id }) => id);
    return [task, unique(known.length > 0 ? known : named)] as const;
  });
  const all = unique(idsByTask.flatMap(([, ids]) => ids));
  if (all.length === 0) return new Map();
  const [details, beyond] = await Promise.all([
    loadDetails(project, git, all),
    git.text(['rev-list', '--stdin'], `${all.join('\n')}\n^${tip}\n`),
  ]);
  const unreachable = new Set(beyond.split('\n'));
  const byIdentity = groupBy(log, ({ identity }) => identity);
  // A revert that is itself a task's work was meant.
  const reverts = groupBy(
    log.filter(({ id }) => !details.has(id)),
    ({ reverts: commit }) => commit,
  );
  const commitOf = (id: string): WorkCommit => {
    const { identity = '', changes = [] } = details.get(id) ?? {};
    const twins = unreachable.has(id) ? (byIdentity.get(identity) ?? []) : [];
    const forms = [id, ...twins.map((twin) => twin.id)];
    return {
      id,
      changes,
      isOutside: unreachable.has(id) && twins.length === 0,
      revertedBy: forms.flatMap((form) => reverts.get(form) ?? [])[0]?.id,
    };
  };
  return new Map(idsByTask.map(([task, ids]) => [task, ids.map(commitOf)]));
}

async function loadLog(git: Git, tip: string) {
  const format = `--format=%H%n${IDENTITY}%n%b`;
  const log = await git.text([
    ...['log', `-${MAX_LOGGED}`, '-z', '--no-show-signature', format, tip, '--'],
  ]);
  return log
    .split('\0')
    .filter(Boolean)
    .map((record) => {
      const [id = '', identity = ''] = record.split('\n', 2);
      return {
        id,
        identity,
        task: /^Task: (\S+)$/m.exec(record)?.[1],
        reverts: /^This reverts commit ([0-9a-f]{40,64})/m.exec(record)?.[1],
      };
    });
}

async function loadDetails(project: Project, git: Git, commits: readonly string[]) {
  const output = await git.text(
    [...DIFF_TREE, '--raw', '--no-abbrev', '--no-renames', `--format=%x01%H ${IDENTITY}`],
    `${commits.join('\n')}\n`,
  );
  const fromRoot = fromTop(project);
  const blob = (id: string) => (/^0+$/.test(id) ? '' : id);
  return new Map(
    output
      .split('\x01')
      .slice(1)
      .map((record) => {
        const [, id = '', identity = ''] = /^(\w+) ([^\0]*)/.exec(record) ?? [];
        const changes = [...record.matchAll(/[\0\n]:(\d+ \d+) (\w+) (\w+) \w+\0([^\0]+)/g)].flatMap(
          ([, modes = '', before = '', after = '', path = '']): FileChange[] =>
            // Git cannot be asked for a submodule's blob, or for a name with a line break.
            modes.includes('160000') || /[\r\n]/.test(path) || isOwnRecord(project, fromRoot(path))
              ? []
              : [{ path, before: blob(before), after: blob(after) }],
        );
        return [id, { identity, changes }];
      }),
  );
}

/** What some commits change together, in whatever order they are listed. */
export function netChanges(commits: readonly WorkCommit[]): FileChange[] {
  const byPath = groupBy(
    commits.flatMap(({ changes }) => changes),
    ({ path }) => path,
  );
  return [...byPath].flatMap(([path, steps]) => {
    const count = (side: 'before' | 'after', id: string) =>
      steps.filter((step) => step[side] === id).length;
    const first = steps.find(({ before }) => count('before', before) > count('after', before));
    const last = steps.findLast(({ after }) => count('after', after) > count('before', after));
    return first && last ? [{ path, before: first.before, after: last.after }] : [];
  });
}
