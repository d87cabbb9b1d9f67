import { insert, type FileEdit, type TextEdit } from '../base/edits';
import { lineAround, type Span } from '../base/text';
import type { Criterion } from '../specs/criteria/criterion';
import { findFreeze } from '../specs/freeze/freeze';
import type { History } from '../specs/freeze/history';
import type { Spec } from '../specs/project';
import { planRenumberingEverywhere } from '../trace/citations/source-citations';
import type { SourceFile } from '../workspace/source-file';
import type { Action } from './actions';
import type { Document } from './cursor';
import { findFreeId, findObstacle } from './rename';
import { homeOf } from './targets';

/**
 * What a frozen spec offers in place of a rename: the old number becomes a tombstone, and the text
 * goes on under a new one. Its `changes` search the project, so they are planned when they are read.
 */
export function retirements({ project, history, file }: Document, { start }: Span): Action[] {
  const spec = homeOf(project, file);
  const criterion =
    spec?.body === file
      ? spec.criteria.all.findLast(({ span }) => span.start <= start && start <= span.end)
      : undefined;
  if (!spec || !criterion?.label || criterion.retired) return [];
  if (!findFreeze(spec, history)?.baseline.some(({ id }) => id === criterion.id)) return [];
  if (findObstacle(spec, criterion)) return [];
  const id = findFreeId(spec, history);
  return [
    {
      title: `Retire ${criterion.id} and add ${id} in its place`,
      get changes() {
        return planRetirement(spec, history, file, criterion, id);
      },
    },
  ];
}

/** Citations follow the text. Work that has begun was for the old wording, so a person decides on it. */
function planRetirement(
  spec: Spec,
  history: History,
  body: SourceFile,
  old: Criterion,
  id: string,
): FileEdit[] {
  const line = lineAround(body.text, old.span.start);
  const indent = /^[ \t>]*/.exec(body.text.slice(line.start, line.end))?.[0] ?? '';
  const tombstone = body.edit([
    insert(line.start, `${indent}- **${old.id}:** SUPERSEDED by ${id}\n`),
  ]);
  const begun = new Map(
    spec.tasks
      .filter(({ progress }) => progress.status !== 'todo')
      .map((task) => [task.body?.path, task.shortId]),
  );
  return planRenumberingEverywhere(spec, history, new Map([[old.id, id]])).map((change) => {
    const { path } = change;
    if (path === body.path) return { path, edits: [...editsOf(tombstone), ...editsOf(change)] };
    const task = begun.get(path);
    if (!task) return change;
    const doubt = `Work on ${task} began under ${old.id}, and may not count for ${id}`;
    return { path, edits: editsOf(change).map((edit) => ({ doubt, ...edit })) };
  });
}

const editsOf = (change: FileEdit): readonly TextEdit[] => ('edits' in change ? change.edits : []);
