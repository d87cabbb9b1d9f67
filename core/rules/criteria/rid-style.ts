import { replace } from '../../base/edits';
import { quote } from '../../base/prose';
import { lineAround, slice } from '../../base/text';
import type { Section } from '../../formats/sections';
import { canonicalLabel } from '../../specs/criteria/criterion-label';
import type { SourceFile } from '../../workspace/source-file';
import type { Report, Rule } from '../engine/rule';

const FLOWCTL_HEADING = /^##\s+Acceptance(?: [Cc]riteria)?\s*$/;
const FLOWCTL_BULLET = /^[-*][ \t]+\*\* *R\d+[a-z]?$/;

export const ridStyle: Rule = {
  id: 'rid-style',
  severity: 'info',
  summary: 'Specrill reads this criterion, and flowctl would drop it.',
  *check({ spec, body }) {
    const { all, section } = spec.criteria;
    const [first] = all;
    if (!body || !first) return;
    if (!first.label) {
      yield {
        file: body,
        span: first.idSpan,
        message:
          'Only this table defines the R-IDs, and flowctl reads no tables. List them under "## Acceptance Criteria" as "- **R1:** …".',
      };
      return;
    }
    if (section && !FLOWCTL_HEADING.test(slice(body.text, section.heading)))
      yield wrongHeading(body, section);

    for (const { id, idSpan, label, retired } of all) {
      const { start } = lineAround(body.text, idSpan.start);
      if (!label || retired || FLOWCTL_BULLET.test(body.text.slice(start, idSpan.end))) continue;
      yield {
        file: body,
        span: { start, end: idSpan.end },
        message: `flowctl would drop ${id} from the pull request's coverage table. Start the line with "- **${id}:**".`,
        fixes: () => [
          {
            title: `Write it as "- **${id}:** …"`,
            safe: true,
            changes: [body.edit(canonicalLabel(label, start))],
          },
        ],
      };
    }
  },
};

function wrongHeading(file: SourceFile, { heading }: Section): Report {
  const taken = file.sections.some((other) =>
    FLOWCTL_HEADING.test(slice(file.text, other.heading)),
  );
  const rename = {
    title: 'Rename it to "## Acceptance Criteria"',
    safe: heading.level === 2,
    changes: [file.edit([replace(heading, '## Acceptance Criteria')])],
  };
  return {
    file,
    span: heading.title,
    message: `flowctl would drop the criteria under ${quote(slice(file.text, heading.title))}. Put them under "## Acceptance Criteria".`,
    fixes: () => (taken ? [] : [rename]),
  };
}
