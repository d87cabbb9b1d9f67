import { UsageError } from '../../base/errors';
import { requireLine } from '../../base/prose';
import { nextSpecNumber } from '../../dialects/flow/allocation';
import { loadHistory } from '../../dialects/flow/history';
import { planClose } from '../../dialects/flow/lifecycle/close';
import { loadFilesNaming, planNewNumber } from '../../dialects/flow/rename/renumber';
import { findEvidenceMove } from '../../dialects/flow/rename/evidence-folder';
import { dependentsOf } from '../../dialects/flow/rename/new-id';
import { planRetitle } from '../../dialects/flow/rename/retitle';
import { writeBranch, writeReady, writeWithdrawal } from '../../dialects/flow/spec-fields';
import { planNewSpec, planSpecBody, trackerHandle } from '../../dialects/flow/spec-plans';
import { planEstablishedClose } from '../../evidence/established/decide';
import { loadReceipts } from '../../evidence/receipts';
import { withSpecLens } from '../../lenses/write';
import { requireNoRun } from '../../runs/record';
import { requireApproved } from '../../session/approval';
import { change } from '../../session/change';
import { requirePerson } from '../../session/guards';
import { findActor, openSession, type Caller } from '../../session/session';
import { awaitsApproval } from '../../specs/approval';
import { handleOf } from '../../specs/ids';
import { requireSpec } from '../../specs/lookup';
import type { Spec } from '../../specs/project';
import { SPEC_NUMBER_LOCK, taskLock, taskNumberLock } from '../../store/flowctl-locks';
import { withEvent } from '../../trackers/sync/notify';
import { trackerKeyOf } from '../../trackers/sync/spec-key';
import { SPECS } from '../../workspace/layout';
import { loadFile } from '../../workspace/loose-files';
import type { Input } from '../contracts';
import { changeSpec } from './change-spec';
import { modifiedPaths, retire } from './lifecycle';

export async function create(input: Input<'spec.create'>, caller: Caller) {
  const session = openSession(caller);
  const { layout, git } = session;
  if (Boolean(input.trackerFirst) !== Boolean(input.trackerIdentifier))
    throw new UsageError('--tracker-first and --tracker-identifier go together.');
  const { tracker, note } = await trackerKeyOf(session, input);
  const result = await change(session, async (project, now) => {
    const handle = tracker
      ? trackerHandle(project, tracker.identifier)
      : `fn-${await nextSpecNumber(layout, git)}`;
    const template = loadFile(layout.root, 'SPEC.md') ?? loadFile(layout.root, 'spec.md');
    const { id, title, branch, writes } = await planNewSpec(
      project,
      handle,
      { ...input, template, tracker },
      now,
    );
    return {
      writes,
      locks: [SPEC_NUMBER_LOCK],
      result: {
        id,
        title,
        spec_path: `${SPECS}/${id}.md`,
        branch_name: branch,
        message: `Created ${id}.${note ?? ''}`,
      },
    };
  });
  const drawn = await withSpecLens(session, result.id, result);
  return withEvent(session, { name: 'capture', id: result.id }, drawn);
}

export async function setPlan({ spec: typed, text }: Input<'spec.set-plan'>, caller: Caller) {
  const result = await changeSpec(caller, typed, (spec, now) => {
    const path = `${SPECS}/${spec.id}.md`;
    return {
      writes: planSpecBody(spec, text, now),
      result: { spec_path: path, message: `Replaced the body of ${spec.id}.` },
    };
  });
  const session = openSession(caller);
  const drawn = await withSpecLens(session, result.id, result);
  return withEvent(session, { name: 'plan', id: result.id }, drawn);
}

export const setTitle = (input: Input<'spec.set-title'>, caller: Caller) =>
  changeSpec(caller, input.spec, async (spec, now, { layout, git }) => {
    requireNoRun(layout, spec.tasks);
    const history = await loadHistory(spec.project, git, { also: [spec.id] });
    const { id, title, moved, writes } = await planRetitle(spec, input.title, history, now);
    return {
      writes,
      move: findEvidenceMove(spec, id),
      locks: locksToMove(spec),
      result: {
        id,
        old_id: spec.id,
        new_id: id,
        title,
        files_renamed: moved,
        tasks_updated: moved > 0 ? spec.tasks.length : 0,
        updated_deps_in: moved > 0 ? dependentsOf(spec).map((other) => other.id) : [],
        message:
          id === spec.id
            ? `Retitled ${id}.`
            : `${spec.id} is now ${id}.${spec.branch === spec.id ? ' So is the name of its branch: if that exists already, rename it in git.' : ''}`,
      },
    };
  });

export const renumber = (input: Input<'spec.renumber'>, caller: Caller) =>
  changeSpec(caller, input.spec, async (spec, now, { layout, git }) => {
    requireNoRun(layout, spec.tasks);
    const [number, mentioning] = await Promise.all([
      nextSpecNumber(layout, git),
      loadFilesNaming(layout.root, git, handleOf(spec.id)),
    ]);
    const receipts = loadReceipts(spec.project).map(({ file }) => file);
    const { id, moved, left, writes } = planNewNumber(spec, number, { receipts, mentioning }, now);
    const notes = [
      `The branch keeps its name, ${spec.branch}.`,
      ...(left.length > 0
        ? [`Check these mentions, which may mean ${id} and stay as they are:`]
        : []),
      ...left.map(({ file, line, text }) => `  ${file}:${line}: ${text}`),
    ];
    return {
      writes,
      move: findEvidenceMove(spec, id),
      locks: [SPEC_NUMBER_LOCK, ...locksToMove(spec)],
      result: {
        id,
        old_id: spec.id,
        new_id: id,
        branch_name: spec.branch,
        files_renamed: moved,
        mentions_left: left,
        message: [`${spec.id} ${caller.dryRun ? 'would become' : 'is now'} ${id}.`, ...notes].join(
          '\n',
        ),
      },
    };
  });

const locksToMove = ({ id, tasks, project }: Spec) => [
  taskNumberLock(id),
  ...tasks.map((task) => taskLock(project.snapshot.layout, task.id)),
];

export const setBranch = (input: Input<'spec.set-branch'>, caller: Caller) =>
  changeSpec(caller, input.spec, (spec, now) => {
    const branch = requireLine('branch', input.branch);
    return {
      writes: [writeBranch(spec, branch, now)],
      result: { branch_name: branch, message: `The branch of ${spec.id} is ${branch}.` },
    };
  });

/** The flag is written only when it changes, so a project that never uses it never has it. */
export async function setReady({ spec: typed, ready }: Input<'spec.ready'>, caller: Caller) {
  if (ready) requirePerson(caller);
  const approval = ready
    ? await requireApproved(openSession(caller), (project) => requireSpec(project, typed))
    : undefined;
  return changeSpec(caller, typed, (spec, now) => {
    // A merge that nobody has recorded yet would approve it at the next start.
    const mayBeApproved = awaitsApproval(spec) && (spec.ready || spec.withdrawnAt === undefined);
    const withdraws = !ready && (spec.approved || mayBeApproved);
    const write = withdraws ? writeWithdrawal(spec, now) : writeReady(spec, ready, now);
    const writes = withdraws || spec.ready !== ready ? [write] : [];
    const changed = writes.length > 0 || approval !== undefined;
    const note = withdraws
      ? ' It needs a new approval.'
      : approval && ` Pull request #${approval.number} approved it.`;
    return {
      writes,
      result: {
        ready,
        changed,
        message: `${spec.id} is ${ready ? '' : 'not '}ready.${note ?? ''}`,
      },
    };
  });
}

export async function close(
  { spec, retire: reason, by = [], ...forcing }: Input<'spec.close'>,
  caller: Caller,
) {
  if (reason && (forcing.force ?? forcing.reason !== undefined))
    throw new UsageError('--retire needs no --force or --reason.');
  if (reason) return retire(spec, { reason, by }, caller);
  if (by.length > 0) throw new UsageError('--by goes with --retire.');
  const actor = await findActor(openSession(caller));
  const result = await changeSpec(caller, spec, async (found, now, session) => {
    const { writes, note } = await planEstablishedClose(session, found, forcing, { now, actor });
    return {
      writes,
      result: {
        status: 'done',
        modified_paths: modifiedPaths(found, writes),
        message: `Closed ${found.id}.${note}`,
      },
    };
  });
  return withEvent(openSession(caller), { name: 'land.merged', id: result.id }, result);
}

/** For land, which has judged the evidence itself and tells the tracker of the merge. */
export const closeQuietly = (typed: string, caller: Caller) =>
  changeSpec(caller, typed, (spec, now) => ({ writes: planClose(spec, now), result: {} }));
