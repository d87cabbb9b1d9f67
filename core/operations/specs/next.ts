import path from 'node:path';
import * as z from 'zod';
import { Refusal } from '../../base/errors';
import { parseJsonRecord } from '../../formats/json';
import { readNamedFile } from '../../host/files';
import { readProjectForWork } from '../../session/readiness';
import { findActor, openSession, type Caller } from '../../session/session';
import { requireSpec } from '../../specs/lookup';
import { holdsIn } from '../../specs/readiness';
import { findNextStep } from '../../steps/next';
import type { Step } from '../../steps/step';
import type { Input } from '../contracts';
import { waitingKey } from './queries';

export async function next(input: Input<'next'>, caller: Caller) {
  const released = await nextTask(input, caller);
  const { spec, task } = released;
  const step: Step = task
    ? {
        name: 'work',
        who: 'agent',
        command: `specrill run open ${task}`,
        reason: `${task} can start.`,
        spec,
        task,
        call: { kind: 'operation', operation: 'run.open', input: { task }, asks: [] },
      }
    : spec
      ? {
          name: 'plan',
          who: 'agent',
          command: `specrill task create --spec ${spec} --title "<title>"`,
          reason: `${spec} has no tasks.`,
          spec,
          task,
          call: {
            kind: 'operation',
            operation: 'task.create',
            input: { spec },
            asks: [{ key: 'title', prompt: 'The title of the task' }],
          },
        }
      : {
          name: 'create-spec',
          who: 'person',
          command: 'specrill spec create --title "<title>"',
          reason: 'No spec has work that can start.',
          spec,
          task,
          call: {
            kind: 'operation',
            operation: 'spec.create',
            input: {},
            asks: [{ key: 'title', prompt: 'The title of the spec' }],
          },
        };
  return { ...released, step };
}

async function nextTask(input: Input<'next'>, caller: Caller) {
  const session = openSession(caller);
  const project = await readProjectForWork(session);
  const file = input.specsFile ?? caller.env.SPECS_FILE;
  const chosen = file
    ? readSpecList(path.resolve(caller.cwd, file)).map((id) => requireSpec(project, id))
    : input.spec
      ? [requireSpec(project, input.spec)]
      : project.specs;
  const step = findNextStep(chosen, { ...input, actor: await findActor(session) });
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
