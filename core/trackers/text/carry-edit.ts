import { diffArrays } from 'diff';

/** One line or fenced block, each with its line break. */
export interface Versions {
  /** In the spec. */
  readonly original: string;
  /** As it comes back from the tracker untouched. */
  readonly echo: string;
  /** As it came back after a person's edit. */
  readonly edited: string;
}

/** Makes the person's edit to the original, so that the rest of the line keeps its own form. */
export function carryEdit(
  versions: Versions,
  showsAlike: (a: string, b: string) => boolean,
): string {
  const { original, echo, edited } = versions;
  if (original === echo) return edited;
  if (FENCE.test(edited) || FENCE.test(original)) return carryIntoFence(versions);
  const { text, overlaps, changed } = combine(tokensOf(echo), tokensOf(original), tokensOf(edited));
  const isPlain = !overlaps && !/[*_~`[\]<>\\|#]/.test(changed);
  return isPlain || showsAlike(text, edited) ? text : edited;
}

const FENCE = /^(\s*)(?:```|~~~)/;

/** The new code, between the original's fences and as deep as they are. */
function carryIntoFence({ original, echo, edited }: Versions): string {
  const linesOf = (text: string) => text.split(/(?<=\n)/);
  const [own, base, theirs] = [linesOf(original), linesOf(echo), linesOf(edited)];
  const isFenced = FENCE.test(original);
  // Indented code comes back in a fence.
  const indent = (isFenced ? FENCE : /^( {4,}|\t)/).exec(original)?.[1];
  const given = FENCE.exec(edited)?.[1];
  if (indent === undefined || given === undefined || theirs[0] !== base[0]) return edited;
  const codeOf = (lines: string[]) =>
    lines.slice(1, -1).map((line) => (line.trim() ? indent + line.slice(given.length) : line));
  if (!isFenced) return combine(codeOf(base), own, codeOf(theirs)).text;
  const [open = '', close = ''] = [own[0], own.at(-1)];
  if (codeOf(theirs).some((line) => line.trim().startsWith(close.trim()))) return edited;
  return open + combine(codeOf(base), own.slice(1, -1), codeOf(theirs)).text + close;
}

const tokensOf = (text: string) => text.match(/[\p{L}\p{N}]+|(.)\1*/gsu) ?? [];

/** Three-way, and `theirs` wins. `changed` is all that it took out or put in. */
function combine(base: string[], ours: string[], theirs: string[]) {
  const [own, edits] = [changesTo(base, ours), changesTo(base, theirs)];
  const kept = own.filter((a) => !edits.some((b) => a.start < b.end && b.start < a.end));
  const all = [...edits, ...kept].sort((a, b) => a.start - b.start || a.end - b.end);
  let [text, at] = ['', 0];
  for (const { start, end, put } of all) {
    text += base.slice(at, start).join('') + put;
    at = Math.max(at, end);
  }
  return {
    text: text + base.slice(at).join(''),
    overlaps: kept.length < own.length,
    changed: edits.map(({ start, end, put }) => base.slice(start, end).join('') + put).join(''),
  };
}

/** What was put in place of the tokens from `start` up to `end`. */
function changesTo(base: string[], tokens: string[]) {
  const parts = diffArrays(base, tokens, { maxEditLength: 500 });
  if (!parts) return [{ start: 0, end: base.length, put: tokens.join('') }];
  const changes: { start: number; end: number; put: string }[] = [];
  let at = 0;
  for (const { added, removed, count, value } of parts) {
    const start = at;
    if (!added) at += count;
    if (!added && !removed) continue;
    const begun = changes.at(-1)?.end === start ? changes.pop() : undefined;
    const put = (begun?.put ?? '') + (added ? value.join('') : '');
    changes.push({ start: begun?.start ?? start, end: at, put });
  }
  return changes;
}

/** The share of their words that two texts have in common, from 0 to 1. Their markup settles a tie. */
export function likeness(a: string, b: string): number {
  const wordsOf = (text: string) => new Set(text.match(/[\p{L}\p{N}]+/gu));
  const [left, right] = [wordsOf(a), wordsOf(b)];
  const shared = [...left].filter((word) => right.has(word)).length;
  if (shared === 0) return 0;
  const markupOf = (text: string) => text.replace(/[\p{L}\p{N}\s]+/gu, '');
  return ((2 * shared) / (left.size + right.size)) * (markupOf(a) === markupOf(b) ? 1 : 0.99);
}
