import { excerpt } from '../base/prose';

/** A user's words for one line of Markdown. Their code spans stay code, and nothing else is markup. */
export function markdownText(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .replace(
      /(?<!`)`[^`|]+`(?!`)|[\\`*[\]<>&~|$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[-+#=]|(?<=^\d{1,9})[.)]/gu,
      (match) => (match.length > 1 ? match : `\\${match}`),
    );
}

/** The same for a table's cell, cut to `limit` characters. Code that is cut, or has a `|`, stays code. */
export function cellText(text: string, limit: number): string {
  const [line, short] = [excerpt(text, 8 * limit), excerpt(text, limit)];
  const end = short === line ? line.length : short.length - 1;
  const words = (part: string) =>
    (/^ /.test(part) ? ' ' : '') + literalText(part) + (/\S $/.test(part) ? ' ' : '');
  let cell = '';
  let at = 0;
  for (const { 0: whole, 1: mark = '', 2: code = '', index } of line.matchAll(CODE_SPAN)) {
    const shown = code.slice(0, Math.max(0, end - index - mark.length)).trim();
    // Renderers disagree on whether `\\|` ends the cell.
    if (shown === '' || code.includes('\\|')) continue;
    cell += words(line.slice(at, index)) + codeSpan(shown).replaceAll('|', '\\|');
    at = index + whole.length;
  }
  return cell + words(line.slice(at, end)) + short.slice(end);
}

const CODE_SPAN = /(?<![`\\])(`+)(?!`)(.*?[^`])\1(?!`)/g;

/** In a fence that nothing inside it can close. */
export function fenced(text: string): string {
  const fence = '`'.repeat(
    (text.match(/`{3,}/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), 3),
  );
  return `${fence}\n${text.trimEnd()}\n${fence}`;
}

/** The same, with backticks shown too. */
export const literalText = (text: string): string =>
  text
    .split('`')
    .map(
      (part) =>
        (/^\s/.test(part) ? ' ' : '') + markdownText(part) + (/\S\s+$/.test(part) ? ' ' : ''),
    )
    .join('\\`')
    .trim();

/** On one line, outside a table, between marks that nothing inside can close. */
export function codeSpan(text: string): string {
  const line = text.replace(/\p{Cc}+/gu, ' ');
  const mark = '`'.repeat(
    (line.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), 1),
  );
  return mark.length > 1 ? `${mark} ${line} ${mark}` : `${mark}${line}${mark}`;
}
