import { goalOf } from '../specs/handovers';
import { describeSpecStatus, isFinished } from '../specs/status';
import { doneSummary } from '../specs/task-body';
import { CHECK, git, makeStep, show, specrill } from './calls';
import { commitStep, returnStep, uncommittedIn } from './git-steps';
import { liveCriteria } from './progress';
import { close, readyStep, writeStep } from './spec-steps';
import { afterProbe, type Decision } from './stage';
import type { Standing } from './standing';
import type { Step } from './step';

// From established work to a merged, closed spec.

/** The default branch has its work, by a merge of any kind, or because it was done there. */
export function isMerged(standing: Standing): boolean {
  const { spec, position, gaps, away } = standing;
  const uncommitted = uncommittedIn(standing);
  return (
    position?.branch === position?.base &&
    isFinished(spec) &&
    !gaps.some(({ kind }) => kind === 'work') &&
    // A squash brings the Done summaries along, and a mere switch does not commit them.
    (!away ||
      away.isContained ||
      spec.tasks.every(
        (task) => !task.isSummaryElsewhere && !uncommitted.includes(task.body?.path ?? ''),
      ))
  );
}

export function deliveryStep(standing: Standing, decision: Decision): Step {
  const { spec, position, origin } = standing;
  const { id } = spec;
  if (!position && spec.project.snapshot.layout.git) {
    const reason = `The tasks of ${id} are done, and git could not be asked whether they are merged.`;
    return makeStep('decide', 'person', reason, show(id));
  }
  const { branch, base } = position ?? {};
  if (base === undefined || branch === base)
    return makeStep(
      'close',
      'person',
      `The work on ${id} is established${base === undefined ? '' : `, and is in ${base}`}.`,
      close(id),
    );
  if (branch === undefined)
    return makeStep(
      'branch',
      'agent',
      'HEAD is detached.',
      git(['switch', '--force-create', spec.branch]),
    );
  if (branch !== spec.branch)
    return makeStep(
      'branch',
      'agent',
      `The work on ${id} is on ${branch}, which is not its branch.`,
      specrill(['spec', 'set-branch', id, `--branch=${branch}`], 'spec.set-branch', {
        spec: id,
        branch,
      }),
    );
  if (origin) return commitStep(standing) ?? pullRequestStep(standing, decision);
  if (spec.project.settings.closeOnBranch && !spec.done)
    return makeStep(
      'close',
      'person',
      `The work on ${id} is established, and it closes on its branch.`,
      close(id),
    );
  return commitStep(standing) ?? mergeStep(standing, base);
}

export function closedStep(standing: Standing): Step {
  const { spec, position, origin } = standing;
  const { id } = spec;
  const isHere =
    position?.branch === spec.branch &&
    position.base !== undefined &&
    spec.branch !== position.base;
  const isLanded = origin?.prs.some(({ state }) => state === 'MERGED') === true;
  const isRecorded = !uncommittedIn(standing).includes(spec.sidecar?.path ?? '');
  const step = !isRecorded
    ? commitStep(standing)
    : !spec.project.unlanded.has(id) || isLanded
      ? undefined
      : isHere
        ? deliveryStep(
            standing,
            afterProbe({ prs: origin?.prs ?? [], tip: position.head, needsQa: false }),
          )
        : returnStep(standing);
  const status = spec.retired ? describeSpecStatus(spec) : 'closed';
  return step ?? makeStep('done', 'person', `${id} is ${status}.`, specrill(['next'], 'next'));
}

function mergeStep({ spec, position }: Standing, base: string): Step {
  const workTree = position?.refs.get(base)?.workTree;
  const merge = ['merge', '--no-edit', spec.branch];
  return makeStep(
    'merge',
    'person',
    `The work on ${spec.id} is established, and there is no origin on GitHub to take a pull request.${workTree ? ` After the merge, go on in ${workTree}.` : ''}`,
    workTree ? git(['-C', workTree, ...merge]) : git(['switch', base], merge),
  );
}

function pullRequestStep(standing: Standing, { next, why }: Decision): Step {
  const { spec, origin, position } = standing;
  const { id } = spec;
  const land = specrill(['land', id, '--merge'], 'land', { pr: id, merge: true });
  if (origin?.failure !== undefined)
    return makeStep(
      'land',
      'person',
      `${spec.branch} was pushed, and GitHub could not be asked about it: ${origin.failure}`,
      land,
    );
  if (next === 'land' && origin?.isAhead)
    return makeStep(
      'open-pr',
      'agent',
      `${why}, and lacks the newest commits.`,
      specrill(['pr', 'update', id], 'pr.update', { spec: id }),
    );
  if (next === 'land') return makeStep('land', 'person', `${why}.`, land);
  const merged = origin?.prs.find(
    ({ state, headRefOid }) => state === 'MERGED' && headRefOid === position?.head,
  );
  if (merged)
    return makeStep('land', 'person', `${merged.url} is merged, and ${id} is still open.`, land);
  if (next === 'human')
    return makeStep('decide', 'person', `${id} cannot go on: ${why}.`, show(id));
  if (next === 'qa')
    return spec.ready
      ? makeStep(
          'qa',
          'agent',
          `${id} has no current QA receipt.`,
          specrill(['pilot', '--spec', id], 'pilot', { spec: id }),
        )
      : readyStep(id, `${id} needs QA, which the pilot runs on a spec that is ready.`);
  return findUnexplained(standing) ?? openStep(standing);
}

function openStep({ spec, gaps }: Standing): Step {
  const { id } = spec;
  const closes = spec.project.settings.closeOnBranch && !spec.done && gaps.length === 0;
  return makeStep(
    'open-pr',
    'agent',
    `The work on ${id} is established, and it has no pull request.`,
    specrill(['pr', 'create', id, ...(closes ? ['--close'] : [])], 'pr.create', {
      spec: id,
      ...(closes && { close: true }),
    }),
  );
}

/** What the body of a pull request cannot do without. */
function findUnexplained({ spec }: Standing): Step | undefined {
  const { id, tasks } = spec;
  if (goalOf(spec) === '' && tasks.every(({ body }) => doneSummary(body) === ''))
    return writeStep(spec, 'goal', 'a goal, so that reviewers know what the change is for.');
  const [task] = tasks;
  if (
    !task?.body ||
    liveCriteria(spec).length === 0 ||
    tasks.some(({ satisfies }) => satisfies.length > 0)
  )
    return undefined;
  const reason = `No task of ${id} satisfies any of its criteria. Add "satisfies" to the front matter of its tasks.`;
  return makeStep('fix-spec', 'agent', reason, CHECK, {
    task: task.id,
    edit: { file: task.body.path, line: 1 },
  });
}
