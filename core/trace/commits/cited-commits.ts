import { groupBy, unique } from '../../base/collections';
import { openCache } from '../../history/cache';
import { resolveCommits } from '../../history/refs';
import type { Git } from '../../host/git';
import type { Layout } from '../../workspace/layout';
import type { CommitLog } from './commit-log';
import { subjectOf, type LoggedCommit } from './read-commits';

const SHORTEST_HASH = 7;

/**
 * For each hash that evidence gives, the commit in the log. One that was rebased, amended or picked
 * is known by its time and subject, as long as this clone has the original.
 */
export async function findCitedCommits(
  layout: Layout,
  git: Git,
  log: CommitLog,
  hashes: readonly string[],
): Promise<Map<string, readonly LoggedCommit[]>> {
  const byStart = groupBy(log.commits, ({ id }) => id.slice(0, SHORTEST_HASH));
  const found = new Map(
    hashes.map((hash) => {
      const id = hash.toLowerCase();
      const alike = byStart.get(id.slice(0, SHORTEST_HASH)) ?? [];
      return [hash, alike.filter((commit) => commit.id.startsWith(id))];
    }),
  );
  const outside = [...found].flatMap(([hash, commits]) => (commits.length === 0 ? [hash] : []));
  if (outside.length === 0 || !log.head) return found;

  const cache = openCache<[string, string][]>(layout, 'cited-commits');
  const identities = new Map(cache.read(log.head));
  const unknown = outside.filter((hash) => !identities.has(hash));
  if (unknown.length > 0) {
    for (const [hash, identity] of await loadIdentities(git, unknown))
      identities.set(hash, identity);
    await cache.write(log.head, [...identities]);
  }
  const byIdentity = groupBy(log.commits, ({ time, subject }) => `${time} ${subject}`);
  for (const hash of outside) found.set(hash, byIdentity.get(identities.get(hash) ?? '') ?? []);
  return found;
}

/** Empty for a hash that git does not know. */
async function loadIdentities(git: Git, hashes: readonly string[]) {
  const resolved = await resolveCommits(git, hashes);
  const known = unique(resolved.filter((id) => id !== undefined));
  const output =
    known.length === 0
      ? ''
      : await git.text(
          ['log', '--stdin', '--no-walk', '-z', '--no-show-signature', '--format=%H %at%n%B'],
          `${known.join('\n')}\n`,
        );
  const byId = new Map(
    output.split('\0').map((record) => {
      const [, id, time = '', message = ''] = /^(\w+) (\d*)\n(.*)/s.exec(record) ?? [];
      return [id, id && `${time} ${subjectOf(message)}`];
    }),
  );
  return hashes.map((hash, index) => [hash, byId.get(resolved[index]) ?? ''] as const);
}
