import { slice } from '../base/text';
import { withoutComments } from './criteria/criterion-label';
import { unnumberedOf } from './criteria/unnumbered';
import type { Spec } from './project';
import { passesCompletionReview } from './review-policy';
import { isFinished } from './status';

export interface Handover {
  readonly name: string;
  readonly reached: boolean;
  /** What shows that it is reached. */
  readonly test: string;
}

/** Where the evidence does not bear out the recorded status. */
interface Doubted {
  readonly work?: boolean;
  readonly review?: boolean;
}

/** flow-next's six handovers, each judged from the spec's own files. */
export function handoversOf(spec: Spec, doubted: Doubted = {}): Handover[] {
  const { tasks } = spec;
  const parked = spec.questions.some(({ status }) => status === 'open');
  return [
    { name: 'Business spec', reached: goalOf(spec) !== '', test: 'the goal is written' },
    {
      name: 'Full spec',
      reached: spec.criteria.all.length + unnumberedOf(spec.body).length > 0 && !parked,
      test: 'it has criteria and no open question',
    },
    { name: 'Plan', reached: tasks.length > 0 || spec.skipsPlan, test: 'it has tasks' },
    {
      name: 'Implementation',
      reached: isFinished(spec) && !doubted.work,
      test: 'every task is done',
    },
    {
      name: 'Review',
      reached: !spec.retired && passesCompletionReview(spec) && !doubted.work && !doubted.review,
      test: 'the completion review says ship, or is not required',
    },
    {
      name: 'Pull request',
      reached: spec.done && !spec.retired,
      test: 'the spec is closed, as it is when its pull request lands',
    },
  ];
}

/** The first line of prose under the goal, or under the title if no section is named so. */
export function goalOf({ body }: Spec): string {
  const named = body?.sections.find(
    ({ name, heading }) =>
      heading.level > 1 && /^(?:goal(?! log)|overview|problem|summary|why|context)/.test(name),
  );
  const section = named ?? body?.sections[0];
  const end = named ? named.end : (body?.sections[1]?.heading.start ?? Infinity);
  const block = body?.outline.blocks.find(
    ({ kind, start }) => kind === 'paragraph' && start >= (section?.start ?? 0) && start < end,
  );
  const text =
    body && block ? withoutComments(slice(body.text, block)).replace(/\s+/g, ' ').trim() : '';
  return text === 'TBD' ? '' : text;
}
