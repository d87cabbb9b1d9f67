import type { Gap } from '../evidence/established/gap';
import { handoversOf } from '../specs/handovers';
import type { Spec } from '../specs/project';
import { facts, type Node } from './node';

export function handoverNode(spec: Spec, gaps: readonly Gap[]): Node {
  const handovers = handoversOf(spec, {
    work: gaps.some(({ task, kind }) => task !== undefined || kind === 'gates'),
    review: gaps.some(({ review }) => review === 'completion_review'),
  });
  const at = handovers.findLastIndex(({ reached }) => reached);
  const coming = handovers[at + 1];
  return {
    key: 'handovers',
    label: handovers[at]?.name ?? 'Idea',
    description: facts(
      `handover ${at + 1} of ${handovers.length}`,
      coming && `next: ${coming.name.toLowerCase()}`,
    ),
    icon: 'milestone',
    children: () =>
      handovers.map(({ name, reached, test }) => ({
        key: name,
        label: name,
        description: `when ${test}`,
        icon: reached ? 'check' : 'dash',
        tone: reached ? 'good' : 'muted',
      })),
  };
}
