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
  const { specs, counts, notes, reports, imported, testCount, boundCount } = result;
  const tally = Object.entries(counts).flatMap(([proof, count]) =>
    count > 0 ? `${count} ${proof === 'none' ? 'with no proof' : proof}` : [],
  );
  const read = `${imported ? 'Imported' : 'Read'} ${counted(testCount, 'test')} from ${listed(reports, 3)}, ${boundCount} of them bound.`;
  return [
    ...specs.filter(({ criteria }) => criteria.length > 0).map(renderSpec),
    ...(reports.length > 0 ? [read] : []),
    ...notes,
    tally.length > 0
      ? `Criteria: ${tally.join(', ')}.`
      : 'There are no numbered criteria to prove.',
  ].join('\n');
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
