import type { Commit } from '../../../history/file-log';
import type { Baseline } from '../../../specs/changed/baselines';
import { evidenceKeyOf } from '../../../specs/changed/changed';
import { haveSameWords } from '../../../specs/changed/words';
import { handleOf } from '../../../specs/ids';
import { Project, type Spec, type Task } from '../../../specs/project';
import { isDone } from '../../../specs/status';
import { Snapshot } from '../../../workspace/snapshot';
import type { SourceFile } from '../../../workspace/source-file';
import { ownerOf } from '../catalog';
import { flow } from '../flow';
import { formerIdsOf } from '../sidecars';

/** By commit, the paths of one spec and its tasks that it changed, each with its new blob. */
export type Edits = ReadonlyMap<Commit, ReadonlyMap<string, string | null>>;

/** By spec id. `commits` are parents first. */
export function editsBySpec(commits: readonly Commit[]): Map<string, Edits> {
  const all = new Map<string, Map<Commit, Map<string, string | null>>>();
  for (const commit of commits)
    for (const [path, blob] of commit.changes) {
      const id = ownerOf(path)?.spec;
      if (id === undefined) continue;
      const edits = all.get(id) ?? new Map<Commit, Map<string, string | null>>();
      const changes = edits.get(commit) ?? new Map<string, string | null>();
      all.set(id, edits.set(commit, changes.set(path, blob)));
    }
  return all;
}

/** With those under the ids that it had before, as if it had always had this one. */
export function editsOf(spec: Spec, all: ReadonlyMap<string, Edits>): Edits {
  const ids = new Set([spec.id, ...formerIdsOf(spec)]);
  const merged = new Map<Commit, Map<string, string | null>>();
  for (const id of ids) {
    const own = all.get(id);
    for (const former of retitledFrom(spec.project, id, all)) ids.add(former);
    for (const [commit, changes] of own ?? []) {
      const renamed = merged.get(commit) ?? new Map<string, string | null>();
      for (const [path, blob] of changes) {
        const name = path.replace(`/${id}.`, () => `/${spec.id}.`);
        // A rename deletes the file under one id, and adds it under another.
        renamed.set(name, renamed.get(name) ?? blob);
      }
      merged.set(commit, renamed);
    }
  }
  return merged;
}

/** flowctl keeps no former id. Its retitle leaves the number, and moves the files in one commit. */
function retitledFrom(project: Project, id: string, all: ReadonlyMap<string, Edits>): string[] {
  const own = all.get(id);
  const handle = handleOf(id);
  const isMoved = (edits: Edits) =>
    !own ||
    [...edits].some(([commit, changes]) => own.has(commit) && [...changes.values()].includes(null));
  return [...all]
    .filter(([other]) => other.startsWith(handle) && handleOf(other) === handle)
    .filter(([other, edits]) => !project.spec(other) && isMoved(edits))
    .map(([other]) => other);
}

interface Version {
  readonly files: ReadonlyMap<string, SourceFile>;
  readonly baselines: Readonly<Record<string, Baseline>>;
}

const ABSENT: Version = { files: new Map(), baselines: {} };

/**
 * By task id, as of the last commit. It follows the commit graph, so a task that was finished on a
 * branch is held to that branch's words.
 */
export function replayBaselines(
  spec: Spec,
  commits: readonly Commit[],
  edits: Edits,
  blob: (id: string, path: string) => SourceFile,
): Record<string, Baseline> {
  const versions = new Map<string, Version>();
  let version = ABSENT;
  for (const commit of commits) {
    const parents = commit.parents.map((id) => versions.get(id) ?? ABSENT);
    const changes = edits.get(commit);
    version = parents[0] ?? ABSENT;
    if (changes) {
      const files = new Map(version.files);
      for (const [path, id] of changes)
        if (id === null) files.delete(path);
        else files.set(path, blob(id, path));
      const { layout } = spec.project.snapshot;
      const then = new Project(new Snapshot(layout, files), flow).entry(spec.id);
      const baselines = (then?.tasks ?? []).flatMap((task) => {
        const baseline = advance(task, parents);
        return baseline ? [[task.id, baseline] as const] : [];
      });
      version = { files, baselines: Object.fromEntries(baselines) };
    }
    versions.set(commit.id, version);
  }
  return version.baselines;
}

function advance(task: Task, parents: readonly Version[]): Baseline | undefined {
  const earlier = parents.flatMap(({ baselines }) => baselines[task.id] ?? []);
  // A file that was committed broken says nothing either way.
  if (!task.body?.isReadable || task.progress.status === 'unknown') return earlier[0];
  if (!isDone(task) || task.satisfies.length === 0) return undefined;
  const commits = evidenceKeyOf(task);
  const known = earlier.find((each) => each.commits === commits)?.criteria ?? {};
  const { satisfies, spec } = task;
  const textOf = (id: string) => spec.criteria.byId.get(id)?.text;
  // Workers commit their task's file alone. Where the plan was not committed with it, the words in
  // this commit are older than those that the task was given.
  const hasPlan = task.sidecar && satisfies.every((id) => spec.criteria.byId.has(id));
  const criteria = satisfies.flatMap((id) => {
    const [was, now] = [known[id], textOf(id)];
    const isRenumbered =
      was !== undefined &&
      was !== now &&
      satisfies.some((other) => other !== id && haveSameWords(textOf(other) ?? '', was));
    const text = isRenumbered ? now : (was ?? (hasPlan ? now : undefined));
    return text === undefined ? [] : [[id, text] as const];
  });
  return { commits, criteria: Object.fromEntries(criteria) };
}
