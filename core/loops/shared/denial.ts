import { unique } from '../../base/collections';
import { Refusal } from '../../base/errors';
import { excerpt, listed } from '../../base/prose';
import type { Answer } from '../../evidence/agents/invocation';

/** An agent's answer, and a sentence on what its host refused it, if anything. */
export interface Reply {
  readonly text: string;
  readonly denial: string | undefined;
}

export function replyOf(agent: string, { text, denied = [] }: Answer): Reply {
  const calls = unique(denied).map((call) => `"${excerpt(call, 80)}"`);
  return {
    text,
    denial: calls.length > 0 ? `${agent} was denied ${listed(calls, 3)}.` : undefined,
  };
}

/**
 * For a turn that got nowhere. If the host refused something, the worker may not be at fault and
 * another try would fare no better, so the loop stops for a person and counts no strike or attempt.
 */
export function requireNoDenial({ denial }: Pick<Reply, 'denial'>, outcome: string): void {
  if (denial)
    throw new Refusal(
      'agent-denied',
      `${denial} ${outcome.replace(/(?<![.?!])$/, '.')}`,
      "Allow it in the agent's own settings, or pass --skip-permissions.",
    );
}
