import { withoutClosing } from '../base/closing-words';
import { Refusal } from '../base/errors';
import { counted, listed } from '../base/prose';
import { readProjectWithBaselines } from '../session/baselines';
import { isAutonomous, requireTrust } from '../session/guards';
import type { Session } from '../session/session';
import { requireSpec } from '../specs/lookup';
import type { Spec } from '../specs/project';
import { isSettled } from '../specs/status';
import { doneSummary } from '../specs/task-body';
import { wholeText } from '../store/write';
import { referenceTo } from '../trackers/link-status';
import { renderBody, renderSpecOnlyBody, titleOf } from './body';
import { loadPrContext } from './context';
import { loadPrFacts, type PrFacts } from './facts';
import { goalOf } from './spec-text';

export interface PrRequest {
  readonly spec: string;
  readonly base?: string;
  readonly specOnly?: boolean;
  readonly draft?: boolean;
  readonly walkthrough?: string;
  /** Close the spec on its branch before the push. */
  readonly close?: boolean;
  /** The digest of a preview. Anything else is not sent. */
  readonly expect?: string;
  /** The reviewer that a loop was given. */
  readonly review?: string;
}

export async function compose(session: Session, input: PrRequest, lens?: string) {
  requireTrust(session);
  const spec = requireSpec(await readProjectWithBaselines(session, input.spec), input.spec);
  if (spec.body) wholeText(spec.body);
  const facts = await loadPrFacts(spec, session.git, input.base);
  const title = withoutClosing(titleOf(spec));
  if (input.specOnly || !session.git)
    return {
      facts,
      title: `Spec: ${title}`,
      body: renderSpecOnlyBody(spec),
      draft: true,
      spill: undefined,
    };
  requireSomethingToSay(facts, isAutonomous(session));
  const options = {
    ...(await loadPrContext(facts, session.git)),
    date: new Date().toISOString().slice(0, 10),
    walkthrough: input.walkthrough,
    lens,
  };
  const draft =
    input.draft === true ||
    isAutonomous(session) ||
    facts.gaps.length > 0 ||
    facts.openItems.length > 0 ||
    unfinished(spec).length > 0;
  const { body: text, spill } = renderBody(facts, options);
  return { facts, title, body: text + referenceTo(spec), spill, draft };
}

const unfinished = ({ tasks }: Spec) => tasks.filter((task) => !isSettled(task));

function requireSomethingToSay(
  { spec, commitCount, base, rows }: PrFacts,
  autonomous: boolean,
): void {
  if (commitCount === 0)
    throw new Refusal(
      'pr-empty',
      `There are no commits between ${base} and HEAD.`,
      'Commit the work on a branch, or pass --spec-only.',
      { next: 'Commit the work on a branch.' },
    );
  const open = unfinished(spec);
  if (autonomous && open.length > 0)
    throw new Refusal(
      'tasks-open',
      `${counted(open.length, 'task')} of ${spec.id} are not done: ${listed(open.map(({ shortId }) => shortId))}.`,
      'Finish them first.',
    );
  if (goalOf(spec).length === 0 && spec.tasks.every((task) => doneSummary(task.body) === ''))
    throw new Refusal(
      'pr-unexplained',
      `${spec.id} has no goal and no Done summary.`,
      'Add a goal to the spec, so that reviewers know what the change is for.',
    );
  if (rows.length > 0 && rows.every(({ tasks }) => tasks.length === 0))
    throw new Refusal(
      'pr-uncovered',
      `No task of ${spec.id} satisfies any of its criteria.`,
      'Add "satisfies" to its tasks.',
    );
}

export type Composed = Awaited<ReturnType<typeof compose>>;
