import { parse } from 'smol-toml';
import { isRecord } from '../../base/collections';

/** Nothing for text that is not TOML, of which Codex would use nothing either. */
export function parseToml(text: string): unknown {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

export const valueIn = (table: unknown, ...keys: string[]): unknown =>
  keys.reduce((value, key) => (isRecord(value) ? value[key] : undefined), table);
