import path from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { unique } from '../../../base/collections';
import { openCache } from '../../../history/cache';
import { loadBlobs, loadFileLog } from '../../../history/file-log';
import { resolveCommits } from '../../../history/refs';
import { readContent } from '../../../host/files';
import { ifGitFails, type Git } from '../../../host/git';
import { NO_BASELINES, type Baseline, type Baselines } from '../../../specs/changed/baselines';
import type { Project, Spec } from '../../../specs/project';
import { isDone } from '../../../specs/status';
import { EPICS, SPECS, TASKS } from '../../../workspace/layout';
import { SourceFile } from '../../../workspace/source-file';
import { editsBySpec, editsOf, replayBaselines } from './replay';

interface Entry {
  /** The last commit that it was found to hold for. */
  readonly head: string;
  /** The commits that touch the spec. While they are the same, so are the baselines. */
  readonly stamp: string;
  readonly baselines: Readonly<Record<string, Baseline>>;
}

/** No git runs for specs without a finished task, nor twice for one `head`. */
export async function loadBaselines(
  project: Project,
  git: Git,
  specs: readonly Spec[],
  head: string,
): Promise<Baselines> {
  const { layout } = project.snapshot;
  if (!layout.git || specs.length === 0) return NO_BASELINES;
  const cache = openCache<Record<string, Entry>>(layout, 'baselines');
  const boundary = readContent(path.join(layout.git.common, 'shallow')).text;
  const known = cache.read(boundary) ?? {};
  const unknown = specs.filter((spec) => known[spec.id]?.head !== head && hasFinishedWork(spec));
  if (unknown.length > 0) {
    Object.assign(known, await replayAll(git, unknown, head, known));
    await cache.write(boundary, known);
  }
  return new Map(
    specs.flatMap(({ id }) =>
      known[id]?.head === head ? Object.entries(known[id].baselines) : [],
    ),
  );
}

/** The same at HEAD. Where git cannot say, only what `done` recorded counts. */
export async function findBaselines(
  project: Project,
  git: Git | undefined,
  specs: readonly Spec[],
): Promise<Baselines> {
  if (!git || !specs.some(hasFinishedWork)) return NO_BASELINES;
  return resolveCommits(git, ['HEAD'])
    .then(([head]) => (head ? loadBaselines(project, git, specs, head) : NO_BASELINES))
    .catch(ifGitFails(NO_BASELINES));
}

const hasFinishedWork = ({ tasks }: Spec) =>
  tasks.some((task) => isDone(task) && task.satisfies.length > 0);

async function replayAll(
  git: Git,
  specs: readonly Spec[],
  head: string,
  known: Readonly<Record<string, Entry>>,
): Promise<Record<string, Entry>> {
  const commits = await loadFileLog(git, head, [SPECS, EPICS, TASKS]);
  const all = editsBySpec(commits);
  const work = specs.map((spec) => {
    const edits = editsOf(spec, all);
    const stamp = [...edits.keys()].map(({ id }) => id.slice(0, 12)).join();
    const entry = known[spec.id];
    return { spec, edits, stamp, kept: entry?.stamp === stamp ? entry.baselines : undefined };
  });
  const versions = work
    .flatMap(({ edits, kept }) => (kept ? [] : [...edits.values()]))
    .flatMap((changes) => [...changes.values()].flatMap((id) => id ?? []));
  const blobs = await loadBlobs(git, unique(versions));

  const entries: Record<string, Entry> = {};
  for (const { spec, edits, stamp, kept } of work) {
    const files = new Map<string, SourceFile>();
    const blob = (id: string, file: string) => {
      const found = files.get(id + file) ?? versionOf(spec.project, file, blobs.get(id));
      files.set(id + file, found);
      return found;
    };
    entries[spec.id] = {
      head,
      stamp,
      baselines: kept ?? replayBaselines(spec, commits, edits, blob),
    };
    await breathe();
  }
  return entries;
}

/** The last version is mostly the saved file, which is parsed anyway. */
export function versionOf(
  { snapshot }: Project,
  file: string,
  bytes: Buffer | undefined,
): SourceFile {
  const text = bytes?.toString() ?? '';
  const saved = snapshot.saved.get(file);
  return saved?.text === text && saved.isReadable ? saved : SourceFile.of(file, text);
}
