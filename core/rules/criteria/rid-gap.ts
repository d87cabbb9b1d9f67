import path from 'node:path';
import { groupBy } from '../../base/collections';
import { once } from '../../base/memo';
import { listed, quote, shortCommit } from '../../base/prose';
import { MAX_COMPARED } from '../../specs/freeze/drift';
import type { Freeze } from '../../specs/freeze/freeze';
import type { History } from '../../specs/freeze/history';
import { ridNumber } from '../../specs/ids';
import type { Spec } from '../../specs/project';
import { planRenumberingEverywhere } from '../../trace/citations/source-citations';
import { isInFlowFolder } from '../../workspace/layout';
import type { Fix, Rule } from '../engine/rule';
import { danglingIds } from './cited-ids';
import { renumberingFix } from './new-number';

export const ridGap: Rule = {
  id: 'rid-gap',
  severity: 'warning',
  summary: 'A number is skipped. After the freeze this is correct, and only noted.',
  *check({ spec, body, history, freeze, drift }) {
    if (!body) return;
    const { all, malformed } = spec.criteria;
    const written = [...all, ...malformed];
    const byNumber = groupBy(written, ({ id }) => ridNumber(id));
    const numbers = [...byNumber.keys()].filter(Boolean).sort((a, b) => a - b);
    const obstacleOf = once(() => findObstacle(spec, history));
    const fix = once(() => closeGaps(spec, history, numbers));
    for (const [index, number] of numbers.entries()) {
      const from = (numbers[index - 1] ?? 0) + 1;
      const after = from < number ? byNumber.get(number)?.[0] : undefined;
      if (!after) continue;
      const inGap = ({ id }: { id: string }) => from <= ridNumber(id) && ridNumber(id) < number;
      const gap =
        from === number - 1 ? `R${from} is skipped.` : `R${from} to R${number - 1} are skipped.`;
      const place = { file: body, span: after.idSpan };
      const frozen = freeze();
      if (!frozen) {
        const obstacle = obstacleOf();
        yield {
          ...place,
          message: `${gap} ${obstacle ?? 'Close the gap now: once the spec is reviewed, its numbers are fixed.'}`,
          fixes: () => (obstacle ? [] : [fix()]),
        };
      } else if (!drift().moved.some((move) => inGap(move.frozen))) {
        yield {
          ...place,
          isNote: true,
          message: `${gap} ${describePast(frozen.baseline.filter(inGap))}The numbers are frozen, so leave the gap.`,
        };
      }
    }
  },
};

function describePast(gone: Freeze['baseline']): string {
  const past = gone.map(
    ({ id, text, latest, endedIn }) =>
      `${id} was ${quote(latest ?? text)}${endedIn ? ` until ${shortCommit(endedIn)}` : ''}`,
  );
  return past.length > 0 ? `${listed(past, 3)}. ` : '';
}

/** Why renumbering now would make some link mean something else. */
function findObstacle(spec: Spec, history: History): string | undefined {
  const started = spec.tasks.find((task) => task.progress.status !== 'todo');
  if (started)
    return `Work on ${started.shortId} has begun, so keep the numbers, and fill the gap or ignore it.`;
  const { all, byId, malformed } = spec.criteria;
  if (malformed.length > 0 || all.length > byId.size)
    return 'Fix the malformed or duplicate criteria first, then close the gap.';
  if (all.length > MAX_COMPARED)
    return `Over ${MAX_COMPARED} criteria are too many to renumber, so split the spec or ignore the gap.`;
  const unreadable = spec.tasks.find(({ body }) => body?.isReadable === false);
  if (unreadable)
    return `${unreadable.shortId} cannot be read, so its citations would be missed. Fix that first, then close the gap.`;
  const stale = spec.tasks.find((task) => task.satisfies.some((id) => !byId.has(id)));
  if (stale)
    return `${stale.shortId} still satisfies a missing number. Fix that first, then close the gap.`;
  // Closing the gap would give its number to another criterion.
  const highest = new Set(all.map(({ id }) => ridNumber(id))).size;
  const [id, citation] =
    [...danglingIds(spec, history)].findLast(([each]) => ridNumber(each) <= highest) ?? [];
  if (!id || !citation) return undefined;
  const { file, mention } = citation;
  const line = file.lines.positionAt(mention.start).line + 1;
  const name = isInFlowFolder(file.path) ? path.posix.basename(file.path) : file.path;
  return `${id} is still cited ${file === spec.body ? '' : `in ${name}, `}on line ${line}. Remove that citation first, then close the gap.`;
}

function closeGaps(spec: Spec, history: History, numbers: readonly number[]): Fix {
  const rank = new Map(numbers.map((number, index) => [number, index + 1]));
  const moving = spec.criteria.all.filter(({ id }) => rank.get(ridNumber(id)) !== ridNumber(id));
  const newIds = new Map(
    moving.map(({ id }) => [id, id.replace(/\d+/, String(rank.get(ridNumber(id)) ?? 0))]),
  );
  return renumberingFix(
    'Close the gap, in the spec and its tasks',
    planRenumberingEverywhere(spec, history, newIds),
  );
}
