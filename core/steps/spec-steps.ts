import { counted, listed } from '../base/prose';
import { uncoveredGaps } from '../evidence/established/criteria-gaps';
import { awaitsApproval, isAfterWithdrawal } from '../specs/approval';
import { unnumberedOf } from '../specs/criteria/unnumbered';
import { lineOf } from '../specs/listed-tasks';
import { waitingIn } from '../specs/questions/waiting';
import type { Spec } from '../specs/project';
import { holdsOf } from '../specs/readiness';
import { CHECK, git, makeStep, show, specrill } from './calls';
import { commitStep } from './git-steps';
import { awaitsReady, isBegun } from './pick';
import { isBlank, liveCriteria } from './progress';
import type { Standing } from './standing';
import type { Step } from './step';

// The steps up to the start of work.

export const GIT_INIT = makeStep('init', 'person', 'This is not a git repository.', git(['init']));

export const INIT = makeStep(
  'init',
  'person',
  'This project has no .flow folder.',
  specrill(['init'], 'init'),
);

export const CREATE_SPEC = makeStep(
  'create-spec',
  'person',
  'No spec is left to work on.',
  specrill(['spec', 'create'], 'spec.create', {}, [
    { key: 'title', prompt: 'What is to be built?' },
  ]),
);

/** An error in its files, or a hold other than the approval, which lets planning go on. */
export function holdStep({ spec, errors }: Standing): Step | undefined {
  const { id } = spec;
  const fix = errorStep(spec, errors);
  if (fix) return fix;
  const holds = holdsOf(spec).filter(({ kind }) => kind !== 'approval');
  const hold = holds.find(({ kind }) => kind === 'question') ?? holds[0];
  const [question] = waitingIn(spec);
  if (hold && question)
    return makeStep(
      'answer',
      'person',
      hold.text,
      specrill(
        ['question', 'answer', id, question.id],
        'question.answer',
        { spec: id, id: question.id },
        [{ key: 'answer', prompt: question.question.text || 'Your answer', isArgument: true }],
      ),
    );
  if (hold?.kind === 'goal' && hold.ids.length > 0)
    return makeStep('close', 'person', `${id} is a goal, and its children are closed.`, close(id));
  return (
    hold && makeStep('decide', 'person', hold.text, hold.kind === 'unreadable' ? CHECK : show(id))
  );
}

export function errorStep({ id }: Spec, errors: Standing['errors']): Step | undefined {
  const [error] = errors;
  if (!error) return undefined;
  const edit = lineOf(error);
  const more = errors.length > 1 ? ` ${id} has ${counted(errors.length - 1, 'more error')}.` : '';
  const reason = `${edit.file}:${edit.line} has an error (${error.rule}): ${error.message}${more}`;
  return makeStep('fix-spec', 'agent', reason, CHECK, { edit });
}

export const close = (spec: string) => specrill(['spec', 'close', spec], 'spec.close', { spec });

/** Before any work: what the spec lacks, and then the criteria that its plan leaves out. */
export function writingStep(standing: Standing): Step | undefined {
  const { spec } = standing;
  if (isBegun(spec)) return undefined;
  if (spec.tasks.length > 0) return uncoveredGaps(spec).length > 0 ? planStep(standing) : undefined;
  const hasCriteria = liveCriteria(spec).length + unnumberedOf(spec.body).length > 0;
  // A person who has released a spec is content with its goal.
  if (hasCriteria || (!isBlank(spec) && (spec.ready || spec.skipsPlan))) return undefined;
  return isBlank(spec)
    ? writeStep(
        spec,
        'goal',
        'a goal, and criteria such as "- **R1:** The cart survives a reload."',
      )
    : writeStep(spec, 'acceptance', 'criteria such as "- **R1:** The cart survives a reload."');
}

export function writeStep({ id, body }: Spec, section: string, lacking: string): Step {
  const heading = body?.sections.find(({ name }) => name.startsWith(section))?.heading;
  const line = body && heading ? body.lines.positionAt(heading.start).line + 1 : 1;
  const file = body?.path ?? `.flow/specs/${id}.md`;
  return makeStep('write-spec', 'agent', `${id} needs ${lacking} Write that in ${file}.`, CHECK, {
    edit: { file, line },
  });
}

const LIST_PATHS = 'In the description, list the paths that it may change after "**Touches:**".';
const DESCRIPTION = {
  key: 'description',
  prompt: 'What to do, and the paths to change after **Touches:**',
};

export function planStep({ spec }: Standing): Step {
  const { id, tasks, skipsPlan } = spec;
  const create = ['task', 'create', '--spec', id];
  if (skipsPlan && tasks.length === 0) {
    const input = { spec: id, title: `Implement ${id}`, requireEmptySpec: true };
    return makeStep(
      'plan',
      'agent',
      `${id} skips its plan, so one task stands for all of it. ${LIST_PATHS}`,
      specrill([...create, '--title', input.title, '--require-empty-spec'], 'task.create', input, [
        DESCRIPTION,
      ]),
    );
  }
  const uncovered = uncoveredGaps(spec).flatMap(({ criterion }) => criterion ?? []);
  const satisfies = uncovered.length > 0 ? uncovered : liveCriteria(spec);
  const lack =
    uncovered.length > 0 ? `No task satisfies ${listed(uncovered)}.` : `${id} has no tasks.`;
  const split =
    satisfies.length > 1 ? ' To split the work, give each task only its own criteria.' : '';
  return makeStep(
    'plan',
    'agent',
    `${lack} ${LIST_PATHS}${split}`,
    specrill(
      [...create, ...(satisfies.length > 0 ? ['--satisfies', satisfies.join()] : [])],
      'task.create',
      { spec: id, satisfies },
      [
        { key: 'title', prompt: 'The title of the task' },
        DESCRIPTION,
        { key: 'acceptance', prompt: 'How to tell that it is done' },
      ],
    ),
  );
}

/** A person's release of the spec, where the project asks for one. */
export function releaseStep(standing: Standing): Step | undefined {
  const { spec, origin } = standing;
  const { id } = spec;
  if (!awaitsApproval(spec))
    return awaitsReady(spec) ? readyStep(id, `${id} is not marked ready.`) : undefined;
  const first = standing.position?.head ? undefined : commitStep(standing);
  if (first) return first;
  const open = origin?.prs.find(({ state }) => state === 'OPEN');
  const merged = origin?.prs.find(({ mergedAt }) => mergedAt && isAfterWithdrawal(spec, mergedAt));
  if (merged) return readyStep(id, `${merged.url} is merged, and the approval is not on record.`);
  if (origin && !open && origin.failure === undefined)
    return makeStep(
      'open-pr',
      'agent',
      `${id} needs an approval, by a pull request of the spec alone.`,
      specrill(['pr', 'create', id, '--spec-only'], 'pr.create', { spec: id, specOnly: true }),
    );
  const why = open
    ? `Have ${open.url} approved and merged.`
    : (origin?.failure ?? 'That takes an origin on GitHub.');
  return makeStep('decide', 'person', `${id} needs an approval. ${why}`, show(id));
}

export const readyStep = (spec: string, reason: string): Step =>
  makeStep(
    'ready',
    'person',
    reason,
    specrill(['spec', 'ready', spec], 'spec.ready', { spec, ready: true }),
  );
