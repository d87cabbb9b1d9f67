import { Refusal } from '../../base/errors';
import { refusalFor } from '../../evidence/established/decide';
import { specGaps } from '../../evidence/established/established';
import { loadFacts, type Facts } from '../../evidence/established/facts';
import type { Gap } from '../../evidence/established/gap';
import { runGate } from '../../evidence/gates';
import { unmergedTasks } from '../../loop-state/task-work-trees';
import type { Spec } from '../../specs/project';
import { brokenGround } from '../../steps/progress';
import { mayFail } from '../../trace/proof/failures';
import { prove } from '../../trace/proof/prove';
import { requireCleanTree, type Tick } from './runner';
import { currentBranch, readSpec } from './spec-steps';

// What a loop makes of a spec's gaps. Unlike a person, it is stopped by missing evidence too.

/** Of HEAD, or of the commit that the spec was read from. */
export const factsOf = ({ git }: Tick, spec: Spec, tip?: string): Promise<Facts> =>
  loadFacts(spec.project, git, [spec], { tip });

export const gapsOf = ({ session, options }: Tick, spec: Spec, facts: Facts): Gap[] =>
  specGaps(spec, facts, { env: session.env, flag: options.review });

/** Why nothing more may be built on the tasks that are done. Work that waits to be merged is not lost. */
export function findBrokenGround(
  tick: Tick,
  spec: Spec,
  facts: Facts,
  tip?: string,
): string | undefined {
  const unmerged = unmergedTasks(tick.session.layout, spec.id);
  const gaps = brokenGround(gapsOf(tick, spec, facts), unmerged);
  const isAway = tip !== undefined && currentBranch(tick) !== spec.branch;
  const where = `HEAD here means ${spec.branch}, where this loop works, so switch to that before you restore anything.`;
  return gaps.length > 0 ? refusalFor(gaps, ...(isAway ? [where] : [])).message : undefined;
}

/** Comes before a loop closes a spec or opens its pull request. Returns the gaps that it was told to allow. */
export async function requireEstablished(
  tick: Tick,
  id: string,
  allows: (gap: Gap) => boolean = () => false,
): Promise<Gap[]> {
  const spec = await readSpec(tick, id);
  const gaps = gapsOf(tick, spec, await factsOf(tick, spec)).filter(({ kind }) => kind !== 'gates');
  const requireAllowed = (some: Gap[]) => {
    const stopping = some.filter((gap) => !allows(gap));
    if (stopping.length > 0) throw refusalFor(stopping);
    return some;
  };
  const allowed = requireAllowed(gaps.filter(({ kind }) => kind !== 'proof'));
  await requireGatesPass(tick, spec);
  return [...allowed, ...requireAllowed(await proofGapsOf(tick, id))];
}

/** Where proof is required it runs the tests, since a worker could have imported a report. */
async function proofGapsOf(tick: Tick, id: string): Promise<Gap[]> {
  const { command, require } = (await readSpec(tick, id)).project.settings.prove;
  if (require && command !== undefined) {
    const { counts } = await prove(tick.session, { spec: id });
    tick.say(`Ran the tests of ${id}: ${counts.passing} passing, ${counts.failing} failing.`);
  }
  const spec = await readSpec(tick, id);
  if (!require && !mayFail(spec)) return [];
  return gapsOf(tick, spec, await factsOf(tick, spec)).filter(({ kind }) => kind === 'proof');
}

/** Runs them, since a worker could have written a receipt. */
export async function requireGatesPass(tick: Tick, { id, project }: Spec): Promise<void> {
  const gates = Object.keys(project.settings.gates);
  if (gates.length > 0) await requireCleanTree(tick);
  for (const gate of gates) {
    const { passed, message } = await runGate(tick.session, { gate });
    tick.say(message);
    if (!passed)
      throw new Refusal(
        'gate-failed',
        `The gate "${gate}" fails on the finished code of ${id}.`,
        `See "specrill gate run --gate ${gate}", then fix the code or add a task that does.`,
      );
    // A gate that rewrites files has passed on other code than HEAD's.
    await requireCleanTree(tick);
  }
}
