import path from 'node:path';
import * as z from 'zod';
import { Refusal, UsageError } from '../../base/errors';
import { parseJsonRecord } from '../../formats/json';
import { isFolder, readNamedFile } from '../../host/files';
import { ifGitFails } from '../../host/git';
import { readProjectForWork } from '../../session/readiness';
import { findActor, openSession, type Caller } from '../../session/session';
import { requireSpec } from '../../specs/lookup';
import type { Spec } from '../../specs/project';
import { holdsIn } from '../../specs/readiness';
import { loadStep } from '../../steps/load-step';
import { candidatesOf, findNextStep, type NextOptions } from '../../steps/next';
import { loadPosition } from '../../steps/position';
import { INIT } from '../../steps/spec-steps';
import { findAnyRoot } from '../../workspace/layout';
import type { Input } from '../contracts';
import { waitingKey } from './queries';

export async function next(input: Input<'next'>, caller: Caller) {
  if (input.spec !== undefined && input.specsFile !== undefined)
    throw new UsageError('Name a spec or pass --specs-file, not both.');
  const cwd = path.resolve(caller.cwd);
  if (input.spec === undefined && isFolder(cwd) && !findAnyRoot(cwd))
    return { ...nextTask([], { actor: undefined }), step: INIT };
  const session = openSession(caller);
  // Git works while the files are read.
  const asked = Promise.all([
    findActor(session),
    loadPosition(session.layout, session.git).catch(ifGitFails(undefined)),
  ]);
  const [[actor, position], project] = await Promise.all([asked, readProjectForWork(session)]);
  const named = input.spec === undefined ? undefined : requireSpec(project, input.spec);
  const file = input.specsFile ?? caller.env.SPECS_FILE;
  const chosen = named
    ? [named]
    : file
      ? readSpecList(path.resolve(cwd, file)).map((id) => requireSpec(project, id))
      : project.specs;
  // A driver that reads flowctl's answer would try to claim the task.
  const driven = isFolder(path.join(project.root, '.flow'))
    ? chosen.filter((spec) => spec.supports('records'))
    : candidatesOf(chosen);
  return {
    ...nextTask(named ? chosen : driven, { ...input, actor }),
    step: await loadStep(session, project, { actor, position, from: named ?? chosen }),
  };
}

/** flowctl's answer, which knows only tasks and recorded statuses. */
function nextTask(chosen: readonly Spec[], options: NextOptions) {
  const step = findNextStep(chosen, options);
  if (step)
    return {
      status: step.status,
      spec: step.spec.id,
      task: step.task?.id ?? null,
      reason: step.reason,
      ...waitingKey(holdsIn(chosen.slice(0, chosen.indexOf(step.spec)))),
    };
  const waiting = holdsIn(chosen);
  const blocked = waiting.filter(({ kind }) => kind === 'dependency');
  return {
    status: 'none',
    spec: null,
    task: null,
    ...(blocked.length > 0
      ? {
          reason: 'blocked_by_spec_deps',
          blocked_specs: Object.fromEntries(blocked.map(({ spec, ids }) => [spec, ids])),
        }
      : { reason: waiting.some(({ kind }) => kind === 'question') ? 'open_question' : 'none' }),
    ...waitingKey(waiting),
  };
}

function readSpecList(file: string): string[] {
  const { text, problem } = readNamedFile(file);
  const { value } = parseJsonRecord(text, z.object({ specs: z.array(z.string()) }));
  if (!value)
    throw new Refusal(
      'specs-file-invalid',
      `${file} ${problem?.reason ?? 'has no list of specs'}.`,
      'It must hold JSON such as {"specs": ["fn-1"]}.',
    );
  return value.specs;
}
