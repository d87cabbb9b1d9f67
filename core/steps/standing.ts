import { specGaps } from '../evidence/established/established';
import { loadFacts, type Facts } from '../evidence/established/facts';
import type { Gap } from '../evidence/established/gap';
import type { ListedPr } from '../host/gh';
import type { Git } from '../host/git';
import { unmergedTasks } from '../loop-state/task-work-trees';
import type { Finding } from '../rules/engine/rule';
import type { RunReport } from '../runs/report';
import type { Session } from '../session/session';
import { approvalBranchOf, awaitsApproval } from '../specs/approval';
import type { Spec } from '../specs/project';
import { isFinished } from '../specs/status';
import type { Environment } from '../workspace/layout';
import type { Whereabouts } from './pick';
import { isPushed, tipOf, type Position } from './position';

/** All that a spec's next step depends on. */
export interface Standing extends Whereabouts {
  readonly spec: Spec;
  readonly env: Environment;
  readonly facts: Facts;
  readonly gaps: readonly Gap[];
  /** The errors in its files. */
  readonly errors: readonly Finding[];
  /** Of the run that has this work tree. */
  readonly run: RunReport | undefined;
  readonly unmerged: readonly string[];
  /** Absent unless its branch exists, and another is checked out. */
  readonly away: Away | undefined;
  /** HEAD is another spec's branch, and the default branch has this spec too. */
  readonly startsFromBase: boolean;
  /** Absent where there is no origin with pull requests, or they do not matter yet. */
  readonly origin: Origin | undefined;
}

interface Away {
  /** HEAD has all of the branch. */
  readonly isContained: boolean;
  /** The uncommitted files that a switch would overwrite. */
  readonly inTheWay: readonly string[];
}

interface Origin {
  readonly prs: readonly ListedPr[];
  /** The branch was pushed, and this is why its pull requests are not known. */
  readonly failure?: string;
  /** The branch has commits on top of those that were pushed. */
  readonly isAhead?: boolean;
}

/** What a caller that asks about many specs has loaded for them all. */
export interface Known {
  /** Of every open spec. */
  readonly facts?: Facts | undefined;
  readonly runs?: readonly RunReport[];
}

export async function loadStanding(
  session: Session,
  spec: Spec,
  here: Whereabouts,
  known: Known = {},
): Promise<Standing> {
  const { git, env, layout } = session;
  const { project } = spec;
  const { position, running } = here;
  const asked = awaitsApproval(spec)
    ? approvalBranchOf(spec)
    : isFinished(spec) && position?.branch === spec.branch && spec.branch !== position.base
      ? spec.branch
      : undefined;
  const gapsOnly = project.settings.prove.command === undefined || !isFinished(spec);
  const [facts, errors, run, away, startsFromBase, origin] = await Promise.all([
    (spec.done ? undefined : known.facts) ?? loadFacts(project, git, [spec], { gapsOnly }),
    spec.done ? [] : loadErrors(spec),
    running === undefined
      ? undefined
      : (known.runs?.find(({ task }) => task === running) ?? loadRun(session, running)),
    git && position && loadAway(git, position, spec),
    git !== undefined && position !== undefined && isOnBase(git, position, spec),
    git && position && asked ? loadOrigin(session, git, position, asked) : undefined,
  ]);
  return {
    ...here,
    spec,
    env,
    facts,
    gaps: spec.done ? [] : specGaps(spec, facts, { env }),
    errors,
    run,
    unmerged: unmergedTasks(layout, spec.id),
    away,
    startsFromBase,
    origin,
  };
}

const loadErrors = async (spec: Spec) => (await import('../rules/engine/check')).errorsIn(spec);

const loadRun = async (session: Session, task: string) =>
  (await import('../runs/run-status')).loadRunStatus({ task }, session);

const succeeds = async (git: Git, ...args: string[]) => (await git.run(args)).code === 0;

async function loadAway(git: Git, position: Position, spec: Spec): Promise<Away | undefined> {
  const { head, branch, changed } = position;
  const tip = tipOf(position, spec.branch);
  if (!tip || !head || branch === spec.branch) return undefined;
  const [isContained, differing] = await Promise.all([
    succeeds(git, 'merge-base', '--is-ancestor', tip, head),
    changed.length === 0
      ? ''
      : git.text(['diff', '--name-only', '--relative', '--no-renames', '-z', head, tip, '--']),
  ]);
  const paths = new Set(differing.split('\0'));
  return { isContained, inTheWay: changed.filter((file) => paths.has(file)) };
}

async function isOnBase(git: Git, position: Position, spec: Spec): Promise<boolean> {
  const { branch, base } = position;
  const tip = base && tipOf(position, base);
  if (!tip || branch === base || branch === spec.branch || !spec.body) return false;
  if (!spec.project.specs.some((other) => other.branch === branch)) return false;
  const has = (commit: string) =>
    succeeds(git, 'cat-file', '-e', `${commit}:./${spec.body?.path ?? ''}`);
  // A file that was never committed goes along with any switch.
  return (await has(tip)) || !(await has('HEAD'));
}

/** GitHub is asked only about a branch that was pushed, or to learn whether an origin is GitHub at all. */
async function loadOrigin(
  { layout, env, signal }: Session,
  git: Git,
  position: Position,
  branch: string,
): Promise<Origin | undefined> {
  const url = (await git.run(['config', 'remote.origin.url'])).stdout.toString().trim();
  if (url === '') return undefined;
  const isGitHub = /^(?:\w+:\/\/)?(?:[^/@]+@)?[^/:]*github[^/:]*[:/]/i.test(url);
  if (isGitHub && !isPushed(position, branch)) return { prs: [] };
  const [{ listPrs }, { openTools, ToolFailure }] = await Promise.all([
    import('../host/gh'),
    import('../host/tools'),
  ]);
  const [tip, sent] = [branch, `origin/${branch}`].map((name) => position.refs.get(name)?.commit);
  try {
    const prs = await listPrs(openTools(layout.root, env, signal), branch);
    const isAhead =
      tip !== undefined &&
      sent !== undefined &&
      tip !== sent &&
      (await succeeds(git, 'merge-base', '--is-ancestor', sent, tip));
    return { prs, isAhead };
  } catch (error) {
    if (!(error instanceof ToolFailure)) throw error;
    return isGitHub ? { prs: [], failure: error.message } : undefined;
  }
}
