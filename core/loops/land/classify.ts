import { setTimeout as sleep } from 'node:timers/promises';
import { resolveCommits } from '../../history/refs';
import type { Project, Spec } from '../../specs/project';
import type { Tick } from '../shared/runner';
import { qaReceiptPath } from '../../steps/progress';
import type { Landing } from './actions';
import type { Candidate } from './discovery';
import { fetchBranch, isAncestor, isCheckedOutElsewhere } from './checkout';
import { decideLanding, MERGEABILITY_UNKNOWN, type LandDecision } from './decisions';
import { NO_FEEDBACK, type Facts, type PullRequest } from './facts';
import { readFeedback, readPr } from './github';
import { projectAt, specsOfPr } from './pr-specs';
import { landLedger } from './record';
import type { LandSettings } from './settings';
import { prNeedsHuman, type PrVerdict } from './verdict';

const POLLS = 3;
const POLL_MS = 3000;

export type Classified = { readonly name: string; readonly url?: string } & (
  { readonly decision: PrVerdict } | { readonly decision: LandDecision; readonly landing: Landing }
);

export interface Situation {
  readonly tick: Tick;
  readonly project: Project;
  readonly settings: LandSettings;
  readonly mayMerge: boolean;
}

/** Decides the next step of one pull request. Nothing if it is none of land's business. */
export async function classify(
  { tick, project, settings, mayMerge }: Situation,
  candidate: Candidate,
  { number, url }: { number: number; url?: string },
): Promise<Classified | undefined> {
  const { tools, session } = tick;
  const { by } = candidate;
  const ledger = landLedger(session.layout);
  const prefix = await tools.git('rev-parse', '--show-prefix');
  for (let polls = 0; ; polls++) {
    const pr = await readPr(tools, number);
    const refused = (why: string) => ({ name: candidate.name, url, decision: prNeedsHuman(why) });
    if (url !== undefined && url.toLowerCase() !== pr.url.toLowerCase())
      return by === 'named' ? refused('it is not a pull request of this repository') : undefined;
    if (by === 'resumed' && pr.state === 'CLOSED' && !session.dryRun)
      await ledger.update(pr.url, () => undefined);
    if (by === 'resumed' && pr.state !== 'MERGED') return undefined;
    if (pr.isCrossRepository) return refused('it comes from a fork, so merge it yourself');
    if (pr.state === 'CLOSED') return refused('it was closed without a merge');

    const record = ledger.read().get(pr.url) ?? {};
    const begun = by === 'resumed' ? project.spec(candidate.name) : undefined;
    const known = begun ? [begun] : candidate.known;
    const { specs, obstacle } = await specsOfPr(tick, project, pr, { ...candidate, known });
    if (by === 'branch' && specs.length === 0) return undefined;
    if (by === 'branch' && !record.tail_spec && (await isOver(tick, project, pr, specs)))
      return undefined;
    const ids = specs.map(({ id }) => id);
    const receipts = ids.map((id) => prefix + qaReceiptPath(id));
    const facts: Facts = {
      ...(pr.state === 'OPEN' ? await readFeedback(tools, pr, receipts) : NO_FEEDBACK),
      specs: ids,
      isNamed: by !== 'branch',
      obstacle: record.tail_spec && pr.state === 'MERGED' ? undefined : obstacle,
      mustClose: project.settings.closeOnBranch && specs.some(({ done }) => !done),
      pr,
      record,
      unpushed: await hasUnpushed(tick, pr),
      now: Date.now(),
    };
    const decision = decideLanding(facts, settings, mayMerge);
    if (decision !== MERGEABILITY_UNKNOWN || polls === POLLS)
      return {
        name: ids.join() || `#${number}`,
        url: pr.url,
        decision,
        landing: { tick, project, specs, facts, settings },
      };
    await sleep(POLL_MS);
  }
}

/** All that is left is to bring the base up to date, and it is another work tree's. */
async function isOver(tick: Tick, project: Project, pr: PullRequest, specs: readonly Spec[]) {
  if (pr.state !== 'MERGED' || !(await isCheckedOutElsewhere(tick, pr.base))) return false;
  const atBase = await projectAt(tick, project, await fetchBranch(tick, pr.base));
  return specs.every(({ id }) => atBase.spec(id)?.done);
}

async function hasUnpushed(tick: Tick, { branch, head }: PullRequest): Promise<boolean> {
  const refs = [`refs/heads/${branch}`, `refs/remotes/origin/${branch}`];
  const tip = (await resolveCommits(tick.git, refs)).find(Boolean);
  return tip !== undefined && tip !== head && isAncestor(tick, head, tip);
}
