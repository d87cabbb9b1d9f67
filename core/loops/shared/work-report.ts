import * as z from 'zod';
import { readAnswer } from './answers';

export interface WorkReport {
  readonly summary?: string | undefined;
  /** Why the worker cannot go on. */
  readonly blocked?: string | undefined;
}

export const NO_REASON = 'The worker gave no reason.';
const MAX_LENGTH = 8000;

const schema = z.object({ summary: z.unknown().optional(), blocked: z.unknown().optional() });

/** Lenient, since a report that is ignored for its form would turn a block into finished work. Text says what is wrong with it. */
export function readWorkReport(text: string): WorkReport | string {
  const fenced = readAnswer(text, schema);
  const bare = [...text.matchAll(/\{\s*"(?:summary|blocked)"/g)].at(-1)?.index;
  const answer =
    typeof fenced === 'string' && bare !== undefined
      ? readAnswer(text.slice(bare, text.lastIndexOf('}') + 1), schema)
      : fenced;
  if (typeof answer === 'string') return answer;
  const summary = typeof answer.summary === 'string' ? trimmed(answer.summary) : undefined;
  return { summary, blocked: reasonIn(answer.blocked, summary) };
}

function reasonIn(blocked: unknown, summary: string | undefined): string | undefined {
  if (!blocked) return undefined;
  if (blocked === true) return summary ?? NO_REASON;
  const text = typeof blocked === 'string' ? blocked : JSON.stringify(blocked);
  return /^(?:null|none|no|false|n\/a|\[\]|\{\})\.?$/i.test(text.trim())
    ? undefined
    : trimmed(text);
}

const trimmed = (text: string) => text.trim().slice(0, MAX_LENGTH) || undefined;
