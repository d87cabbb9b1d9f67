import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, Refusal, UsageError } from '../../base/errors';
import { listed } from '../../base/prose';
import { askAgent, type AskOptions, type Role } from '../../evidence/agents/ask';
import type { Backend } from '../../evidence/agents/backend';
import { loadTreeState } from '../../evidence/tree-state';
import type { Git } from '../../host/git';
import { openTools, type Tools } from '../../host/tools';
import { explainDiskFault, isDiskFault } from '../../host/write-failure';
import { CappedLog } from '../../loop-state/capped-log';
import { isSet, Lease } from '../../loop-state/lease';
import { newLogFile, recordTick } from '../../loop-state/ticks';
import { describeUndone, type Undone } from '../../loop-state/undone';
import { renderVerdictLine, type Verdict } from '../../loop-state/verdict-line';
import { requireTrust } from '../../session/guards';
import { openSession, readProject, type Caller, type Session } from '../../session/session';
import type { Allowance } from '../guard/allowed';
import { guardTurn, settleOpenTurns } from '../guard/guard';
import { replyOf, type Reply } from './denial';

export interface LoopOptions {
  /** Tick until there is nothing to do, or a person is needed. */
  readonly loop?: boolean | undefined;
  /** Plan a spec that has no tasks, instead of building it as one. */
  readonly plan?: boolean | undefined;
  readonly worker?: string | undefined;
  readonly review?: string | undefined;
  readonly skipPermissions?: boolean | undefined;
}

/** What one tick works with. */
export interface Tick {
  /** Its environment marks every child as autonomous. */
  readonly session: Session;
  readonly git: Git;
  readonly tools: Tools;
  readonly options: LoopOptions;
  /** To the terminal and the tick's log. */
  readonly say: (text: string) => void;
  /** Records what is about to be done. The status bar shows it, and a failure's verdict carries it. */
  readonly intend: (fields: Readonly<Record<string, string>>) => void;
  /**
   * No agent starts after a stop, and what one may not do to the records is undone. `within` gives it
   * another work tree or environment than the loop's. `task` is the one that it works on.
   */
  readonly ask: (
    role: Role,
    backend: Backend,
    prompt: string,
    within?: Session,
    task?: string,
  ) => Promise<Reply>;
  /** Undoes what the agents of a killed loop may not have done. A tick begins with it. */
  readonly recover: () => Promise<void>;
  /** Waits while the loop is paused. False once it has been told to stop. */
  readonly mayGoOn: () => Promise<boolean>;
}

export interface TickOutcome extends Omit<Verdict, 'loop'> {
  /** With `loop`, the milliseconds until the next tick. Without it, the loop ends. */
  readonly again?: number;
  readonly exitCode?: number;
}

export interface LoopResult extends Verdict {
  /** The verdict line, which is printed last. */
  readonly line: string;
  readonly exitCode: number;
}

const POLL_MS = 500;

/** Lease, then for each tick: decide and act, and record the verdict. A dry run takes no lease and records nothing. */
export async function runLoop(
  caller: Caller,
  loop: string,
  options: LoopOptions,
  run: (tick: Tick) => Promise<TickOutcome>,
): Promise<LoopResult> {
  const outer = openSession(caller);
  requireTrust(outer);
  const { layout, git, env, dryRun } = outer;
  const resultOf = ({ verdict, fields, exitCode = 0 }: TickOutcome): LoopResult => {
    const said = { loop, verdict, fields };
    return { ...said, line: renderVerdictLine(said), exitCode };
  };
  const nested = ['FLOW_RALPH', 'REVIEW_RECEIPT_PATH'].find((name) => env[name]);
  if (nested ?? !git)
    return resultOf({
      ...needsHuman(
        nested
          ? `${nested} is set, and a loop does not run inside Ralph`
          : 'this is not a git repository',
      ),
      exitCode: 1,
    });
  let lease: Lease | undefined;
  try {
    lease = dryRun ? undefined : await Lease.take(layout, loop);
  } catch (error) {
    if (!(error instanceof Refusal)) return resultOf(outcomeOfFault(error));
    return resultOf({ ...needsHuman(error.message), exitCode: 1 });
  }
  try {
    for (;;) {
      const outcome = await runTick({ ...outer, git }, loop, options, lease, run).catch(
        outcomeOfFault,
      );
      const result = resultOf(outcome);
      if (!options.loop || !lease || outcome.again === undefined) return result;
      outer.output?.(`${result.line}\n`);
      if (!(await waitOut(outer, outcome.again))) return result;
    }
  } finally {
    lease?.release();
  }
}

/** A loop that cannot keep its records stops. What drives it still needs a verdict line. */
function outcomeOfFault(error: unknown): TickOutcome {
  if (!isDiskFault(error)) throw error;
  return { ...needsHuman(messageOf(explainDiskFault(error))), exitCode: 2 };
}

export const needsHuman = (reason: string, fields: TickOutcome['fields'] = {}): TickOutcome => ({
  verdict: 'NEEDS_HUMAN',
  fields: { ...fields, reason },
});

async function runTick(
  outer: Session & { git: Git },
  loop: string,
  options: LoopOptions,
  lease: Lease | undefined,
  run: (tick: Tick) => Promise<TickOutcome>,
): Promise<TickOutcome> {
  const { layout, signal, git } = outer;
  const log = lease && newLogFile(layout, loop);
  const capped = new CappedLog((text) => log && fs.appendFileSync(log, text));
  const write = (text: string) => capped.output(text);
  const say = (text: string) => {
    capped.line(text);
    outer.progress?.(text);
  };
  const mark = { [loop === 'ralph' ? 'FLOW_RALPH' : 'FLOW_AUTONOMOUS']: '1' };
  const env = { ...outer.env, ...mark };
  let intent: TickOutcome['fields'] = {};
  lease?.intend(intent);
  const undone: string[] = [];
  const report = (each: Undone) => {
    undone.push(describeUndone(each));
    say(describeUndone(each));
  };
  let stop: Refusal | undefined;
  async function supervise<Answer>(
    within: Session,
    step: Allowance,
    ask: (more: Pick<AskOptions, 'env' | 'onStart'>) => Promise<Answer>,
  ): Promise<Answer> {
    if (!(await tick.mayGoOn()))
      throw (stop = new Refusal(
        'cancelled',
        'The loop was told to stop.',
        'Run it again to go on.',
      ));
    return guardTurn(
      within,
      { ...step, spec: intent.spec ?? '', loop: layout.root },
      report,
      (more) =>
        ask({ env: { ...within.env, ...mark, ...more }, onStart: (pid) => lease?.share(pid) }),
    );
  }
  const tick: Tick = {
    session: {
      ...outer,
      env,
      progress: say,
      output: write,
      supervise: (within, ask) => supervise(within, { role: 'reader' }, ask),
    },
    git,
    tools: openTools(layout.root, env, signal),
    options,
    say,
    intend: (fields) => lease?.intend((intent = fields)),
    async ask(role, backend, prompt, within = tick.session, task) {
      const gates = Object.values((await readProject(within)).settings.gates);
      const answer = await supervise(within, { role, task }, (more) => {
        say(`Asking ${backend.written}: ${prompt.slice(2, prompt.search(/ \(mode|\n|$/))}`);
        const { skipPermissions } = options;
        return askAgent(backend, prompt, {
          root: within.layout.root,
          signal,
          role,
          skipPermissions,
          gates,
          ...more,
        });
      });
      const reply = replyOf(backend.name, answer);
      write(`${reply.text}\n`);
      if (reply.denial) say(reply.denial);
      return reply;
    },
    recover: async () => lease && settleOpenTurns(tick.session, report),
    mayGoOn: () => waitOut(outer, 0),
  };
  const ended = await tick
    .recover()
    .then(() => run(tick))
    .catch((thrown: unknown) => {
      const error = explainDiskFault(thrown);
      if (!(error instanceof Refusal || error instanceof UsageError))
        say((error instanceof Error && error.stack) || messageOf(error));
      return needsHuman(messageOf(error), intent);
    });
  const outcome = withUndone(stop ? asStopped(ended) : ended, undone);
  const verdict = { loop, verdict: outcome.verdict, fields: outcome.fields };
  capped.line(renderVerdictLine(verdict));
  if (log) recordTick(layout, verdict, new Date(), log);
  lease?.intend(undefined);
  return outcome;
}

/** The step that was cut short reads as a failure, which it is not. */
const asStopped = ({ fields }: TickOutcome): TickOutcome => ({ verdict: 'STOPPED', fields });

function withUndone(outcome: TickOutcome, undone: readonly string[]): TickOutcome {
  const { reason = '' } = outcome.fields;
  const untold = undone.filter((text) => !reason.includes(text));
  if (untold.length === 0) return outcome;
  const told = [reason.replace(/\.$/, ''), untold.join(' ')].filter(Boolean).join('. ');
  return { ...outcome, fields: { ...outcome.fields, reason: told } };
}

async function waitOut({ layout, signal }: Session, milliseconds: number): Promise<boolean> {
  for (const until = Date.now() + milliseconds; ; await sleep(POLL_MS)) {
    if (signal?.aborted === true || isSet(layout, 'STOP')) return false;
    if (Date.now() >= until && !isSet(layout, 'PAUSE')) return true;
  }
}

/** Bookkeeping in `.flow/` may be uncommitted. Anything else is someone's work. */
export async function requireCleanTree({
  session,
  git,
}: Pick<Tick, 'session' | 'git'>): Promise<void> {
  const dirty = (await loadTreeState(session.layout, git)).dirty.filter(
    (file) => !file.startsWith('.flow/'),
  );
  if (dirty.length > 0)
    throw new Refusal(
      'tree-dirty',
      `${listed(dirty, 4)} ${dirty.length > 1 ? 'are' : 'is'} not committed.`,
      'Commit or stash first.',
    );
}
