import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, Refusal, UsageError } from '../../base/errors';
import { listed } from '../../base/prose';
import { askAgent, type Role } from '../../evidence/agents/ask';
import type { Backend } from '../../evidence/agents/backend';
import { loadTreeState } from '../../evidence/tree-state';
import type { Git } from '../../host/git';
import { openTools, type Tools } from '../../host/tools';
import { explainDiskFault, isDiskFault } from '../../host/write-failure';
import { CappedLog } from '../../loop-state/capped-log';
import { isSet, Lease } from '../../loop-state/lease';
import { newLogFile, recordTick } from '../../loop-state/ticks';
import { renderVerdictLine, type Verdict } from '../../loop-state/verdict-line';
import { requireTrust } from '../../session/guards';
import { openSession, type Caller, type Session } from '../../session/session';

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
  /** `within` gives the agent another work tree or environment than the loop's. */
  readonly ask: (role: Role, backend: Backend, prompt: string, within?: Session) => Promise<string>;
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
  const tick: Tick = {
    session: { ...outer, env, progress: say, output: write },
    git,
    tools: openTools(layout.root, env, signal),
    options,
    say,
    intend: (fields) => lease?.intend((intent = fields)),
    async ask(role, backend, prompt, within = outer) {
      say(`Asking ${backend.written}: ${prompt.slice(2, prompt.search(/ \(mode|\n|$/))}`);
      const onStart = (pid: number) => lease?.share(pid);
      const { text } = await askAgent(backend, prompt, {
        root: within.layout.root,
        env: { ...within.env, ...mark },
        signal,
        role,
        skipPermissions: options.skipPermissions,
        onStart,
      });
      write(`${text}\n`);
      return text;
    },
    mayGoOn: () => waitOut(outer, 0),
  };
  const outcome = await run(tick).catch((thrown: unknown) => {
    const error = explainDiskFault(thrown);
    if (!(error instanceof Refusal || error instanceof UsageError))
      say((error instanceof Error && error.stack) || messageOf(error));
    return needsHuman(messageOf(error), intent);
  });
  const verdict = { loop, verdict: outcome.verdict, fields: outcome.fields };
  capped.line(renderVerdictLine(verdict));
  if (log) recordTick(layout, verdict, new Date(), log);
  lease?.intend(undefined);
  return outcome;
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
