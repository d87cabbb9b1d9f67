import type { Git } from '../host/git';
import type { Task } from '../specs/project';
import { isDone } from '../specs/status';
import { RECEIPTS } from '../workspace/layout';

/** What stands against a task, those that it builds on, or its spec. Empty in the usual case. */
export async function renderGaps(task: Task, git: Git | undefined): Promise<string> {
  const related = [task, ...task.edges.flatMap(({ target }) => target ?? [])];
  if (!mayHaveGaps(task, related)) return '';
  const [{ loadFacts }, { gapsToShow }] = await Promise.all([
    import('../evidence/established/facts'),
    import('../evidence/established/established'),
  ]);
  const { spec } = task;
  return gapsToShow(spec, await loadFacts(spec.project, git, [spec], { gapsOnly: true }))
    .filter((gap) =>
      gap.task ? related.some(({ id }) => id === gap.task) : gap.evidence === 'contrary',
    )
    .map(({ text, detail }) => `- ${text}${detail ? `\n${detail.replace(/^(?=.)/gm, '  ')}` : ''}`)
    .join('\n');
}

/** From the files alone, so that the usual anchor asks git nothing more. */
function mayHaveGaps({ spec }: Task, related: readonly Task[]): boolean {
  const { snapshot } = spec.project;
  const hasFailedReview = snapshot.listing.paths.some(
    (path) =>
      path.startsWith(`${RECEIPTS}/`) &&
      path.includes(spec.id) &&
      !/"verdict":\s*"SHIP"/.test(snapshot.file(path)?.text ?? ''),
  );
  return (
    hasFailedReview ||
    [spec.planReview, spec.completionReview].some((review) => review?.status.startsWith('needs')) ||
    related.filter(isDone).some((task) => task.isSummaryElsewhere || hasOtherText(task))
  );
}

const hasOtherText = ({ doneRecord, spec }: Task) =>
  typeof doneRecord === 'object' &&
  Object.entries(doneRecord.criteria).some(
    ([id, text]) => spec.criteria.byId.get(id)?.text !== text,
  );
