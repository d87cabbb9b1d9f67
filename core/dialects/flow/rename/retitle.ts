import { Refusal } from '../../../base/errors';
import { requireLine } from '../../../base/prose';
import { findFreeze } from '../../../specs/freeze/freeze';
import type { History } from '../../../specs/freeze/history';
import { handleOf, isNativeId } from '../../../specs/ids';
import type { Spec } from '../../../specs/project';
import { slugOf } from '../../../specs/slug';
import { formerIdsOf, specRecordOf } from '../sidecars';
import { historyField, planNewId, writesOf } from './new-id';
import { SPEC_DEFAULTS, updateSpec } from '../record-plans';

/** A native spec's id follows its title, so its files move and whatever depends on it is rewritten. */
export async function planRetitle(spec: Spec, typed: string, history: History, now: string) {
  const title = requireLine('title', typed);
  const id =
    isNativeId(spec.id) && !spec.issue?.identifier
      ? `${handleOf(spec.id)}-${await slugOf(title)}`
      : spec.id;
  if (id === spec.id)
    return { id, title, moved: 0, writes: [updateSpec(spec, now, { title }, SPEC_DEFAULTS)] };
  if (spec.project.entry(id))
    throw new Refusal('spec-exists', `${id} exists already.`, 'Choose another title.');
  // A draft leaves no trace of its old id, as with flowctl.
  const keepsHistory = findFreeze(spec, history) ?? formerIdsOf(spec)[0];
  const fields = {
    title,
    ...(specRecordOf(spec)?.branch_name === spec.id && { branch_name: id }),
    ...(keepsHistory && historyField(spec, id)),
  };
  return { id, title, ...writesOf(planNewId(spec, id, fields, now)) };
}
