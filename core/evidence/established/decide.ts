import { isRecord, unique } from '../../base/collections';
import { Refusal, UsageError } from '../../base/errors';
import { planClose } from '../../dialects/flow/lifecycle/close';
import { planDone, type DoneOptions, type Stamp } from '../../dialects/flow/progress-plans';
import { requirePerson } from '../../session/guards';
import type { Session } from '../../session/session';
import type { Override } from '../../specs/done-record';
import type { Spec, Task } from '../../specs/project';
import { hashesIn } from '../../specs/task-body';
import { finishingGaps, specGaps, stopsPerson } from './established';
import { loadFacts } from './facts';
import { describeGaps, type Gap } from './gap';

// `done` and `spec close`: the evidence allows them, or a person overrides it.

export interface Forcing {
  readonly force?: boolean | undefined;
  readonly reason?: string | undefined;
}

export interface Finishing extends Omit<DoneOptions, 'override'> {
  /** A person's wish to override the evidence. */
  readonly forcing?: Forcing;
  /** A run has seen every gate pass on this code, which may not be committed. */
  readonly gatesPassed?: boolean;
}

/** `note` is for the end of the message, and is empty unless the evidence was overridden. */
export async function planEstablishedDone(
  session: Session,
  task: Task,
  { forcing = {}, gatesPassed, ...options }: Finishing,
  stamp: Stamp,
) {
  const writes = planDone(task, options, stamp);
  const { spec } = task;
  const given = isRecord(options.evidence) ? [options.evidence.commits].flat() : [];
  const commits = hashesIn(given.filter((entry) => typeof entry === 'string'));
  const facts = await loadFacts(spec.project, session.git, [spec], {
    finishing: { task, commits },
  });
  const gaps = finishingGaps(task, facts, session).filter(
    ({ kind }) => kind !== 'gates' || !gatesPassed,
  );
  const override = requireOverride(session, task, gaps, forcing, stamp);
  return {
    writes: override ? planDone(task, { ...options, override }, stamp) : writes,
    note: noteOn(override),
  };
}

export async function planEstablishedClose(
  session: Session,
  spec: Spec,
  forcing: Forcing,
  stamp: Stamp,
) {
  const writes = planClose(spec, stamp.now);
  if (spec.done) return { writes, note: '' };
  const gaps = specGaps(spec, await loadFacts(spec.project, session.git, [spec]), session);
  const override = requireOverride(session, spec, gaps, forcing, stamp);
  return {
    writes: override ? planClose(spec, stamp.now, override) : writes,
    note: noteOn(override),
  };
}

/** Nothing if no gap stands in the way. */
function requireOverride(
  session: Session,
  owner: Spec | Task,
  all: readonly Gap[],
  { force, reason }: Forcing,
  { now, actor }: Stamp,
): Override | undefined {
  if (reason !== undefined && !force) throw new UsageError('--reason goes with --force.');
  const gaps = all.filter((gap) => stopsPerson('spec' in owner ? owner.spec : owner, gap));
  if (gaps.length === 0) return undefined;
  if (!force) {
    const { code, reason: why, next } = refusalFor(gaps);
    const label = 'spec' in owner ? 'Finish Anyway' : 'Close Anyway';
    const prompt = 'Why? This is recorded, and shown in the pull request. It may be left empty.';
    throw new Refusal(code, why, `${next} A person can override this with --force.`, {
      next,
      ways: [{ kind: 'retry', label, input: { force: true }, asks: { key: 'reason', prompt } }],
    });
  }
  requirePerson(session, `${describeGaps(gaps)} ${gaps[0]?.next ?? ''}`);
  return {
    by: actor,
    at: now,
    reason: reason?.trim() || undefined,
    gaps: gaps.map(({ key, text }) => ({ key, text })),
  };
}

export const refusalFor = (gaps: readonly Gap[], ...more: string[]): Refusal =>
  new Refusal(
    'not-established',
    describeGaps(gaps),
    [...unique(gaps.slice(0, 3).map(({ next }) => next)), ...more].join(' '),
  );

const noteOn = (override: Override | undefined) =>
  override ? ' Your override is recorded, and will be shown in the pull request.' : '';
