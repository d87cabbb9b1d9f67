import { Refusal, UsageError } from '../../base/errors';
import { listed, requireLine } from '../../base/prose';
import { nextSpecNumber } from '../../dialects/flow/allocation';
import { loadHistory } from '../../dialects/flow/history';
import { loadFilesNaming, planNewNumber } from '../../dialects/flow/rename/renumber';
import { planRetitle } from '../../dialects/flow/rename/retitle';
import {
  planReviewStatus,
  writeBranch,
  writeDependencies,
  writeReady,
} from '../../dialects/flow/spec-fields';
import {
  planClose,
  planNewCriterion,
  planNewSpec,
  planSpecBody,
  trackerHandle,
} from '../../dialects/flow/spec-plans';
import { loadReceipts } from '../../evidence/receipts';
import { withSpecLens } from '../../lenses/write';
import { requireNoRun } from '../../runs/record';
import { change, type Plan } from '../../session/change';
import { requirePerson } from '../../session/guards';
import { openSession, type Caller, type Session } from '../../session/session';
import { nextNewNumber, planNumbering } from '../../specs/criteria/numbering';
import { refuseCycle } from '../../specs/dependencies';
import { nextUnusedNumber } from '../../specs/freeze/freeze';
import { handleOf } from '../../specs/ids';
import { requireBody, requireSpec } from '../../specs/lookup';
import type { Spec } from '../../specs/project';
import { findSpec } from '../../specs/resolve';
import { reviewLock, SPEC_NUMBER_LOCK, taskLock, taskNumberLock } from '../../store/flowctl-locks';
import { writeEdits } from '../../store/write';
import { withEvent } from '../../trackers/sync/notify';
import { trackerKeyOf } from '../../trackers/sync/spec-key';
import { SPECS } from '../../workspace/layout';
import { loadFile } from '../../workspace/loose-files';
import type { Input } from '../contracts';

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

/** Any write to a sidecar could undo flowctl's write of its review fields, so it takes that lock. */
function changeSpec<Result extends object>(
  caller: Caller,
  typed: string,
  plan: (spec: Spec, now: string, session: Session) => Plan<Result> | Promise<Plan<Result>>,
) {
  const session = openSession(caller);
  return change(session, async (project, now) => {
    const spec = requireSpec(project, typed);
    const { writes, locks = [], result } = await plan(spec, now, session);
    return {
      writes,
      locks: writes.length > 0 ? [reviewLock(spec.id), ...locks] : [],
      result: { id: spec.id, ...result },
    };
  });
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
      locks: locksToMove(spec),
      result: {
        id,
        old_id: spec.id,
        new_id: id,
        title,
        files_renamed: moved,
        tasks_updated: moved > 0 ? spec.tasks.length : 0,
        message: id === spec.id ? `Retitled ${id}.` : `${spec.id} is now ${id}.`,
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
export const setReady = ({ spec: typed, ready }: Input<'spec.ready'>, caller: Caller) =>
  changeSpec(caller, typed, (spec, now) => {
    if (ready) requirePerson(caller);
    const write = writeReady(spec, ready, now);
    const changed = spec.ready !== ready;
    return {
      writes: changed ? [write] : [],
      result: { ready, changed, message: `${spec.id} is ${ready ? '' : 'not '}ready.` },
    };
  });

export async function close({ spec }: Input<'spec.close'>, caller: Caller) {
  const result = await closeQuietly(spec, caller);
  return withEvent(openSession(caller), { name: 'land.merged', id: result.id }, result);
}

export const closeQuietly = (typed: string, caller: Caller) =>
  changeSpec(caller, typed, (spec, now) => ({
    writes: planClose(spec, now),
    result: { status: 'done', message: `Closed ${spec.id}.` },
  }));

export const addDependency = (input: Input<'spec.add-dep'>, caller: Caller) =>
  changeSpec(caller, input.spec, (spec, now) => {
    const on = requireSpec(spec.project, input.on);
    const before = spec.edges.map(({ written }) => written);
    if (!before.includes(on.id)) refuseCycle(spec, on);
    return withDependencies(
      spec,
      now,
      before.includes(on.id) ? before : [...before, on.id],
      `${spec.id} depends on ${on.id}.`,
    );
  });

export const removeDependency = (input: Input<'spec.rm-dep'>, caller: Caller) =>
  changeSpec(caller, input.spec, (spec, now) => {
    const before = spec.edges.map(({ written }) => written);
    // It may name a spec that is gone.
    const on = before.includes(input.on)
      ? input.on
      : (findSpec(spec.project, input.on)?.id ?? input.on);
    return withDependencies(
      spec,
      now,
      before.filter((id) => id !== on),
      `${spec.id} does not depend on ${on}.`,
    );
  });

function withDependencies(spec: Spec, now: string, ids: readonly string[], message: string) {
  const write = writeDependencies(spec, ids, now);
  return {
    writes: ids.length === spec.edges.length ? [] : [write],
    result: { depends_on_epics: ids, message },
  };
}

export const setReviewStatus = (
  { spec: typed, kind, status }: Input<'spec.review-status'>,
  caller: Caller,
) =>
  changeSpec(caller, typed, (spec, now) => {
    if (status === 'ship')
      requirePerson(caller, `Run "specrill review ${kind} ${spec.id}" to get a verdict.`);
    const { fields, write } = planReviewStatus(spec, kind, status, now);
    return {
      writes: [write],
      result: { ...fields, message: `The ${kind} review of ${spec.id} is ${status}.` },
    };
  });

export const addCriterion = ({ spec: typed, text }: Input<'spec.add-criterion'>, caller: Caller) =>
  changeSpec(caller, typed, async (spec, _now, { git }) => {
    const criterion = `R${nextNewNumber(spec, await loadHistory(spec.project, git, { also: [spec.id] }))}`;
    return {
      writes: planNewCriterion(spec, criterion, text),
      result: { criterion, message: `Added ${criterion} to ${spec.id}.` },
    };
  });

export const numberCriteria = ({ spec: typed }: Input<'spec.number'>, caller: Caller) =>
  changeSpec(caller, typed, async (spec, _now, { git }) => {
    const body = requireBody(spec);
    const history = await loadHistory(spec.project, git, { also: [spec.id] });
    const plan = planNumbering(spec, body, history);
    if (plan instanceof Refusal) throw plan;
    const { criteria, edits } = plan;
    const message =
      criteria.length === 0
        ? `${spec.id} has no unnumbered criteria.`
        : `Numbered ${listed(criteria.map(({ id }) => id))} in ${spec.id}.`;
    const advice = plan.flowctlReads
      ? ''
      : '\nflowctl skips checkboxes and numbered lists. In an open spec, "specrill check --fix" turns them into bullets.';
    return {
      writes: edits.length > 0 ? [writeEdits(body, edits)] : [],
      result: { criteria, message: message + advice },
    };
  });
