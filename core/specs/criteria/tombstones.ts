const WORD =
  '(?:superseded|withdrawn|dropped|removed|retired|deleted|cancell?ed|obsolete|descoped|cut)';

/** What follows the word when it is a verdict, and not an adjective as in "Dropped frames are logged". */
const VERDICT = String.raw`(?:[*_]*\s*(?:$|[.:;,()\]–—]|- )|\s+(?:by\s+(?:R\d|\w+-\d)|in favou?r|\d{4}-))`;

const AT_START = new RegExp(String.raw`^[*_]*(?:superseded by\b|${WORD}${VERDICT})`, 'i');
const IN_BRACKETS = new RegExp(
  String.raw`^[*_]*[(\[]${WORD}(?:${VERDICT}|\s+(?:during|in|on|at|after|as|per|by|because)\b)`,
  'i',
);
const AFTER_STRIKE = new RegExp(
  String.raw`^[\s.:–—-]*(?:$|[*_(\[]*(?:${WORD}|resolved|moved|deferred|replaced|see)\b)`,
  'i',
);

/** Whether a criterion's text says that it is retired. Only the start of the text counts. */
export function isTombstone(text: string): boolean {
  if (!text.startsWith('~~')) return AT_START.test(text) || IN_BRACKETS.test(text);
  // Struck-out words followed by new ones are a rewording.
  const close = text.indexOf('~~', 2);
  return close > 0 && AFTER_STRIKE.test(text.slice(close + 2));
}
