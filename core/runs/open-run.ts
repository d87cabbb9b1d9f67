import path from 'node:path';
import { Refusal, UsageError } from '../base/errors';
import { relativePath } from '../base/paths';
import { quote } from '../base/prose';
import { planStart } from '../dialects/flow/progress-plans';
import { isSamePlace, realPath } from '../host/files';
import { findGitFolders } from '../host/git-folders';
import { requireApproved } from '../session/approval';
import { change } from '../session/change';
import { findActor, type Session } from '../session/session';
import { requireTask } from '../specs/lookup';
import { reviewLock, taskLock } from '../store/flowctl-locks';
import type { Layout } from '../workspace/layout';
import { readClaim, readRun, type RunResult } from './change-run';
import { documentsOf } from './documents';
import { endOvertakenRuns } from './end-run';
import { updateBaseRefs } from './git/base-refs';
import { settle } from './moves';
import { baselineOf, observe } from './observe';
import { loadRun, runFile, writeOwn, type Run } from './record';
import { reportOf } from './report';
import { widened } from './scope-patterns';
import { storedFormOf, workTreeOf } from './stored/place';
import { RUN_VERSION } from './stored/version';
import { runWrites } from './stored/writes';
import { isLive } from './transitions';

export interface NewRun {
  readonly task: string;
  readonly request?: string;
  readonly paths?: readonly string[];
  readonly repos?: readonly string[];
  readonly profile?: Run['profile'];
  readonly maxCommands?: number;
  readonly allowFullSuite?: boolean;
  readonly allowManual?: boolean;
}

/** Claims the task and the work trees. Opening a run that is live already resumes it. */
export async function openRun(session: Session, input: NewRun): Promise<RunResult> {
  const { layout } = session;
  await requireApproved(session, (project) => requireTask(project, input.task).spec);
  const actor = await findActor(session);
  await endOvertakenRuns(session);
  const result = await change<RunResult>(session, async (project, now) => {
    const task = requireTask(project, input.task);
    const members = membersOf(layout, input.repos ?? [], session.cwd);
    const earlier = loadRun(layout, task.id);
    if (earlier && isLive(earlier)) {
      const { run, facts } = await readRun(project, task.id);
      if (!isSamePlace(earlier.root, layout.root))
        throw new Refusal(
          'run-elsewhere',
          `${task.id} has a run in ${earlier.root}.`,
          'Work there, or cancel that run.',
        );
      return {
        writes: [],
        result: {
          ...reportOf(run, facts),
          replayed: true,
          message: `Resumed the run of ${task.id} with its original options.`,
        },
      };
    }
    for (const { top } of members) {
      const holder = readClaim(top);
      if (holder)
        throw new Refusal(
          'work-tree-claimed',
          `${top} is in use by the run of ${holder.task}.`,
          'Finish or cancel that run, or use another work tree.',
        );
    }

    const documents = documentsOf(task);
    const repositories = await Promise.all(members.map(({ key, top }) => baselineOf(key, top)));
    const facts = { documents, observed: await observe(repositories) };
    const defaults = project.settings.runs;
    const fresh: Run = {
      version: RUN_VERSION,
      id: crypto.randomUUID().slice(0, 8),
      task: task.id,
      root: layout.root,
      workTree: layout.git ? workTreeOf(layout.git) : '',
      revision: 1,
      stage: 'REQUIREMENTS',
      profile: input.profile ?? defaults.profile,
      intent: {
        request: input.request ?? `${task.title}: ${documents.goal}`,
        criteria: [...documents.criteria],
        outOfScope: [...documents.outOfScope],
      },
      repositories,
      scope: scopeOf(layout, input.paths?.length ? input.paths : documents.paths),
      decisions: [],
      budget: {
        used: 0,
        maxCommands: input.maxCommands ?? defaults.maxCommands,
        allowFullSuite: input.allowFullSuite ?? defaults.allowFullSuite,
        allowManual: input.allowManual ?? defaults.allowManual,
      },
      records: {},
      checks: [],
      seen: { code: facts.observed.code, paths: [] },
      events: [],
    };
    const { run } = settle({ run: fresh, steps: [] }, facts);
    const archive = earlier
      ? [writeOwn(layout, runFile(layout, `${task.id}.ended-${earlier.id}`), storedFormOf(earlier))]
      : [];
    return {
      writes: [
        ...planStart(task, { resume: true }, { now, actor }),
        ...archive,
        ...runWrites(layout, run),
      ],
      locks: [taskLock(layout, task.id), ...(task.spec.done ? [reviewLock(task.spec.id)] : [])],
      result: {
        ...reportOf(run, facts),
        replayed: false,
        message: `Opened a run of ${task.id}, in ${run.stage}.`,
      },
    };
  });
  await updateBaseRefs(session, result.task);
  return result;
}

/** Tasks name paths from the project root, and a run from the top of the repository. */
export function scopeOf({ root, git }: Layout, globs: readonly string[]): Run['scope'] {
  const below = relativePath(git?.top ?? root, root);
  return widened(
    { paths: [], exact: [] },
    globs.map((glob) => (below === '' || glob.includes('::') ? glob : `${below}/${glob}`)),
  );
}

const MAX_REPOSITORIES = 8;

function membersOf(
  { git }: Layout,
  named: readonly string[],
  cwd: string,
): { key: string; top: string }[] {
  if (!git)
    throw new Refusal(
      'no-repository',
      'This is not a git repository, and a run needs one.',
      'Run "git init" and commit.',
    );
  const others = named.map((entry) => {
    const [, key = '', folder] = /^([\w-]+)=(.+)/.exec(entry) ?? [];
    const top = folder && findGitFolders(path.resolve(cwd, folder))?.top;
    if (!top)
      throw new UsageError(
        `${quote(entry)} is not valid for --repo. Use <name>=<path of a git repository>.`,
      );
    return { key, top: realPath(top) };
  });
  const members = [{ key: 'primary', top: realPath(git.top) }, ...others];
  if (
    members.length > MAX_REPOSITORIES ||
    new Set(members.flatMap(({ key, top }) => [key, top])).size < 2 * members.length
  )
    throw new UsageError(`A run spans at most ${MAX_REPOSITORIES} repositories, each named once.`);
  return members;
}
