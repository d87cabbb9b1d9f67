/**
 * Whether a criterion's text says that it is retired, at its start or in a closing note. The words
 * are everyday ones, as in "Dropped: frames are counted", so a doubtful text is live.
 */
export function isTombstone(text: string): boolean {
  // Struck-out words followed by new ones are a rewording.
  const close = text.startsWith('~~') ? text.indexOf('~~', 2) : -1;
  if (close > 0 && AFTER_STRIKE.test(text.slice(close + 2))) return true;
  return opensWithVerdict(text.slice(0, 300)) || endsWithVerdict(text);
}

const WORD =
  '(?:superseded|withdrawn|dropped|removed|retired|deleted|cancell?ed|obsolete|descoped|cut)';
const HAS_WORD = new RegExp(`${WORD}|replaced`, 'i');
const DATE = String.raw`\d{4}-\d\d(?:-\d\d)?`;
/** Another criterion or spec. */
const SUCCESSOR = String.raw`[*_\x60[]*(?:R\d+[a-z]?|[a-z]+-\d[\w-]*(?:\.\d+)?)\b[*_\x60\]]*`;
const SEPARATOR = String.raw`[*_]*\s*(?:[:：;,(–—]|-+ )[*_\s]*`;

/** How the reason for retiring a criterion starts, and a requirement does not. */
const REASON = `(?:${[
  DATE,
  `(?:(?:see|per|by|now) )?${SUCCESSOR}`,
  `(?:superseded|replaced|covered|moved|merged|folded|split) (?:by|to|into|in) ${SUCCESSOR}`,
  '(?:no longer|not) (?:needed|required|wanted|relevant|planned|applicable|applies|in scope)',
  '(?:out of scope|in favou?r|duplicate of|yagni|we|see|too (?:costly|expensive|risky))\\b',
].join('|')})`;

const pattern = (source: string, flags = 'i') => new RegExp(source, flags);

const OPENINGS = [
  // The word is a sentence of its own.
  pattern(String.raw`^[*_]*${WORD}[*_]*\s*(?:$|[.。][*_]*(?:\s|$))`),
  pattern(String.raw`^[*_]*${WORD}(?:${SEPARATOR}|[*_]*\s+(?=by |in favou?r|\d))${REASON}`),
  // These two say nothing about a product. "Superseded by a newer draft, a draft is hidden" does.
  pattern(String.raw`^[*_]*(?:superseded|descoped)[*_]*\s*(?:[:：;(–—]|-+ )`),
  pattern(String.raw`^[*_]*superseded[*_]* by\b[^,.]*(?:$|\.)`),
  // Capitals, unless they open a list of states or an aside in a sentence.
  pattern(
    String.raw`^[*_]*${WORD.toUpperCase()}[*_]*\s*(?:[:：;–—]|-+ |\((?![^()]*\) \p{Ll}))`,
    'u',
  ),
  pattern(
    String.raw`^[*_]*[(\[]${WORD}(?:[*_]*\s*(?:[.:;)\]–—]|- )|${SEPARATOR}${REASON}|\s+(?:${DATE}|(?:during|in|on|at|after|as|per|by|because)\b))`,
  ),
];

/** As in "[deleted] is shown in place of the comment". */
const QUOTED_LABEL = /^[*_]*[([]\w+[)\]][*_]* (?:is|appears|marks|replaces|stands)\b/;

const opensWithVerdict = (start: string) =>
  HAS_WORD.test(start.slice(0, 20)) &&
  OPENINGS.some((opening) => opening.test(start)) &&
  !QUOTED_LABEL.test(start);

const SUCCESSORS = String.raw`${SUCCESSOR}(?:(?:, ?| and |, and | ?[/&+–-] ?| )${SUCCESSOR}){0,9}`;
const WHEN = `(?:,? (?:on |in )?${DATE})?`;
/** Whole, so that "superseded by R4 for admins" is none. */
const SUPERSEDED = `(?:(?:superseded|replaced)${WHEN} by|${WORD}${WHEN}(?: in favou?r of|[,;:] see)) ${SUCCESSORS}${WHEN}`;
const AFTER_SENTENCE = String.raw`[.!?。]["”*_)]*\s*`;
const bracketed = (note: string) => String.raw`[(\[]${note}(?:(?:[:;.]| [-–—])[^()]*)?[)\]]`;

const CLOSINGS = [
  pattern(
    String.raw`(?:${AFTER_SENTENCE}[*_]*|\s[*_]+)${bracketed(`(?:${SUPERSEDED}|(?:superseded|withdrawn|descoped|retired|obsolete|dropped)${WHEN})`)}[*_.]*$`,
  ),
  // With a full stop after it, the bracket is about the last words of the sentence.
  pattern(String.raw`\s${bracketed(SUPERSEDED)}$`),
  pattern(String.raw`(?:${AFTER_SENTENCE}|\s[-–—]+\s)[*_]*${SUPERSEDED}[*_.]*$`),
  pattern(String.raw`${AFTER_SENTENCE}[*_]*${WORD.toUpperCase()}${WHEN}[*_.]*$`, ''),
];

function endsWithVerdict(text: string): boolean {
  const end = text.slice(-300);
  if (!HAS_WORD.test(end)) return false;
  const at = Math.min(...CLOSINGS.map((closing) => closing.exec(end)?.index ?? Infinity));
  // A note at the end of a sub-bullet is about that sub-bullet.
  return at < Infinity && !/[.:] [-*+] /.test(text.slice(0, at - end.length));
}

const AFTER_STRIKE = pattern(
  String.raw`^[\s.:–—-]*(?:$|[*_(\[]*(?:${WORD}|resolved|moved|deferred|replaced|see)\b)`,
);
