import { editBetween, type FileEdit } from '../../base/edits';
import { Refusal } from '../../base/errors';
import { listed } from '../../base/prose';
import { planAccept, planReopenCriterion } from '../../dialects/flow/changed/decision-plans';
import { renderTimestamp } from '../../formats/flow-json';
import { changesById, type Change } from '../../specs/changed/changed';
import { aroundDifference } from '../../specs/changed/words';
import type { Criterion } from '../../specs/criteria/criterion';
import type { Spec } from '../../specs/project';
import { isDone } from '../../specs/status';
import type { Write } from '../../store/write';
import type { Fix, Rule } from '../engine/rule';
import { linksTo, relatedLink } from '../tasks/satisfies-links';

export const criterionChanged: Rule = {
  id: 'criterion-changed',
  severity: 'warning',
  summary: "A criterion's words differ from those that a finished task was done against.",
  needsHistory: ({ specs }) =>
    specs.some(({ tasks }) =>
      tasks.some((task) => isDone(task) && !task.doneRecord && task.satisfies.length > 0),
    ),
  inClosedSpecs: true,
  *check({ spec, body, history }) {
    if (!body) return;
    for (const [id, changes] of changesById(spec, history.baselines)) {
      const criterion = spec.criteria.byId.get(id);
      const last = changes.at(-1);
      // That it is gone is for `satisfies-unknown` to say.
      if (!criterion || !last) continue;
      const tasks = changes.map(({ task }) => task);
      const [before, after] = aroundDifference(last.before, criterion.text);
      yield {
        file: body,
        span: criterion.idSpan,
        message: `${id} changed after ${listed(tasks.map((task) => task.id))} ${tasks.length > 1 ? 'were' : 'was'} done. It said "${before}" and now says "${after}". Accept the new wording, or reopen the criterion.`,
        related: linksTo(spec, [id])
          .filter(({ task }) => tasks.includes(task))
          .map(relatedLink),
        fixes: () => fixesFor(spec, criterion, changes),
      };
    }
  },
};

/** Either is a person's decision, so neither is safe. */
function fixesFor(spec: Spec, criterion: Criterion, changes: readonly Change[]): Fix[] {
  const { snapshot } = spec.project;
  const by = { now: renderTimestamp(snapshot.takenAt) };
  const number = (spec.tasks.at(-1)?.number ?? 0) + 1;
  const asEdit = ({ path, after }: Write): FileEdit => {
    const file = snapshot.file(path);
    const text = after?.replace(/^\uFEFF/, '') ?? '';
    return file ? file.edit([editBetween(file.text, text)]) : { path, create: text };
  };
  const plans = {
    [`Accept the new wording of ${criterion.id}: only the wording changed`]: () =>
      planAccept(spec, criterion, by),
    [`Reopen ${criterion.id}: add a task for the new words`]: () =>
      planReopenCriterion(spec, criterion, changes, number, by).writes,
  };
  return Object.entries(plans).flatMap(([title, plan]) => {
    try {
      return [{ title, safe: false, changes: plan().map(asEdit) }];
    } catch (error) {
      // A sidecar that cannot be rewritten has a finding of its own.
      if (error instanceof Refusal) return [];
      throw error;
    }
  });
}
