import { unique } from '../base/collections';
import { excerpt } from '../base/prose';
import { coverageOf } from '../specs/coverage';
import { unnumberedIn } from '../specs/criteria/unnumbered';
import { lineOf } from '../specs/listed-tasks';
import type { Spec, Task } from '../specs/project';
import { describeStatus } from '../specs/status';
import type { SpecGroup } from '../steps/group';
import type { Step } from '../steps/step';
import { proofOf } from '../trace/proof/proof';
import { stepRow } from '../views/step';
import type { Card, CardStep, SpecLink, Target } from './model';
import type { OverviewFacts } from './facts';

export function cardOf(spec: Spec, { state, reason }: SpecGroup, facts: OverviewFacts): Card {
  const proofs = { passing: 0, claimed: 0, stale: 0, failing: 0, none: 0 };
  for (const { criterion } of coverageOf(spec))
    if (!criterion.retired) proofs[proofOf(spec, criterion, facts.established?.proof).proof]++;
  const active = spec.tasks.filter(({ progress }) => progress.status === 'in_progress');
  return {
    ...linkTo(spec),
    state,
    reason,
    tasks: spec.tasks.map((task) => ({
      id: task.id,
      key: task.key,
      title: excerpt(task.title, 160),
      status: task.progress.status,
      state: describeStatus(task),
      target: targetOf(task),
    })),
    proofs,
    unnumbered: unnumberedIn(spec).length,
    holders: unique(active.flatMap(({ assignee }) => (assignee ? [excerpt(assignee)] : []))),
    step: stepOf(spec, facts.steps.get(spec.id)),
  };
}

export function stepOf(owner: Spec, step: Step | undefined): CardStep | undefined {
  if (!step || step.name === 'done') return undefined;
  const { name, who, reason, command, spec, task } = step;
  return {
    label: labelOf(owner, step),
    command: 'doNextStep',
    subject: { step: name, ...(spec && { spec }), ...(task && { task }) },
    who,
    reason,
    line: command,
  };
}

/** A card need not repeat a long name. It says so when the step is that of a spec which it waits for. */
function labelOf(spec: Spec, step: Step): string {
  const { id, project } = spec;
  const { label } = stepRow(project.root, step, project);
  if (step.spec !== id) return label.replace(/^Next/, 'First');
  const name = step.task ?? id;
  if (spec.supports('records') || !label.endsWith(name)) return label;
  const short = step.task ? `task ${name.slice(id.length + 1)}` : 'this spec';
  return label.slice(0, -name.length) + short;
}

export function linkTo(spec: Spec): SpecLink {
  const { id, shortId, title } = spec;
  const file = spec.body ?? spec.files[0];
  return {
    id,
    shortId,
    title: title === shortId ? undefined : excerpt(title, 200),
    target: file && { file: file.path, line: 1 },
  };
}

export function targetOf({ entry, body, sidecar }: Task): Target | undefined {
  const file = body ?? sidecar;
  return entry ? lineOf(entry) : file && { file: file.path, line: 1 };
}
