import { counted, excerpt, listed } from '../../core/base/prose';
import type { Output } from '../../core/dispatch';
import type { ProofState } from '../../core/trace/proof/proof';
import { colours } from './colours';

const TINTS = {
  none: colours.dim,
  claimed: colours.yellow,
  passing: colours.green,
  failing: colours.red,
  stale: colours.yellow,
};

export const renderProof = (proof: ProofState): string => TINTS[proof](proof.padEnd(7));

export function renderProve(result: Output<'prove'>): string {
  const { specs, notes, reports, imported, testCount, boundCount } = result;
  const read = `${imported ? 'Imported' : 'Read'} ${counted(testCount, 'test')} from ${listed(reports, 3)}, ${boundCount} of them bound.`;
  return [
    ...specs.filter(({ criteria }) => criteria.length > 0).map(renderSpec),
    ...(reports.length > 0 ? [read] : []),
    ...notes,
    renderTally(result),
  ].join('\n');
}

export function renderTally({ specs, counts, base }: Output<'prove'>): string {
  const tally = Object.entries(counts).flatMap(([proof, count]) =>
    count > 0 ? `${count} ${proof === 'none' ? 'with no proof' : proof}` : [],
  );
  const all = tally.length > 0 ? `Criteria: ${tally.join(', ')}.` : '';
  if (base === null) return all || 'No open or tested spec has a numbered criterion to prove.';
  const due = specs.flatMap(({ criteria }) => criteria.filter(({ required }) => required));
  const passing = due.filter(({ proof }) => proof === 'passing');
  const branch =
    due.length === 0
      ? 'This branch finishes no criterion.'
      : `This branch finishes ${due.length}, and proves ${passing.length} of them.`;
  return `${all} ${branch}`.trim();
}

function renderSpec({ id, title, criteria }: Output<'prove'>['specs'][number]): string {
  const width = Math.max(...criteria.map((criterion) => criterion.id.length));
  const rows = criteria.flatMap(({ id: rid, text, proof, reason, tests: [first] }) => {
    const place = proof === 'failing' && first?.file ? [first.file, first.line ?? []].flat() : [];
    const detail = [excerpt(place.join(':'), 200), reason].filter(Boolean).join(' ');
    return [
      `  ${rid.padEnd(width)}  ${renderProof(proof)}  ${excerpt(text, 70)}`,
      ...(proof === 'none' && !first ? [] : [colours.dim(`${' '.repeat(width + 13)}${detail}`)]),
    ];
  });
  return [`${colours.bold(id)}${title === id ? '' : ` ${excerpt(title)}`}`, ...rows, ''].join('\n');
}
