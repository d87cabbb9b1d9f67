import { isOwnRecord } from '../../evidence/changed-since';
import { matchesGlob } from '../../base/glob';
import { readProject, type Session } from '../../session/session';
import type { Spec } from '../../specs/project';
import { loadCitations } from '../citations/citation-index';
import { citingLines } from '../citations/cited';
import { loadTaskCommits } from '../commits/task-commits';
import { rankRisks, type Risk } from './rank';

export interface ImpactQuery {
  /** Files, folders or globs, from the project root. */
  readonly paths?: readonly string[] | undefined;
  /** The files that have changed. With `paths`, only those among them count. */
  readonly changed?: Promise<readonly string[]> | undefined;
  readonly skips?: (spec: Spec, id: string) => boolean;
}

/** Every R-ID that rests on some files, ranked, and what the ranking was made from. */
export async function loadImpact(session: Session, { paths, skips, ...query }: ImpactQuery) {
  const { git, layout } = session;
  const [index, listed, project] = await Promise.all([
    loadCitations(layout, git),
    query.changed,
    // A turn of the event loop starts git, which then works while the folders are read.
    new Promise((resolve) => setImmediate(resolve)).then(() => readProject(session)),
  ]);
  const isNamed = paths ? pathTest(paths) : () => true;
  const changed = listed?.filter((file) => isNamed(file) && !isOwnRecord(project, file));
  const among = changed && new Set(changed);
  const isChanged = among ? (file: string) => among.has(file) : isNamed;

  const { links, log } = await loadTaskCommits(project, git, {
    only: (_commit, files) => files.some(isChanged),
  });
  const citing = citingLines(project, new Map([...index].filter(([file]) => isChanged(file))));
  const direct = [...citing].flatMap(([spec, byId]) =>
    [...byId].flatMap(([id, lines]) => lines.map(({ file }) => ({ spec, id, file }))),
  );
  const { risks, traced, ...ranking } = rankRisks(isChanged, links, direct);
  return {
    ...ranking,
    project,
    index,
    log,
    changed,
    risks: risks.filter(({ spec, id }) => !skips?.(spec, id)),
    untraced:
      changed?.filter((file) => !traced.has(file)) ??
      (paths ?? []).filter((path) => ![...traced].some(pathTest([path]))),
  };
}

/** It is no mere number in a task's list, and has not been withdrawn. */
export const isLive = ({ spec, id }: Risk): boolean =>
  spec.criteria.byId.get(id)?.retired === false;

/** A path is first taken as it is written, so `app/[id]` and `a{b}.js` name themselves. */
function pathTest(paths: readonly string[]): (file: string) => boolean {
  const globs = paths
    .filter((path) => /[*?{]/.test(path))
    .map((glob) => ({ glob, start: glob.replace(/\/?[*?{].*/s, '') }));
  const answers = new Map<string, boolean>();
  return (file) => {
    const answer =
      answers.get(file) ??
      (paths.some((path) => path === '' || path === file || file.startsWith(`${path}/`)) ||
        globs.some(({ glob, start }) => file.startsWith(start) && matchesGlob(glob, file)));
    answers.set(file, answer);
    return answer;
  };
}
