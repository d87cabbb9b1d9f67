import { unique } from '../base/collections';
import { inEditorWords } from '../base/editor-words';
import { isChange, isContrary, isFailure, labelOf, type Gap } from '../evidence/established/gap';
import { facts, type Node } from './node';
import { PROOF_LOOKS } from '../trace/proof/looks';

/** A row with gaps never looks finished. */
export function withGaps(node: Node, gaps: readonly Gap[]): Node {
  if (gaps.length === 0) return node;
  const isShown = (gap: Gap) =>
    (isChange(gap) || isFailure(gap)) && node.subject?.criterion !== undefined;
  return {
    ...node,
    description: facts(
      node.description,
      ...unique(gaps.filter((gap) => !isShown(gap)).map(labelOf)),
    ),
    tooltip: [
      node.tooltip,
      ...gaps.slice(0, 5).map(({ text, next }) => `${text} ${inEditorWords(next)}`),
    ].join('\n'),
    ...((node.tone === 'good' || node.icon === PROOF_LOOKS.claimed.icon) && {
      icon: 'warning',
      tone: gaps.some(isContrary) ? 'bad' : 'warning',
    }),
  };
}
