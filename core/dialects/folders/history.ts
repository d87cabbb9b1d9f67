import path from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { unique } from '../../base/collections';
import { relativePath } from '../../base/paths';
import { openCache } from '../../history/cache';
import { commitsTouching, loadBlobs, loadFileLog } from '../../history/file-log';
import { loadWorkTree } from '../../history/work-tree';
import { contentOf, readContent } from '../../host/files';
import { GitError, type Git } from '../../host/git';
import type { History } from '../../specs/freeze/history';
import { hasNotes, type Notes, type Version } from '../../specs/moves/past';
import type { Project, Spec } from '../../specs/project';
import { Snapshot } from '../../workspace/snapshot';
import { SourceFile } from '../../workspace/source-file';
import { SPEC_FOLDERS } from '../../workspace/spec-folders';
import { replay, type Tree } from './replay';

/** What is cached of one spec at one HEAD. */
interface Committed {
  readonly notes?: Notes;
  /** Of the version before HEAD's, where that had the same criteria and nothing was behind. */
  readonly previous?: Tree;
}

/**
 * HEAD's version of those of these specs that have notes or differ from it: for the rest, the saved
 * files say all. Git runs once, twice more when HEAD has moved, and once more if a spec differs.
 */
export async function loadVersions(
  project: Project,
  git: Git | undefined,
  specs: readonly Spec[],
): Promise<Pick<History, 'versions' | 'versionsKey' | 'head' | 'notChecked'>> {
  const { layout, saved } = project.snapshot;
  if (!layout.git) return { notChecked: 'this folder is not in a git repository' };
  if (!git) return { notChecked: 'the workspace is not trusted, so git is not run' };
  const { top, common } = layout.git;
  const folders = SPEC_FOLDERS.map((each) => each.path).filter((folder) =>
    specs.some(({ files }) => files[0]?.path.startsWith(`${folder}/`)),
  );
  try {
    const { head, changed } = await loadWorkTree(git, { within: folders, untracked: true });
    if (!head) return { notChecked: 'the repository has no commits yet' };
    const boundary = readContent(path.join(common, 'shallow')).text;
    const committed = await loadCommitted(project, git, specs, folders, head, boundary);
    const touched = new Set(changed.map((file) => relativePath(layout.root, path.join(top, file))));
    const deleted = [...touched].filter((file) => !saved.has(file));
    const pathsOf = (spec: Spec) => [
      ...spec.files.map((file) => file.path),
      ...deleted.filter((file) => path.dirname(file) === path.dirname(spec.body?.path ?? '')),
    ];
    const differing = specs.filter((spec) => pathsOf(spec).some((file) => touched.has(file)));
    const treeOf = (spec: Spec) =>
      Object.fromEntries(pathsOf(spec).map((file) => [file, `${head}:./${file}`]));
    const blobs = await loadBlobs(
      git,
      differing.flatMap((spec) =>
        [treeOf(spec), committed[entryOf(spec)]?.previous ?? {}].flatMap(Object.values<string>),
      ),
    );
    const open = opener(project, blobs);
    const versions = new Map<string, Version>();
    for (const each of specs) {
      const { notes, previous } = committed[entryOf(each)] ?? {};
      const differs = differing.includes(each);
      if (!differs && !notes) continue;
      const spec = differs
        ? open(treeOf(each))
        : specFrom(
            project,
            each.files.flatMap((file) => saved.get(file.path) ?? []),
          );
      const older = differs && previous ? open(previous) : undefined;
      const before = older && { spec: older, notes: {} };
      if (spec?.body) versions.set(each.id, { spec, notes: notes ?? {}, before });
    }
    const notChecked = boundary
      ? 'this is a shallow clone, so older commits were not compared (run "git fetch --unshallow")'
      : undefined;
    const versionsKey = JSON.stringify([head, boundary, ...touched]);
    return { versions, versionsKey, head, notChecked };
  } catch (error) {
    if (error instanceof GitError) return { notChecked: error.message };
    throw error;
  }
}

const entryOf = ({ body, id }: Spec) => body?.path ?? id;

async function loadCommitted(
  project: Project,
  git: Git,
  specs: readonly Spec[],
  folders: readonly string[],
  head: string,
  boundary: string,
): Promise<Record<string, Committed | undefined>> {
  const cache = openCache<Record<string, Committed>>(project.snapshot.layout, 'versions');
  const known = cache.read(head + boundary) ?? {};
  const unknown = specs.filter((spec) => !known[entryOf(spec)]);
  if (unknown.length === 0) return known;

  const commits = await loadFileLog(git, head, folders);
  const logged = unique(commits.flatMap(({ changes }) => [...changes.keys()]));
  const touching = commitsTouching(commits, logged);
  const blobsOf = (file: string) =>
    (touching.get(file) ?? []).flatMap(({ changes }) => changes.get(file) ?? []);
  const plans = unknown.map((spec) => {
    const body = entryOf(spec);
    const folder = body.slice(0, body.lastIndexOf('/') + 1);
    const paths = logged.filter((file) => file.startsWith(folder) && isRead(file, folder));
    // Most lists are written once, and then nothing can have moved.
    return { body, paths, wasEdited: new Set(blobsOf(body)).size > 1 };
  });
  const blobs = await loadBlobs(
    git,
    unique(plans.flatMap(({ paths, wasEdited }) => (wasEdited ? paths.flatMap(blobsOf) : []))),
  );
  for (const { body, paths, wasEdited } of plans) {
    const open = wasEdited ? opener(project, blobs) : () => undefined;
    const { tree = {}, version, previous } = replay(commits, paths, open) ?? {};
    // The notes are of no use where HEAD's own version was passed over.
    const isCurrent = version?.spec.files.every((file) => file.stamp === tree[file.path]);
    const isPlain = previous?.[body] === tree[body] && !hasNotes(version?.before?.notes ?? {});
    known[body] = {
      notes: version && isCurrent && hasNotes(version.notes) ? version.notes : undefined,
      previous: isPlain ? previous : undefined,
    };
    if (wasEdited) await breathe();
  }
  await cache.write(head + boundary, known);
  return known;
}

const isRead = (file: string, folder: string) =>
  file.endsWith('.md') &&
  SPEC_FOLDERS.some(
    (each) => file.startsWith(`${each.path}/`) && each.names.test(file.slice(folder.length)),
  );

/** Versions share the files that did not change between them, and so what is parsed from those. */
function opener(project: Project, blobs: ReadonlyMap<string, Buffer>) {
  const files = new Map<string, SourceFile>();
  return (tree: Tree) =>
    specFrom(
      project,
      Object.entries(tree).flatMap(([file, blob]) => {
        const bytes = blobs.get(blob);
        if (!bytes) return [];
        const found =
          files.get(file + blob) ?? new SourceFile(file, () => contentOf(bytes.toString()), blob);
        files.set(file + blob, found);
        return [found];
      }),
    );
}

const specFrom = (project: Project, files: readonly SourceFile[]): Spec | undefined =>
  project.withSnapshot(
    new Snapshot(project.snapshot.layout, new Map(files.map((file) => [file.path, file]))),
  ).specs[0];
