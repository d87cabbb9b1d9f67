import type { Commit } from '../../history/file-log';
import type { Version } from '../../specs/moves/past';
import { advance } from '../../specs/moves/versions';
import type { Spec } from '../../specs/project';

/** Path to blob id. */
export type Tree = Readonly<Record<string, string>>;

export interface Replayed {
  readonly tree: Tree;
  readonly version: Version | undefined;
  /** The files of the commit before, on the first parent's side. */
  readonly previous: Tree | undefined;
}

/** Follows one spec's files through the commits, parents first, to the last of them. */
export function replay(
  commits: readonly Commit[],
  paths: readonly string[],
  open: (tree: Tree) => Spec | undefined,
): Replayed | undefined {
  const states = new Map<string, Replayed>();
  let state: Replayed | undefined;
  for (const { id, parents, changes } of commits) {
    const from = parents.flatMap((parent) => states.get(parent) ?? []);
    state = from[0];
    if (paths.some((path) => changes.has(path))) {
      const files = paths.flatMap((path) => {
        const blob = changes.has(path) ? changes.get(path) : from[0]?.tree[path];
        return blob ? [[path, blob] as const] : [];
      });
      const tree = Object.fromEntries(files);
      state = from.find((each) => paths.every((path) => each.tree[path] === tree[path])) ?? {
        tree,
        version: merge(from, open(tree), id),
        previous: from[0]?.tree,
      };
    }
    if (state) states.set(id, state);
  }
  return state;
}

/** A citation that one branch added is behind if the other renumbered its list. */
function merge(parents: readonly Replayed[], spec: Spec | undefined, commit: string) {
  if (!spec) return undefined;
  const first = advance(parents[0]?.version, spec, commit);
  if (first?.spec !== spec) return first;
  const behind = parents
    .slice(1)
    .flatMap(({ version }) => Object.entries(advance(version, spec, commit)?.notes.behind ?? {}));
  if (behind.length === 0) return first;
  const notes = {
    ...first.notes,
    behind: { ...Object.fromEntries(behind), ...first.notes.behind },
  };
  return { ...first, notes };
}
