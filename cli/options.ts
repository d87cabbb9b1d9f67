import { InvalidArgumentError, Option } from 'commander';

export function parseCount(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Expected a whole number.');
  return Number(text);
}

export const parseList = (text: string): string[] =>
  text
    .split(',')
    .map((entry) => entry.trim())
    .filter(Boolean);

export function parseInteger(text: string): number {
  return text.startsWith('-') ? -parseCount(text.slice(1)) : parseCount(text);
}

/** An option that may not be given together with the one that names a file for it. */
export const exclusiveOption = (flags: string, description: string, other: string): Option =>
  new Option(flags, description).conflicts(other);

/** For an option that may be given several times. */
export const repeated = (value: string, earlier: string[] | undefined): string[] => [
  ...(earlier ?? []),
  value,
];
