import { Refusal } from '../../base/errors';
import { excerpt } from '../../base/prose';
import { commitPaths } from '../../host/commit';
import type { RunContext } from '../../runs/change-run';
import { checkGate } from '../../runs/run-check';
import { absoluteOf } from '../../runs/scope';
import { currentChecks, staleRecords } from '../../runs/standing';
import type { Tick } from './runner';

const MAX_COMMITS = 3;

export const untried = (gates: readonly string[], { run, facts }: RunContext) =>
  gates.filter(
    (gate) =>
      staleRecords(run, facts).length > 0 ||
      !currentChecks(run, facts.observed).some(({ name, passed }) => passed && name === gate),
  );

/** A hook may rewrite the code that the gates passed. They then run again, and what fails is returned. */
export async function commitWork(
  tick: Tick,
  gates: readonly string[],
  read: () => Promise<RunContext>,
): Promise<string | undefined> {
  for (let round = 0; round < MAX_COMMITS; round++) {
    const { run, facts, task } = await read();
    const { id, title, satisfies } = task;
    await commitPaths(
      tick.tools,
      facts.observed.uncommitted.map((file) => absoluteOf(run, file)),
      `${excerpt(title, 72)}\n\nTask: ${id}${satisfies.length > 0 ? `\nSatisfies: ${satisfies.join(', ')}` : ''}`,
    );
    const after = await read();
    if (after.facts.observed.code === facts.observed.code) return undefined;
    tick.say('A commit hook changed the code, so the gates run again.');
    const failure = await findGateFailure(tick, id, untried(gates, after));
    if (failure !== undefined) return `A commit hook changed the code. Then ${failure}`;
  }
  throw new Refusal(
    'tree-dirty',
    'A commit hook changes the code each time it runs, so the work cannot be committed as it was checked.',
    'Make the hook leave its own output alone, then run the loop again.',
  );
}

export async function findGateFailure(
  { session, say }: Tick,
  id: string,
  gates: readonly string[],
): Promise<string | undefined> {
  for (const gate of gates) {
    const { checks, blocker, message, next } = await checkGate(id, gate, session);
    say(message);
    if (blocker)
      throw new Refusal(
        'run-blocked',
        `${id}: ${next?.why ?? blocker.message}`,
        'Answer it in the Inbox.',
      );
    const last = checks.at(-1);
    if (!last?.passed || !last.current) return `${message}\n${last?.tail ?? ''}`;
  }
  return undefined;
}
