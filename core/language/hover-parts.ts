import { excerpt } from '../base/prose';
import { markdownText } from '../formats/markdown-text';
import { PROOF_LOOKS } from '../trace/proof/looks';
import type { Proof } from '../trace/proof/proof';

export const MAX_ROWS = 8;

export const words = (text: string, limit = 1500): string => markdownText(excerpt(text, limit));

export function rows(items: readonly string[]): string {
  const shown =
    items.length > MAX_ROWS + 1
      ? [...items.slice(0, MAX_ROWS), `and ${items.length - MAX_ROWS} more`]
      : items;
  return shown.map((item) => `- ${item}`).join('\n');
}

export function aboutProof({ proof, reason, tests }: Proof): string[] {
  if (proof === 'none' && tests.length === 0) return [];
  const lines = tests.map(({ name, file, line, outcome, stale }) => {
    const place = file === undefined ? '' : ` (${words(line ? `${file}:${line}` : file, 200)})`;
    return `${outcome}${stale ? ' earlier' : ''}: ${words(name, 100)}${place}`;
  });
  const lead = proof === 'none' ? '' : `${PROOF_LOOKS[proof].mark} **${proof}**: `;
  return [lead + words(reason), rows(lines)];
}
