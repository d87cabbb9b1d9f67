import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { isRecord } from '../../base/collections';
import { parseForRewrite, renderFlowJson } from '../../formats/flow-json';
import { parseJsonRecord } from '../../formats/json';
import { mergeJson, type Sides } from '../../formats/merge';

const bookkeepingSchema = z.object({
  review_attempts: z.array(z.unknown()).nullish(),
  updated_at: z.string().nullish(),
});

/** A spec's sidecar with both sides' reviews. Nothing if they disagree on anything else, or one cannot be read. */
export function mergeSidecar(sides: Sides): string | undefined {
  const [base, ours, theirs] = [sides.base ?? '{}', sides.ours, sides.theirs].map(split);
  if (!base || !ours || !theirs) return undefined;
  const rest = mergeJson({ base: base.rest, ours: ours.rest, theirs: theirs.rest });
  if (!rest || 'clashes' in rest) return undefined;
  const attempts = new Map(ours.attempts);
  for (const [key, row] of theirs.attempts)
    if (!isDeepStrictEqual(base.attempts.get(key), row)) attempts.set(key, row);
  return renderFlowJson({
    ...parseForRewrite(rest.text),
    review_attempts: attempts.size > 0 ? [...attempts.values()] : undefined,
    updated_at: [ours.updated, theirs.updated].filter(Boolean).sort().at(-1),
  });
}

/** The general merge knows a list's rows by their `task`, and would keep one attempt for each. */
function split(text: string) {
  const { value, problems } = parseJsonRecord(text, bookkeepingSchema);
  if (!value || problems.length > 0) return undefined;
  const attempts = new Map<string, unknown>();
  for (const row of value.review_attempts ?? []) {
    let key = JSON.stringify((isRecord(row) ? row.reservation_id : undefined) ?? row);
    while (attempts.has(key)) key += '+';
    attempts.set(key, row);
  }
  const rest = { ...parseForRewrite(text), review_attempts: undefined, updated_at: undefined };
  return { attempts, updated: value.updated_at, rest: renderFlowJson(rest) };
}
