import { listed } from '../../base/prose';
import { closeOnBranch } from '../../pr/close';
import { requireGatesPass } from '../shared/established';
import { readSpec } from '../shared/spec-steps';
import { pushRecord, updateRecord, type Landing } from './actions';
import { checkOutHead } from './checkout';
import { MOVED, prNeedsHuman, type PrVerdict } from './verdict';

/** Comes before the checks and reviews, since its push starts them again. */
export async function closeSpecs(landing: Landing): Promise<PrVerdict> {
  const { tick, specs, facts } = landing;
  const { tools, session, options } = tick;
  const { branch } = facts.pr;
  if (!(await checkOutHead(tick, facts.pr))) return MOVED;
  const ids = specs.flatMap(({ id, done }) => (done ? [] : id));
  const [open] = specs.filter(({ done }) => !done);
  if (open) await requireGatesPass(tick, await readSpec(tick, open.id));
  for (const id of ids) await closeOnBranch(session, tools, { id, branch, review: options.review });
  const head = await tools.git('rev-parse', 'HEAD');
  if (head === facts.pr.head)
    return prNeedsHuman(`the close of ${listed(ids)} cannot be committed, since git ignores it`);
  await tools.git('push', '--quiet', 'origin', `HEAD:refs/heads/${branch}`);
  await updateRecord(landing, pushRecord(landing, head));
  return { verdict: 'RESOLVING', why: `closed on ${branch}` };
}
