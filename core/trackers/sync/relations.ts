import {
  linkOf,
  relationKey,
  requireLink,
  updateLink,
  type Relation,
} from '../../dialects/flow/tracker-link';
import { isFailure, type Issue } from '../tracker';
import { renderBlock } from './deps-block';
import { setConflicts, specOf, writeLinked, type Sync } from './sync';

/**
 * Makes each direct dependency a "blocked by", done ones too. Only a relation in the ledger is ever
 * removed. Returns the block that the body should end with.
 */
export async function projectDependencies(sync: Sync, issue: Issue): Promise<string> {
  const { tracker } = sync;
  const { wanted, unreached, ledger } = await loadWanted(sync, issue);
  const remote = wanted.size + ledger.length > 0 ? await tracker.blockers(issue) : [];
  const conflicts = [];
  for (const [key, { spec, blocker }] of remote ? wanted : []) {
    const entry = ledger.find((each) => each.key === key);
    const relation = { key, dep_spec: spec, from_tracker_id: issue.id, to_tracker_id: blocker.id };
    const isSettled = entry !== undefined && entry.status !== 'pending';
    if (remote?.includes(blocker.id)) {
      if (entry && !isSettled) await record(sync, key, relation);
    } else if (isSettled && sync.keep !== 'flow') {
      if (sync.keep) sync.accepted.add(key);
      conflicts.push({
        key,
        text: `Someone removed "blocked by ${blocker.identifier}", and the spec still depends on ${spec}.`,
      });
    } else {
      // Noted first, so that after a lost reply the relation is still known to be ours.
      await record(sync, key, { ...relation, status: 'pending' });
      await tracker.block(issue, blocker);
      await record(sync, key, relation);
      sync.accepted.delete(key);
      sync.actions.add(`marked ${issue.identifier} as blocked by ${blocker.identifier}`);
    }
  }
  for (const { key, dep_spec: spec, from_tracker_id: from, to_tracker_id: to } of ledger) {
    if (wanted.has(key) || unreached.has(spec)) continue;
    if (from === issue.id && remote?.includes(to)) {
      await tracker.unblock(issue, to);
      sync.actions.add(`removed the relation to ${spec}`);
    }
    await record(sync, key, undefined);
    sync.accepted.delete(key);
  }
  setConflicts(sync, 'relation', conflicts);
  const isFenced = tracker.alwaysFenced || !remote;
  return isFenced ? renderBlock([...wanted.values()].map(({ blocker }) => blocker.identifier)) : '';
}

async function loadWanted(sync: Sync, issue: Issue) {
  const own = await specOf(sync);
  const wanted = new Map<string, { spec: string; blocker: Issue }>();
  const unreached = new Set<string>();
  for (const { written, target } of own.edges) {
    const { id, identifier } = target ? linkOf(target) : {};
    const blocker = identifier
      ? await sync.tracker.get(identifier).catch((error: unknown) => {
          if (!isFailure(error, 'not-found')) throw error;
        })
      : undefined;
    if (blocker?.id === issue.id) sync.warnings.add('It depends on itself.');
    else if (blocker && blocker.id === (id ?? blocker.id))
      wanted.set(relationKey(issue.id, blocker.id), { spec: written, blocker });
    else {
      unreached.add(written);
      sync.warnings.add(`It depends on ${written}, which has no issue.`);
    }
  }
  return { wanted, unreached, ledger: requireLink(own).depRelations ?? [] };
}

const record = (sync: Sync, key: string, relation: Relation | undefined) =>
  writeLinked(sync, (spec, now) =>
    updateLink(spec, now, {
      depRelations: [
        ...(requireLink(spec).depRelations ?? []).filter((each) => each.key !== key),
        ...(relation ? [{ ...relation, type: 'blocks', source: 'flow', updatedAt: now }] : []),
      ],
    }),
  );
