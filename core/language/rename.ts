import { insert, replace, type FileEdit } from '../base/edits';
import { Refusal } from '../base/errors';
import { quote } from '../base/prose';
import { lineAround, type Span } from '../base/text';
import { linksTo } from '../rules/tasks/satisfies-links';
import { editsByFile, planRenumbering } from '../specs/citations/citations';
import type { Criterion } from '../specs/criteria/criterion';
import { describeFreeze, findFreeze, nextUnusedNumber } from '../specs/freeze/freeze';
import type { History } from '../specs/freeze/history';
import type { Spec } from '../specs/project';
import type { Action } from './actions';
import type { Document } from './cursor';
import { homeOf } from './targets';

/** Refuses unless the criterion's number may still change. */
export function requireRenamable(spec: Spec, { id }: Criterion, history: History): void {
  const freeze = findFreeze(spec, history);
  if (freeze?.baseline.some((frozen) => frozen.id === id))
    throw new Refusal(
      'rid-frozen',
      `${id} cannot be renamed: ${spec.id} is frozen, since ${describeFreeze(freeze)}.`,
      `Use the action "Retire ${id}" on its line to replace it with a new criterion.`,
    );
  const unreadable = [spec, ...spec.tasks].find(({ body }) => body && !body.isReadable);
  if (unreadable)
    throw new Refusal(
      'file-unreadable',
      `${unreadable.id} cannot be read, so its citations would be missed.`,
      'Fix that file first.',
    );
  if (spec.criteria.all.filter((other) => other.id === id).length > 1)
    throw new Refusal(
      'rid-duplicate',
      `${id} is defined twice, so a citation could mean either.`,
      'Use the quick fix on the duplicate first.',
    );
}

/** Renames an R-ID in its spec, its tasks, and wherever another spec cites it. */
export function planRename(
  spec: Spec,
  criterion: Criterion,
  history: History,
  typed: string,
): FileEdit[] {
  requireRenamable(spec, criterion, history);
  const id = typed.trim().toLowerCase().replace(/^r?/, 'R');
  if (id === criterion.id) return [];
  const next = `R${nextUnusedNumber(spec, history)} is free.`;
  if (!/^R[1-9]\d{0,5}[a-z]?$/.test(id))
    throw new Refusal('rid-malformed', `${quote(typed)} is not an R-ID such as R7 or R7a.`, next);
  const taken =
    spec.criteria.byId.has(id) ||
    linksTo(spec, [id]).length > 0 ||
    findFreeze(spec, history)?.baseline.some((frozen) => frozen.id === id);
  if (taken) throw new Refusal('rid-taken', `${id} is in use in ${spec.id}.`, next);
  return planRenumbering(spec, new Map([[criterion.id, id]]));
}

/**
 * What a frozen spec offers in place of a rename: the old number becomes a tombstone, and the text
 * goes on under a new one. Tasks that have not started follow it; the others were done for the old one.
 */
export function retirements({ project, history, file }: Document, { start }: Span): Action[] {
  const spec = homeOf(project, file);
  const criterion =
    spec?.body === file
      ? spec.criteria.all.findLast(({ span }) => span.start <= start && start <= span.end)
      : undefined;
  if (!spec || !criterion?.label || criterion.retired) return [];
  if (!findFreeze(spec, history)?.baseline.some(({ id }) => id === criterion.id)) return [];
  const id = `R${nextUnusedNumber(spec, history)}`;
  const line = lineAround(file.text, criterion.span.start);
  const indent = /^[ \t]*/.exec(file.text.slice(line.start, line.end))?.[0] ?? '';
  const following = linksTo(spec, [criterion.id]).filter(
    ({ task }) => task.progress.status === 'todo',
  );
  const changes = editsByFile([
    { file, edit: insert(line.start, `${indent}- **${criterion.id}:** SUPERSEDED by ${id}\n`) },
    { file, edit: replace(criterion.idSpan, id) },
    ...following.map((link) => ({ file: link.file, edit: replace(link.entry, id) })),
  ]);
  return [{ title: `Retire ${criterion.id} and add ${id} in its place`, changes }];
}
