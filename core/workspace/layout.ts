import path from 'node:path';
import { ancestors, isInside, relativePath } from '../base/paths';
import { isFolder, listFolder } from '../host/files';
import { findGitFolders, type GitFolders } from '../host/git-folders';
import { findHome } from './former-home';
import { SPEC_FOLDERS } from './spec-folders';

export const SPECS = '.flow/specs';
export const EPICS = '.flow/epics';
export const TASKS = '.flow/tasks';
export const RECEIPTS = '.flow/review-receipts';
export const PILOT_RUNS = '.flow/pilot-runs';
export const RALPH_RUNS = 'scripts/ralph/runs';
export const CONFIG_FILE = '.flow/config.json';
export const META_FILE = '.flow/meta.json';
export const IGNORE_FILE = '.flow/.gitignore';
export const GLOBAL_CRITERIA_FILE = '.flow/criteria.md';
export const SETTINGS_FILE = '.flow/specrill.json';
/** Outside git, the tasks' state and Specrill's own records. */
export const PLAIN_STATE = '.flow/state';
export const PLAIN_OWN = '.flow/tmp/specrill';
export const KNOWLEDGE = '.Knowledge';
export const MANIFEST_FILE = `${KNOWLEDGE}/manifest-routing.json`;

export type Environment = Readonly<Record<string, string | undefined>>;

/** Where one project keeps its files. */
export interface Layout {
  readonly root: string;
  readonly git: GitFolders | undefined;
  /** Keeps its private files apart from those of other projects in the repository. */
  readonly home?: string;
  /** Runtime state, relative to the root. In a repository it is outside the work tree. */
  readonly state: string;
  /** Its snapshots hold the specs of every format. Otherwise they hold those of `.flow/` alone. */
  readonly everyFormat?: boolean;
}

export function layoutOf(root: string, env: Environment): Layout {
  const git = findGitFolders(root);
  const home = git ? findHome(git, relativePath(git.top, root)) : '';
  return { root, git, home, state: relativePath(root, stateFolder({ root, git, home }, env)) };
}

function stateFolder({ root, git, home = '' }: Omit<Layout, 'state'>, env: Environment): string {
  if (env.FLOW_STATE_DIR) return path.resolve(root, env.FLOW_STATE_DIR);
  if (!git) return path.join(root, PLAIN_STATE);
  return path.join(git.common, 'flow-state', home);
}

/** Specrill's own records, for one work tree or for the whole clone. They are never committed. */
export function ownFolder({ root, git, home = '' }: Layout, scope: 'work-tree' | 'clone'): string {
  if (!git) return path.join(root, PLAIN_OWN);
  return path.join(scope === 'clone' ? git.common : git.own, 'specrill', home);
}

/** Whether the project has files that it made before it was in a repository. */
export const predatesGit = (root: string): boolean =>
  [PLAIN_STATE, PLAIN_OWN].some((folder) => isFolder(path.join(root, folder))) &&
  findGitFolders(root) !== undefined;

/** flow-next's tables, which all work trees share. */
export const ledgerFolder = (layout: Layout): string =>
  layout.git ? path.join(layout.git.common, 'flow-next') : ownFolder(layout, 'clone');

export const runsFolder = (layout: Layout): string => path.join(ownFolder(layout, 'clone'), 'runs');

export const failedGatesFolder = (layout: Layout): string =>
  path.join(ownFolder(layout, 'work-tree'), 'failed-gates');

/** One folder for each agent that a loop is waiting for, or was when it was killed. */
export const turnsFolder = (layout: Layout): string =>
  path.join(ownFolder(layout, 'clone'), 'turns');

/** Copies of what loops have undone. */
export const undoneFolder = (layout: Layout): string =>
  path.join(ownFolder(layout, 'clone'), 'undone');

export const proofFolder = (layout: Layout): string =>
  path.join(ownFolder(layout, 'work-tree'), 'proof');

/** Exists only while a change is being written, or after its writer was killed. */
export const journalFile = (layout: Layout): string =>
  path.join(ownFolder(layout, 'clone'), 'journal.json');

const isRoot = (folder: string) =>
  isFolder(path.join(folder, '.flow')) || isFolder(path.join(folder, KNOWLEDGE));

const isAnyRoot = (folder: string) =>
  isRoot(folder) || SPEC_FOLDERS.some((each) => each.isInUse(path.join(folder, each.path)));

/** The nearest folder with a `.flow/` or `.Knowledge/`, at or above `folder`. */
export const findRoot = (folder: string): string | undefined => ancestors(folder).find(isRoot);

/** The nearest project of any format, at or above `folder`. */
export const findAnyRoot = (folder: string): string | undefined =>
  ancestors(folder).find(isAnyRoot);

/** The project that `folder` is in, and those up to two levels below it. */
export function findRoots(folder: string): string[] {
  const children = (parent: string) => {
    try {
      return listFolder(parent)
        .filter((entry) => entry.isDirectory() && !/^\.|^node_modules$/.test(entry.name))
        .map((entry) => path.join(parent, entry.name));
    } catch {
      return [];
    }
  };
  const below = children(folder).flatMap((child) => [child, ...children(child)]);
  return [findAnyRoot(folder) ?? [], below.filter(isAnyRoot)].flat();
}

export interface SourceFolder {
  /** Relative to the root. */
  readonly path: string;
  readonly names: RegExp;
  /** The folder that its links may not lead out of. Absent where no repository file has a say. */
  readonly boundary: string | undefined;
  /** The folders below it count too. */
  readonly deep?: boolean;
  /** Of a deep folder, only those that this matches. */
  readonly within?: RegExp;
}

/** The folders whose files make up a snapshot. */
export function sourceFolders(layout: Layout): SourceFolder[] {
  const { root, state } = layout;
  const records = /\.(?:md|json)$/;
  return [
    ...enclosingFolders(layout, root).map((folder) => ({
      path: relativePath(root, folder) || '.',
      names: /^GLOSSARY\.md$/,
      boundary: layout.git?.top ?? root,
    })),
    {
      path: '.flow',
      names:
        /^(?:(?:specrill|config|meta)\.json|\.gitignore|\.flow_version|criteria\.md|GLOSSARY\.md)$/,
      boundary: root,
    },
    { path: SPECS, names: records, boundary: root },
    { path: EPICS, names: /\.json$/, boundary: root },
    { path: RECEIPTS, names: /\.json$/, boundary: root },
    { path: TASKS, names: records, boundary: root },
    { path: KNOWLEDGE, names: records, boundary: root, deep: true },
    {
      path: `${state}/tasks`,
      names: /\.state\.json$/,
      boundary: state.startsWith('.flow/') ? root : undefined,
    },
    ...(layout.everyFormat ? SPEC_FOLDERS : []).map((folder) => ({
      ...folder,
      boundary: root,
      deep: true,
    })),
  ];
}

/** `folder`, then each folder above it up to the top of the repository, or else to the root. */
export const enclosingFolders = ({ root, git }: Layout, folder: string): string[] =>
  ancestors(folder).filter((each) => isInside(git?.top ?? root, each));

/** Whether a snapshot would hold the file at this root-relative path. */
export function isSourcePath(layout: Layout, file: string): boolean {
  const { dir, base } = path.posix.parse(file);
  return sourceFolders(layout).some(
    (folder) =>
      (folder.path === (dir || '.') ||
        (folder.deep === true && dir.startsWith(`${folder.path}/`))) &&
      (folder.within?.test(dir) ?? true) &&
      folder.names.test(base),
  );
}

export const MEMORY = '.flow/memory';

export const isInFlowFolder = (file: string): boolean => file.startsWith('.flow/');
