import path from 'node:path';
import { UsageError } from '../../base/errors';
import { listed } from '../../base/prose';
import { planRetire } from '../../dialects/flow/lifecycle/close';
import { planReopen } from '../../dialects/flow/lifecycle/reopen';
import { planReviewStatus } from '../../dialects/flow/lifecycle/review-status';
import { writeSkipsPlan } from '../../dialects/flow/spec-fields';
import { requireNoRun } from '../../runs/record';
import { requirePerson } from '../../session/guards';
import type { Caller } from '../../session/session';
import type { Retirement, Spec } from '../../specs/project';
import { describeSpecStatus } from '../../specs/status';
import { taskLock } from '../../store/flowctl-locks';
import type { Write } from '../../store/write';
import type { Input } from '../contracts';
import { changeSpec } from './change-spec';

/** It excuses the spec from review and releases its dependents, so it is a person's decision. */
export const retire = (typed: string, retirement: Retirement, caller: Caller) =>
  changeSpec(caller, typed, (spec, now, { layout }) => {
    requirePerson(caller);
    requireNoRun(layout, spec.tasks);
    const { retired, tasks, writes } = planRetire(spec, retirement, now);
    return {
      writes,
      locks: tasks.map((id) => taskLock(layout, id)),
      result: {
        status: 'done',
        retired,
        retired_tasks: tasks,
        modified_paths: modifiedPaths(spec, writes),
        message: `${spec.id} is ${describeSpecStatus({ status: 'done', retired })}.`,
      },
    };
  });

export const reopen = (input: Input<'spec.reopen'>, caller: Caller) =>
  changeSpec(caller, input.spec, (spec, now) => {
    const writes = planReopen(spec, now);
    const retired = spec.tasks.filter(({ progress }) => progress.status === 'retired');
    const note =
      retired.length > 0
        ? ` Still retired, until you reset them: ${listed(retired.map(({ shortId }) => shortId))}.`
        : '';
    return {
      writes,
      result: {
        status: 'open',
        changed: !spec.isOpen,
        modified_paths: modifiedPaths(spec, writes),
        message: spec.isOpen ? `${spec.id} is open already.` : `Reopened ${spec.id}.${note}`,
      },
    };
  });

/** The files that there are to commit. Runtime state is not among them. */
export const modifiedPaths = ({ project }: Spec, writes: readonly Write[]): string[] =>
  writes
    .filter((write) => !write.path.startsWith(`${project.snapshot.layout.state}/`))
    .map((write) => path.join(project.root, write.path));

/** The flag is written only when it changes. */
export const setSkipsPlan = ({ spec: typed, skipsPlan }: Input<'spec.no-plan'>, caller: Caller) =>
  changeSpec(caller, typed, (spec, now) => {
    const changed = spec.skipsPlan !== skipsPlan;
    return {
      writes: changed ? [writeSkipsPlan(spec, skipsPlan, now)] : [],
      result: {
        no_plan: skipsPlan,
        changed,
        message: `${spec.id} is ${skipsPlan ? 'built without a plan' : 'not set to skip its plan'}.`,
      },
    };
  });

export const setReviewStatus = (input: Input<'spec.review-status'>, caller: Caller) =>
  changeSpec(caller, input.spec, (spec, now) => {
    const { kind, status } = input;
    if (status === (kind === 'plan' ? 'not_required' : 'stale'))
      throw new UsageError(`A ${kind} review cannot be ${status}.`);
    if (status === 'ship' || status === 'not_required')
      requirePerson(caller, `Run "specrill review ${kind} ${spec.id}" to get a verdict.`);
    const { fields, writes, why } = planReviewStatus(spec, input, now);
    const outcome = why ? `stays as it is: ${why}` : `is ${status}`;
    return {
      writes,
      result: { ...fields, written: !why, message: `The ${kind} review of ${spec.id} ${outcome}.` },
    };
  });
