import * as z from 'zod';
import type { Layout } from '../workspace/layout';
import { Ledger } from './ledger';

export const MAX_STRIKES = 2;

const strikeSchema = z.object({
  count: z.int(),
  stage: z.string().nullish(),
  reason: z.string().nullish(),
  ts: z.string().nullish(),
});

/** By spec id. */
export const strikesOf = (layout: Layout) => new Ledger(layout, 'pilot-strikes.json', strikeSchema);
