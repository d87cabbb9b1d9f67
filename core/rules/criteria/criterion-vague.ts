import { quote } from '../../base/prose';
import { slice, spanAt, type Span } from '../../base/text';
import { unnumberedOf } from '../../specs/criteria/unnumbered';
import type { Rule } from '../engine/rule';

export const criterionVague: Rule = {
  id: 'criterion-vague',
  severity: 'hint',
  summary: 'A criterion of an open spec holds a placeholder, or a quality with no measure.',
  *check({ spec, body }) {
    if (!body || spec.done) return;
    const texts: Span[] = [
      ...spec.criteria.all.flatMap(({ label, span, retired }) =>
        label && !retired ? [{ start: label.close.end, end: span.end }] : [],
      ),
      ...unnumberedOf(body).map(({ textStart, span }) => ({ start: textStart, end: span.end })),
    ];
    for (const text of texts) {
      const found = findVague(slice(body.text, text));
      if (!found) continue;
      const span = spanAt(text.start + found.start, found.end - found.start);
      yield { file: body, span, message: `${quote(slice(body.text, span))} ${found.advice}` };
    }
  },
};

// Each pattern marks its group. The words count only where they are the claim: "is fast" is, and
// "the fast path" and "fails fast" are not.
const VERB = String.raw`(?:is|are|be|feels?|stays?|remains?|looks?|loads?|runs?|responds?|opens?|starts?|renders?|works?|completes?|returns?)`;
const DEGREE = '(?:(?:very|really|reasonably|sufficiently|always) )?';
const QUALITY =
  'fast|quick(?:ly)?|snappy|smooth(?:ly)?|efficient(?:ly)?|scalable|robust|reliable|seamless(?:ly)?|intuitive|easy|responsive|good|nice|well(?! under)|properly|as expected';
const CLAUSE_END = String.raw`(?=[*_]*\s*(?:$|[.,;!)\[]|(?:and|enough|on|for|under|when|even)\b))`;

const pattern = (source: string) => new RegExp(source.replaceAll(' ', String.raw`\s+`), 'di');

const PLACEHOLDERS = [
  /(?<!\b(?:[Nn]o|any|an?|the|or) )\b(TB[DC])\b(?![-/])/d,
  /(?:^[\s:*_]*|[:.(] ?)(TODO|FIXME)(?=[*_]*\s*(?:$|[:.)]))/d,
  /(?<!\S)(\?{3,})/d,
  /^[\s:]*(\.{3}|…|<[\w ]+>|todo|tbd)\.?\s*$/di,
  pattern(String.raw`\b(to be (?:determined|decided|defined)(?=\s*(?:$|[.)]))|lorem ipsum)`),
  /\[(NEEDS CLARIFICATION)/d,
];
const QUALITIES = [
  String.raw`\b${VERB} ${DEGREE}[*_]*(${QUALITY})${CLAUSE_END}`,
  String.raw`\b(user(?:-| )friendly|easy(?:-| )to(?:-| )use|performant)\b`,
  String.raw`\b((?:good|reasonable|acceptable|adequate) (?:performance|speed|time|latency|UX))\b`,
  String.raw`\bhandle[sd]? (?:[\w-]+ ){0,4}(gracefully|properly|appropriately)${CLAUSE_END}`,
].map(pattern);
const OPEN_LISTS = [pattern(String.raw`\b(?<!/)(etc\b(?!/)\.?|and so on\b)`)];

/** Code, comments and quotations are not the author's own claim. */
const NOT_PROSE = /```[^]*?```|`[^`]*`|<!--[^]*?-->|"[^"\n]{0,200}"|“[^”\n]{0,200}”/g;
/** A number that is no part of a name such as R2, fn-7 or v1.2. */
const MEASURE = /(?<![\w.-])\d/;
const MAX_LENGTH = 5000;

function findVague(written: string): (Span & { advice: string }) | undefined {
  if (written.length > MAX_LENGTH) return undefined;
  const prose = written.replace(NOT_PROSE, (literal) =>
    (literal.startsWith('<') ? ' ' : '#').repeat(literal.length),
  );
  const kinds = [
    [PLACEHOLDERS, 'is a placeholder. Say what must be true.'],
    [MEASURE.test(written) ? [] : QUALITIES, 'has no measure. Say what a test would observe.'],
    [OPEN_LISTS, 'leaves the list open. Name every case, or the rule that selects them.'],
  ] as const;
  for (const [patterns, advice] of kinds)
    for (const each of patterns) {
      const [start, end] = each.exec(prose)?.indices?.[1] ?? [];
      if (start !== undefined && end !== undefined) return { start, end, advice };
    }
  return undefined;
}
