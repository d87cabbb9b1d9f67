import { UsageError } from '../../base/errors';
import { quote } from '../../base/prose';
import { findDefaultBranchName, resolveCommits } from '../../history/refs';
import { isBranchName, listPrs, requireBranchName } from '../../host/gh';
import { requireGhVersion } from '../../host/gh-version';
import type { Project, Spec } from '../../specs/project';
import { findSpec } from '../../specs/resolve';
import { viewOnBranch } from '../shared/branch-view';
import type { Tick } from '../shared/runner';
import { findClosedHere } from '../shared/spec-steps';
import { trackingRefspec } from './checkout';
import { choosePr, type Candidate } from './discovery';
import { listOpenPrs } from './github';
import { isLandable, projectAtHead } from './pr-specs';
import { landLedger } from './record';

/** By number, address, spec or head branch. */
export async function namedCandidate(
  { tools }: Tick,
  project: Project,
  typed: string,
): Promise<Candidate> {
  await requireGhVersion(tools);
  const [, url, digits = /^#?(\d{1,9})$/.exec(typed)?.[1]] =
    /^(https?:\/\/\S+?\/pull\/(\d{1,9}))(?:[/?#]\S*)?$/.exec(typed) ?? [];
  const named = { name: typed, by: 'named', known: [] } as const;
  if (digits) return { ...named, findPr: () => Promise.resolve({ number: Number(digits), url }) };
  const branch = findSpec(project, typed)?.branch ?? typed;
  if (!isBranchName(branch))
    throw new UsageError(`${quote(typed)} names no pull request. Give its number or address.`);
  const findPr = async () =>
    choosePr(await listPrs(tools, branch)) ?? `${branch} has no open or merged pull request`;
  return { ...named, findPr };
}

/** The pull requests of this project's finished specs, and no others. */
export async function findCandidates(tick: Tick, project: Project): Promise<Candidate[]> {
  const { tools, git, session } = tick;
  const base = await findDefaultBranchName(tick.git);
  const byBranch = new Map<string, Spec[]>();
  const closedHere = await findClosedHere(tick, project);
  for (const listed of project.specs) {
    if (!listed.isOpen && !closedHere.includes(listed)) continue;
    const { spec } = await viewOnBranch(listed, git);
    if (isLandable(spec) && spec.branch !== base)
      byBranch.set(spec.branch, [...(byBranch.get(spec.branch) ?? []), spec]);
  }
  const found = [...byBranch].map(([branch, known]): Candidate => ({
    name: known.map(({ id }) => id).join(),
    by: 'branch',
    known,
    findPr: async () => choosePr(await listPrs(tools, requireBranchName(branch))),
  }));
  const resumed = [...landLedger(session.layout).read()].flatMap(([url, record]): Candidate[] => {
    const number = Number(/\/pull\/(\d+)$/.exec(url)?.[1]);
    const findPr = () => Promise.resolve({ number, url });
    return record.tail_spec && number
      ? [{ name: record.tail_spec, by: 'resumed', known: [], findPr }]
      : [];
  });
  const hasOrigin = (await git.run(['config', 'remote.origin.url'])).code === 0;
  if (!hasOrigin) return found;
  await requireGhVersion(tools);
  const others = await findOpenElsewhere(tick, project, [base, ...byBranch.keys()]);
  return [...found, ...others, ...resumed];
}

/** A spec may be closed, or may exist at all, only at the head of a pull request from another clone. */
async function findOpenElsewhere(
  tick: Tick,
  project: Project,
  except: readonly (string | undefined)[],
): Promise<Candidate[]> {
  const { tools, git } = tick;
  const open = (await listOpenPrs(tools)).filter(
    ({ branch }) => isBranchName(branch) && !except.includes(branch),
  );
  const heads = await resolveCommits(
    git,
    open.map(({ head }) => head),
  );
  const missing = open.filter((_, index) => !heads[index]).map((pr) => trackingRefspec(pr.branch));
  // If this fails, each is fetched by itself, so that one cannot hold up the rest.
  if (missing.length > 0) await tools.tryGit(['fetch', '--quiet', 'origin', ...missing]);
  return open.map((pr) => ({
    name: pr.branch,
    by: 'branch',
    known: [],
    async findPr() {
      const { specs } = await projectAtHead(tick, project, pr);
      const own = specs.filter((spec) => spec.branch === pr.branch && isLandable(spec));
      if (own.length === 0) return undefined;
      const prs = await listPrs(tools, pr.branch);
      const merged = prs.some(({ state }) => state === 'MERGED');
      // A branch that is used again after its specs have landed holds other work.
      const hasLanded = ({ id }: Spec) => project.spec(id)?.done === true;
      return merged && own.every(hasLanded) ? undefined : choosePr(prs);
    },
  }));
}
