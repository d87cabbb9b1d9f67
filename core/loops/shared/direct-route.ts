import { nextTaskNumber } from '../../dialects/flow/allocation';
import { writeSkipsPlan } from '../../dialects/flow/spec-fields';
import { planNewTask } from '../../dialects/flow/task-plans';
import { openProject } from '../../dialects/open';
import { change } from '../../session/change';
import { requireSpec } from '../../specs/lookup';
import { reviewLock, taskNumberLock } from '../../store/flowctl-locks';
import { writesBetween } from '../../store/write';
import { SourceFile } from '../../workspace/source-file';
import { requireValidSpec } from './plan-steps';
import type { Tick } from './runner';

/** The flag and the task are one change, so that a killed tick leaves both or neither. */
export const addImplicitTask = ({ session }: Tick, id: string) =>
  change(session, async (project, now) => {
    const spec = requireSpec(project, id);
    requireValidSpec(spec);
    const flag = spec.skipsPlan ? [] : [writeSkipsPlan(spec, true, now)];
    const saved = new Map(project.snapshot.saved);
    for (const { path, after } of flag) saved.set(path, SourceFile.of(path, after ?? ''));
    const { writes } = planNewTask(
      requireSpec(openProject(project.snapshot.withSaved(new Map(saved))), id),
      await nextTaskNumber(session.layout, session.git, id),
      { title: `Implement ${spec.title}`, requireEmptySpec: true },
      now,
    );
    for (const { path, after } of writes) saved.set(path, SourceFile.of(path, after ?? ''));
    return {
      writes: writesBetween(project.snapshot, project.snapshot.withSaved(new Map(saved))),
      locks: [taskNumberLock(id), reviewLock(id)],
      result: {},
    };
  });
