import { sha256 } from '../base/digest';

const MAX_LENGTH = 40;

/**
 * As flowctl makes it, except that the letters which flowctl drops are transliterated. Symbols are
 * named only in a title that has nothing else. If nothing is left, it is three characters of a hash.
 */
export async function slugOf(title: string): Promise<string> {
  const plain = asciiSlugOf(title);
  const losesLetters = /(?!\p{ASCII})[\p{L}\p{N}]/u.test(title.normalize('NFKD'));
  if (plain && !losesLetters) return plain;
  const { transliterateLetters, nameSymbols } = await import('./transliterate');
  return (
    asciiSlugOf(transliterateLetters(title)) ||
    asciiSlugOf(nameSymbols(title)) ||
    sha256(title).slice(0, 3)
  );
}

function asciiSlugOf(title: string): string {
  const slug = title
    .normalize('NFKD')
    .replace(/\P{ASCII}/gu, '')
    .toLowerCase()
    .replace(/[^\w\s-]/g, '')
    .replace(/[\s_-]+/g, '-')
    .replace(/^-|-$/g, '');
  return slug.length > MAX_LENGTH ? slug.slice(0, MAX_LENGTH).replace(/-[^-]*$/, '') : slug;
}
