import { excerpt } from '../base/prose';
import { spanAt } from '../base/text';
import { shownState, type Coverage } from '../specs/coverage';
import type { Unnumbered } from '../specs/criteria/unnumbered';
import type { Spec } from '../specs/project';
import { PROOF_LOOKS } from '../trace/proof/looks';
import type { Proof, ProofState } from '../trace/proof/proof';
import { facts, type Node } from './node';

const LOOKS = {
  unplanned: { icon: 'circle-large-outline', tone: 'warning' },
  planned: { icon: 'circle-large-outline' },
  'in-progress': { icon: 'play-circle', tone: 'active' },
  done: PROOF_LOOKS.claimed,
  retired: { icon: 'circle-slash', tone: 'muted' },
  changed: { icon: 'warning', tone: 'bad' },
} satisfies Record<string, Pick<Node, 'icon' | 'tone'>>;

export function criterionNode(spec: Spec, coverage: Coverage, { proof, reason }: Proof): Node {
  const { id, text } = coverage.criterion;
  const { tasks } = coverage;
  const state = shownState(coverage);
  const isTested = proof !== 'none' && proof !== 'claimed';
  // Where tasks need not cite a criterion, one without a task lacks nothing.
  const isSilent = state === 'unplanned' && !spec.supports('coverage');
  const { icon, tone }: Pick<Node, 'icon' | 'tone'> =
    isTested && state !== 'changed' ? PROOF_LOOKS[proof] : LOOKS[isSilent ? 'planned' : state];
  const description = facts(
    !isSilent && (state === 'changed' ? 'criterion changed' : state),
    proof !== 'none' && proof,
    tasks.map(({ entry, key }) => (entry ? key : `.${key}`)).join(' '),
  );
  return {
    icon,
    tone,
    key: id,
    label: `${id} ${excerpt(text, 70)}`,
    description,
    tooltip: `${id}: ${excerpt(text, 1000)}\n${description}${proof === 'none' ? '' : `\n${reason}`}`,
    context:
      spec.done || state === 'retired' || !spec.supports('records') ? undefined : 'criterion',
    subject: { root: spec.project.root, spec: spec.id, criterion: id },
    place: spec.placeOf(coverage.criterion),
  };
}

/** What the tests say of these criteria, such as "2 passing · 1 stale". */
export const tallyOf = (
  proofs: readonly Proof[],
  states: readonly ProofState[] = ['failing', 'stale', 'passing'],
): string =>
  facts(
    ...states.map((state) => {
      const count = proofs.filter(({ proof }) => proof === state).length;
      return count > 0 && `${count} ${state === 'none' ? 'with no proof' : state}`;
    }),
  );

export function unnumberedNode(spec: Spec, { span, text }: Unnumbered, index: number): Node {
  return {
    key: `unnumbered ${index}`,
    label: excerpt(text, 70),
    description: 'unnumbered',
    tooltip: `${excerpt(text, 1000)}\nIt has no R-ID, so no task can satisfy it.`,
    icon: 'circle-small',
    tone: 'muted',
    context: spec.done ? undefined : 'unnumbered',
    subject: { root: spec.project.root, spec: spec.id },
    place: spec.body && { file: spec.body, span: spanAt(span.start, 0) },
  };
}
