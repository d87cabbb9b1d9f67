import { slice } from '../../base/text';
import {
  newSpecRecord,
  newTaskRecord,
  renderSpecBody,
  renderTaskBody,
  specSidecarPath,
} from '../../dialects/flow/templates';
import { renderFlowJson, renderTimestamp } from '../../formats/flow-json';
import type { Spec, Task } from '../../specs/project';
import { SPECS, TASKS } from '../../workspace/layout';
import type { SourceFile } from '../../workspace/source-file';
import { headOf } from '../engine/files';
import type { Report, Rule } from '../engine/rule';

export const sidecarMissing: Rule = {
  id: 'sidecar-missing',
  severity: 'warning',
  summary: 'A body, a sidecar or the spec of a task is absent.',
  *check({ spec }) {
    const { id, body, sidecar } = spec;
    const now = () => renderTimestamp(spec.project.snapshot.takenAt);
    const newSidecar = () => ({
      path: specSidecarPath(spec.project, id),
      create: renderFlowJson(newSpecRecord(id, titleOf(spec), now())),
    });
    const newBody = () => ({
      path: `${SPECS}/${id}.md`,
      create: renderSpecBody(id, titleOf(spec)),
    });
    // Only a person knows whether a lone file is a spec, a draft or what a rename left behind.
    if (spec.exists && body && !sidecar) yield absent(body, 'sidecar', newSidecar, { safe: false });
    if (spec.exists && sidecar && !body) yield absent(sidecar, 'body', newBody, { safe: false });

    for (const task of spec.tasks) {
      const file = task.body ?? task.sidecar;
      if (!file) continue;
      if (!task.sidecar)
        yield absent(file, 'sidecar', () => ({
          path: `${TASKS}/${task.id}.json`,
          create: renderFlowJson(newTaskRecord(task.id, id, titleOf(task), now())),
        }));
      if (!task.body)
        yield absent(file, 'body', () => ({
          path: `${TASKS}/${task.id}.md`,
          create: renderTaskBody(task.id, task.title),
        }));
      if (spec.exists) continue;
      yield {
        file,
        span: headOf(file),
        message: `This task's spec, ${id}, does not exist. Restore or create the spec, or delete the task.`,
        fixes: () => [
          { title: `Create the spec ${id}`, safe: false, changes: [newSidecar(), newBody()] },
        ],
      };
    }
  },
};

function absent(
  file: SourceFile,
  kind: 'body' | 'sidecar',
  plan: () => { path: string; create: string },
  { safe } = { safe: true },
): Report {
  const consequence =
    kind === 'sidecar'
      ? 'This file has no .json sidecar, so flowctl does not see it.'
      : 'This sidecar has no .md body.';
  return {
    file,
    span: headOf(file),
    message: `${consequence} Create the ${kind}, or delete this file.`,
    fixes: () => [{ title: `Create the ${kind}`, safe, changes: [plan()] }],
  };
}

function titleOf({ id, body, title }: Spec | Task): string {
  const heading = body?.outline.headings.find(({ level }) => level === 1);
  const written =
    body && heading
      ? slice(body.text, heading.title)
          .replace(id, '')
          .replace(/^[\s:–—-]+/, '')
      : '';
  return title === id ? written || id : title;
}
