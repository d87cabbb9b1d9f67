import { Refusal } from './errors';

/** A user's text on one line, without control characters, cut to `limit` characters. */
export function excerpt(text: string, limit = 80): string {
  const line = text
    .slice(0, limit * 8)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  const characters = Array.from(line);
  return characters.length > limit
    ? `${characters
        .slice(0, limit - 1)
        .join('')
        .trimEnd()}…`
    : line;
}

export const quote = (text: string): string => `"${excerpt(text)}"`;

/** A sentence that ends in a quoted sentence needs no second full stop. */
export const withSingleStops = (text: string): string =>
  text.replace(/(?<=[.!?。？]")\.(?= |$)/g, '');

/** `a`, `a and b`, `a, b and c`; past `limit` items, `a, b and 7 more`. */
export function listed(items: readonly string[], limit = 6): string {
  const shown =
    items.length > limit
      ? [...items.slice(0, limit - 1), `${items.length - limit + 1} more`]
      : items;
  return shown.length < 2
    ? shown.join('')
    : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1) ?? ''}`;
}

/** `a → b → c`; past `limit` items, `a → b → (7 more) → j`. */
export function chained(items: readonly string[], limit = 20): string {
  const hidden = items.length - limit + 1;
  const shown = hidden > 1 ? items.toSpliced(limit - 2, hidden, `(${hidden} more)`) : items;
  return shown.join(' → ');
}

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${count} ${count === 1 ? noun : plural}`;

export const shortCommit = (commit: string): string => commit.slice(0, 7);

export function requireLine(what: string, text: string): string {
  if (text.trim() === '' || /[\r\n]/.test(text.trim()))
    throw new Refusal(
      'text-invalid',
      `The ${what} ${quote(text)} is empty or has more than one line.`,
      'Use a single line of text.',
    );
  return text.trim();
}
