import { matchesGlob } from '../../base/glob';
import { readProject, type Session } from '../../session/session';
import type { Project } from '../../specs/project';
import { proofFolder } from '../../workspace/layout';
import { loadCitations } from '../citations/citation-index';
import { citingLines } from '../citations/cited';
import type { readStatus } from '../citations/git-files';
import { withNamedCitations } from '../citations/named-index';
import { loadTaskCommits } from '../commits/task-commits';
import { resultsOf } from '../proof/results';
import { isSpecMaterial } from '../spec-files';
import { rankRisks, type DirectLink } from './rank';

export interface ImpactQuery {
  /** Files, folders or globs, from the project root. */
  readonly paths?: readonly string[] | undefined;
  /** The files that have changed. With `paths`, only those among them count. */
  readonly changed?: Promise<readonly string[]> | undefined;
  /** Weak ties only fill the list up to this many criteria. Without it, every tie counts. */
  readonly enough: number | undefined;
  /** The `git status` that `changed` came from. */
  readonly status?: ReturnType<typeof readStatus> | undefined;
}

/** The criteria that rest on some files, ranked, and what the ranking was made from. */
export async function loadImpact(session: Session, { paths, enough, ...query }: ImpactQuery) {
  const { git, layout } = session;
  const [ofRids, listed, project] = await Promise.all([
    loadCitations(layout, git, query.status),
    query.changed,
    // A turn of the event loop starts git, which then works while the folders are read.
    new Promise((resolve) => setImmediate(resolve)).then(() => readProject(session)),
  ]);
  const index = await withNamedCitations(project, git, ofRids);
  const isNamed = paths ? pathTest(paths) : () => true;
  const changed = listed?.filter((file) => isNamed(file) && !isSpecMaterial(project, file));
  const among = changed && new Set(changed);
  const isChanged = among ? (file: string) => among.has(file) : isNamed;

  const { links, log } = await loadTaskCommits(project, git, {
    only: (_commit, files) => files.some(isChanged),
  });
  const citing = citingLines(project, new Map([...index].filter(([file]) => isChanged(file))));
  const direct = [...citing].flatMap(([spec, byId]) =>
    [...byId].flatMap(([id, lines]) => lines.map(({ file }) => ({ spec, id, file }))),
  );
  const tested = loadTestFiles(project).filter(({ file }) => isChanged(file));
  const { traced, ...ranking } = rankRisks(isChanged, links, [...direct, ...tested], enough);
  return {
    ...ranking,
    project,
    index,
    log,
    changed,
    untraced:
      changed?.filter((file) => !traced.has(file)) ??
      (paths ?? []).filter((path) => ![...traced].some(pathTest([path]))),
  };
}

/** The file of each test that a run has bound to a criterion. */
function loadTestFiles(project: Project): DirectLink[] {
  if (!project.snapshot.otherFiles.exists(proofFolder(project.snapshot.layout))) return [];
  return [...project.catalog.tasksBySpec.keys()].flatMap((name) => {
    const spec = project.entry(name);
    if (!spec) return [];
    return resultsOf(spec)
      .flatMap(({ criteria }) => criteria)
      .flatMap(({ id, tests }) => tests.flatMap(({ file }) => (file ? [{ spec, id, file }] : [])));
  });
}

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
