import path from 'node:path';
import { Refusal, UsageError } from '../base/errors';
import { isInside } from '../base/paths';
import type { TrackerType } from '../config/config-schema';
import { openProject } from '../dialects/open';
import { findStats } from '../host/files';
import { ifGitFails, openGit, type Git } from '../host/git';
import { findGitFolders } from '../host/git-folders';
import { requireTask } from '../specs/lookup';
import type { Project, Task } from '../specs/project';
import {
  findAnyRoot,
  findRoot,
  journalFile,
  layoutOf,
  sourceFolders,
  TASKS,
  type Environment,
  type Layout,
} from '../workspace/layout';
import { loadSnapshot } from '../workspace/scan';

/** Who asks for an operation, and from where. */
export interface Caller {
  readonly cwd: string;
  readonly env: Environment;
  /** An untrusted workspace starts no program. */
  readonly trusted: boolean;
  /** Set for the operations that work on the specs of every format. */
  readonly everyFormat?: boolean;
  /** Plan a change, and write nothing. */
  readonly dryRun?: boolean;
  /** Stops a program that the operation has started. */
  readonly signal?: AbortSignal;
  /** Gets a sentence on what a long operation is doing. */
  readonly progress?: (text: string) => void;
  /** Gets what a gate prints. */
  readonly output?: (text: string) => void;
  readonly findSecret?: FindSecret;
  /** A loop's, around a reviewer that the operation starts. */
  readonly supervise?: Supervise;
}

/** Decides whether an agent starts, gives it more environment, and checks what it leaves. */
export type Supervise = <Answer>(
  session: Session,
  ask: (more: { env: Environment; onStart?: (pid: number) => void }) => Promise<Answer>,
) => Promise<Answer>;

export interface Session extends Caller {
  readonly layout: Layout;
  /** Absent outside a repository and in an untrusted workspace. */
  readonly git: Git | undefined;
}

export function openSession(caller: Caller): Session {
  const cwd = path.resolve(caller.cwd);
  if (!findStats(cwd)) throw new UsageError(`${cwd} does not exist.`);
  const root = caller.everyFormat ? findAnyRoot(cwd) : findRoot(cwd);
  if (!root && caller.everyFormat)
    throw new Refusal(
      'no-project',
      `There are no specs in ${cwd} or above it: no .flow or .Knowledge folder, and no Kiro, Spec Kit or OpenSpec project.`,
      'Run "specrill init" to start one.',
    );
  if (!root)
    throw new Refusal(
      'no-project',
      `There is no .flow or .Knowledge folder in ${cwd} or above it.`,
      'Run "specrill init" or "specrill knowledge init" to make one.',
      { next: 'Run "specrill init" to make one.' },
    );
  return sessionAt(root, caller);
}

/** In the project that the caller is in, else at the top of the repository, else in the working directory. */
export function sessionToSetUp(caller: Caller): Session {
  const cwd = path.resolve(caller.cwd);
  const top = findGitFolders(cwd)?.top ?? cwd;
  const found = findRoot(cwd);
  return sessionAt(found && isInside(top, found) ? found : top, caller);
}

export function sessionAt(root: string, caller: Caller): Session {
  const layout = { ...layoutOf(root, caller.env), everyFormat: caller.everyFormat };
  return { ...caller, layout, git: caller.trusted && layout.git ? openGit(root) : undefined };
}

/** The name that claims are made under, chosen as flowctl chooses it. */
export async function findActor({ env, git }: Pick<Session, 'env' | 'git'>): Promise<string> {
  const configured = (key: string) =>
    git?.text(['config', key]).then((value) => value.trim(), ifGitFails(undefined));
  return (
    env.FLOW_ACTOR?.trim() ||
    (await configured('user.email')) ||
    (await configured('user.name')) ||
    env.USER ||
    'unknown'
  );
}

/** The saved files as they are now. */
export async function readProject({ layout, trusted }: Session): Promise<Project> {
  if (trusted) await finishInterrupted(layout);
  return openProject(loadSnapshot(layout));
}

/** One task, in a project that may lack the tasks of other specs. They are most of its files. */
export async function readTask(session: Session, typed: string): Promise<Task> {
  const { layout, trusted } = session;
  if (trusted) await finishInterrupted(layout);
  const handle = /^fn-\d+/.exec(typed)?.[0];
  const own = sourceFolders(layout).map((folder) =>
    handle && folder.path === TASKS
      ? { ...folder, names: new RegExp(`^${handle}[-.].*(?:md|json)$`) }
      : folder,
  );
  const task = requireTask(openProject(loadSnapshot(layout, own)), typed);
  const isWhole = task.edges.every(({ target }) => target);
  return isWhole ? task : requireTask(await readProject(session), typed);
}

/**
 * Waits for a change that is being written, or finishes one that a killed process left half made.
 * Not for an untrusted workspace, whose journal may have come with its files.
 */
export async function finishInterrupted(layout: Layout): Promise<void> {
  if (!findStats(journalFile(layout))) return;
  const { withStore } = await import('../store/store');
  const { isDiskFault } = await import('../host/write-failure');
  await withStore(layout, () => undefined).catch((error: unknown) => {
    // Where nothing can be written, the files can still be read. A change would meet the same fault.
    if (!isDiskFault(error)) throw error;
  });
}

/** Asks the editor for the token that it keeps for one site. Jira Cloud's is `email:token`. */
export type FindSecret = (type: TrackerType, site: string) => Promise<string | undefined>;
