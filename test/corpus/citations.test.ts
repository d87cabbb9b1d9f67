import { expect, test } from 'vitest';
import type { SpecCoverage } from '../../core/operations/specs/coverage';
import { findCitations } from '../../core/trace/citations/find-citations';
import { cloneBundle, describeCorpus, readCorpus } from '../support/corpus';

const readLines = () =>
  (readCorpus('citation-lines.json.gz') as { text: string }[]).map(({ text }) => text);

describeCorpus("the lines of flow-next's source that mention an R-ID", () => {
  test('505 of 574 have a citation, and looser prose has none', () => {
    const lines = readLines();
    const citations = lines.flatMap((line) => findCitations(line));
    const prose = lines.filter((line) => findCitations(line).length === 0);
    expect({
      lines: lines.length,
      prose: prose.length,
      citations: new Set(citations.map(({ name }) => name)).size,
      rids: citations.length,
    }).toEqual({ lines: 574, prose: 69, citations: 515, rids: 611 });
    for (const words of ['fn-81.2 covered R8', "fn-82.5's R12", 'fn-113.3: R25', 'review-r17-'])
      expect(prose.join('\n')).toContain(words);
  });

  test('four cite an R-ID that the spec lacks', () => {
    const repo = cloneBundle('flow-next').write('lines.txt', readLines().join('\n'));
    const findings = repo.check().findings.filter(({ file }) => file === 'lines.txt');
    expect(
      findings.map(({ message }) => /^(fn-\d+)\S* has no (\w+)/.exec(message)?.slice(1).join(' ')),
    ).toEqual(['fn-83 R14', 'fn-9 R1', 'fn-83 R14', 'fn-154 R5a']);
    const { specs } = repo.json('coverage', 'fn-120') as { specs: SpecCoverage[] };
    expect(specs[0]?.criteria.find(({ id }) => id === 'R8')?.citations).toContainEqual({
      file: 'lines.txt',
      line: 1,
    });
  });
});
