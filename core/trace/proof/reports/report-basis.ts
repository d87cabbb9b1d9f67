import path from 'node:path';
import { unique } from '../../../base/collections';
import { findEvidenceRoot } from '../../../dialects/flow/evidence/folder';
import { loadBlobs } from '../../../history/file-log';
import { findStats } from '../../../host/files';
import type { Git } from '../../../host/git';
import { criteriaOf } from '../../../specs/criteria/criteria';
import type { Project, Task } from '../../../specs/project';
import { SourceFile } from '../../../workspace/source-file';
import { readStatus } from '../../citations/git-files';

export interface TaskReport {
  readonly task: Task;
  readonly report: string;
  /** Those of the criteria that it is about. */
  readonly files: readonly string[];
}

/** The code and the words that a report in the evidence folder is about. */
export interface Basis {
  readonly at: string;
  readonly hasChanged: (file: string) => boolean;
  /** The criterion's words at that time. Nothing if they are not known to differ from today's. */
  readonly textOf: (id: string) => string | undefined;
}

/** A report is about the commit that last wrote it, and until it is committed, about older files. Six git calls for any number. */
export async function loadBases(
  project: Project,
  git: Git | undefined,
  reports: readonly TaskReport[],
): Promise<(report: TaskReport) => Basis> {
  const folder = findEvidenceRoot(project);
  const past =
    git && folder && reports.length > 0 && (await loadPast(project, git, folder, reports));
  const timeOf = (file: string) => findStats(path.resolve(project.root, file))?.mtimeMs ?? 0;

  return ({ task: { spec, doneRecord }, report }) => {
    const recorded = doneRecord === 'unreadable' ? undefined : doneRecord?.criteria;
    const commit = past ? past.commits.get(report) : undefined;
    if (!past || !commit)
      return {
        at: new Date(timeOf(report)).toISOString(),
        hasChanged: (file) => timeOf(file) > timeOf(report),
        textOf: (id) => recorded?.[id],
      };
    const { blobIds, bodies, dirty } = past;
    const body = bodies.get(nameOf(commit.id, spec.body?.path ?? ''));
    const then = body && criteriaOf(SourceFile.of('spec.md', body.toString()));
    return {
      at: commit.at,
      // Where a shallow clone ends, git shows every file as added, so the report's age is not known.
      hasChanged: (file) =>
        commit.isCut ||
        dirty.has(file) ||
        blobIds.get(nameOf(commit.id, file)) !== blobIds.get(nameOf('HEAD', file)),
      textOf: (id) => (then ? (then.byId.get(id)?.text ?? '') : recorded?.[id]),
    };
  };
}

const nameOf = (commit: string, file: string) => `${commit}:./${file}`;

async function loadPast(
  project: Project,
  git: Git,
  folder: string,
  reports: readonly TaskReport[],
) {
  const [commits, { changed }] = await Promise.all([
    loadReportCommits(git, folder),
    readStatus(project.snapshot.layout, git),
  ]);
  const committed = reports.flatMap((each) => {
    const commit = commits.get(each.report);
    return commit ? [{ ...each, commit: commit.id }] : [];
  });
  const names = unique(
    committed.flatMap(({ commit, files }) =>
      files.flatMap((file) => [nameOf(commit, file), nameOf('HEAD', file)]),
    ),
  ).filter((name) => !/[\r\n]/.test(name));
  const [listing, bodies] = await Promise.all([
    names.length > 0 ? git.text(['cat-file', '--batch-check'], `${names.join('\n')}\n`) : '',
    loadBlobs(
      git,
      unique(committed.map(({ commit, task }) => nameOf(commit, task.spec.body?.path ?? ''))),
    ),
  ]);
  const ids = listing.split('\n').map((line) => /^([0-9a-f]+) \w+ \d+$/.exec(line)?.[1]);
  const blobIds = new Map(names.map((name, index) => [name, ids[index]]));
  return { commits, blobIds, bodies, dirty: new Set(changed) };
}

/** By report, the commit that last wrote it. One with uncommitted changes has none. */
async function loadReportCommits(git: Git, folder: string) {
  // A report that only moved, as with a spec's new title, is as old as it was.
  const names = ['--name-status', '--find-renames=100%', '--relative', '-z'];
  const paths = ['--', `:(literal)${folder}`];
  const [log, dirty, shallow] = await Promise.all([
    git.run([
      'log',
      '--root',
      '--reverse',
      '--no-follow',
      '--no-show-signature',
      '--format=%x01%H %ct %P',
      ...names,
      ...paths,
    ]),
    git.run(['diff', ...names, 'HEAD', ...paths]),
    git.text(['rev-parse', '--is-shallow-repository']),
  ]);
  const commits = new Map<string, { id: string; at: string; isCut: boolean } | undefined>();
  function apply(changes: string, commit?: { id: string; at: string; isCut: boolean }) {
    const entries = changes.matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0|[A-Z]\0([^\0]+)\0/g);
    for (const [, from, to, file = ''] of entries)
      commits.set(to ?? file, from === undefined ? commit : commits.get(from));
  }
  for (const record of log.stdout.toString().split('\x01').slice(1)) {
    const end = record.indexOf('\0');
    const [id = '', seconds, parent] = record.slice(0, end).trim().split(' ');
    const at = new Date(Number(seconds) * 1000).toISOString();
    apply(record.slice(end + 1), { id, at, isCut: !parent && shallow.trim() === 'true' });
  }
  apply(dirty.stdout.toString());
  return commits;
}
