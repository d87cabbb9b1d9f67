import * as z from 'zod';
import type { Layout } from '../../workspace/layout';
import { Ledger } from '../../loop-state/ledger';

const recordSchema = z.object({
  ci_fix_count: z.int().nullish(),
  rerun_count: z.int().nullish(),
  decision_at_push: z.string().nullish(),
  land_pushed_sha: z.string().nullish(),
  triggerSha: z.string().nullish(),
  reviewRequestSha: z.string().nullish(),
  catch_up_fail: z.string().nullish(),
  ts: z.string().nullish(),
  /** The spec whose merge, or the steps after it, land has begun. It may be closed here and still open on the origin. */
  tail_spec: z.string().optional(),
  /** The tags that held the merge before a release was asked for. */
  known_tags: z.array(z.string()).optional(),
  /** The base's tip once the release step was over. */
  released_sha: z.string().optional(),
});
export type LandRecord = z.infer<typeof recordSchema>;

/** By the pull request's URL. */
export const landLedger = (layout: Layout) => new Ledger(layout, 'land-strikes.json', recordSchema);
