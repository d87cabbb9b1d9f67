import { groupBy, unique } from '../../base/collections';
import { loadBlobs } from '../../history/file-log';
import type { Git } from '../../host/git';
import type { Project, Spec } from '../../specs/project';
import { namedCitationsOf } from '../citations/named-citations';
import { compareSpecCriteria } from '../diff/compare';
import { specWith } from '../spec-files';
import { loadLineCommits } from '../why/blame';
import type { BoundTest, Sources } from './binding/bind';
import { chainOf } from './binding/match-titles';

/**
 * Unbinds each test from a number that meant another criterion when its citation was committed, and
 * says so. Only the files that cite a number which has ever changed hands are blamed.
 */
export async function withoutLeftBehind(
  project: Project,
  git: Git | undefined,
  sources: Sources,
  bound: readonly BoundTest[],
): Promise<{ tests: readonly BoundTest[]; notes: string[] }> {
  const specs = unique(bound.flatMap(({ criteria }) => criteria.map(({ spec }) => spec))).filter(
    (spec) => spec.supports('numbers') && spec.body,
  );
  if (!git || specs.length === 0) return { tests: bound, notes: [] };
  const { stdout } = await git.run([
    ...['log', '--full-history', '--root', '--raw', '--no-abbrev', '--no-renames', '--relative'],
    ...[
      '-z',
      '--no-follow',
      '--format=',
      '--',
      ...specs.map((spec) => `:(literal)${pathOf(spec)}`),
    ],
  ]);
  const versions = [...stdout.toString().matchAll(/:\d+ \d+ \w+ (\w+) [AM]\0([^\0]+)/g)].flatMap(
    ([, blob = '', path]) =>
      specs.flatMap((spec) => (pathOf(spec) === path ? [{ spec, name: blob }] : [])),
  );
  const ever = groupBy([...(await loadMoves(git, versions)).values()].flat(), ({ spec }) => spec);

  const doubted = bound.flatMap((test) =>
    test.criteria
      .filter(({ spec, id }) => ever.get(spec)?.some((move) => move.id === id))
      .map((to) => ({ test, to, lines: linesCiting(project, sources, test, to) })),
  );
  const blame = new Map<string | undefined, ReadonlyMap<number, string>>();
  for (const file of unique(doubted.flatMap(({ test }) => test.file ?? [])))
    blame.set(file, await loadLineCommits(git, file));
  const cited = doubted.map(({ test, to, lines }) => ({
    test,
    to,
    lines,
    names: lines.map((line) => `${blame.get(test.file)?.get(line) ?? ''}:./${pathOf(to.spec)}`),
  }));
  const moves = await loadMoves(
    git,
    cited.flatMap(({ to: { spec }, names }) =>
      names.flatMap((name) => (name.startsWith(':') ? [] : [{ spec, name }])),
    ),
  );

  const left = cited.flatMap(({ test, to, lines, names }) => {
    const found = names.map((name) => moves.get(name)?.find(({ id }) => id === to.id));
    if (!found[0] || !found.every(Boolean)) return [];
    const { now } = found[0];
    const fate = now ? `is now ${now}. Cite that` : 'is gone. Correct the citation';
    const note = `${test.file ?? ''}:${lines[0] ?? 1} cites ${to.spec.id} ${to.id}, but the criterion that had this number then ${fate}, or reword the line if ${to.id} is meant. Until then it proves nothing.`;
    return [{ to, note }];
  });
  const dropped = new Set(left.map(({ to }) => to));
  return {
    tests: bound.map((test) => ({
      ...test,
      criteria: test.criteria.filter((to) => !dropped.has(to)),
    })),
    notes: unique(left.map(({ note }) => note)),
  };
}

const pathOf = ({ body }: Spec) => body?.path ?? '';

/** For each version of a spec's text, the ids that have since gone to another criterion. */
async function loadMoves(git: Git, versions: readonly { spec: Spec; name: string }[]) {
  const specs = new Map(versions.map(({ name, spec }) => [name, spec]));
  const blobs = await loadBlobs(git, [...specs.keys()]);
  return new Map(
    [...specs].map(([name, spec]) => {
      const text = blobs.get(name)?.toString();
      const old = text === undefined ? undefined : specWith(spec, pathOf(spec), text);
      const moves = (old ? compareSpecCriteria(old, spec) : []).flatMap(({ kind, id, from }) => {
        if (kind === 'renumbered') return [{ spec, id: from, now: id }];
        return kind === 'removed' ? [{ spec, id, now: null }] : [];
      });
      return [name, moves];
    }),
  );
}

/** From 1. Those in or above the test, else in a suite around it, else anywhere in its file. */
function linesCiting(
  project: Project,
  sources: Sources,
  { file: path, declaration }: BoundTest,
  { spec, id }: BoundTest['criteria'][number],
): number[] {
  const file = path === undefined ? undefined : sources.read(path);
  if (!file) return [];
  const all = namedCitationsOf(project, file).filter(
    (each) => each.spec === spec.id && each.first === id,
  );
  const own = chainOf(declaration)
    .map(({ span }) => all.filter(({ start }) => span.start <= start && start < span.end))
    .findLast(({ length }) => length > 0);
  const lines = (own ?? all).map(({ start }) => file.lines.positionAt(start).line + 1);
  return lines.length > 0 || !declaration ? lines : [declaration.line];
}
