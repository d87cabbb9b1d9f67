import { diffArrays } from 'diff';
import { once } from '../../base/memo';
import { excerpt, listed } from '../../base/prose';
import { UNSPACED_SCRIPTS } from '../../specs/similarity';
import type { CriterionDiff, SpecDiff } from './compare';

/** How one kind of output writes a user's text, and marks a part of it. */
export interface Style {
  readonly text: (text: string) => string;
  readonly removed: (text: string) => string;
  readonly added: (text: string) => string;
}

/** Tags, since `~~` and `**` depend on what stands beside them. */
export const markdownStyle = (text: Style['text']): Style => ({
  text,
  removed: (words) => `<del>${words}</del>`,
  added: (words) => `<ins>${words}</ins>`,
});

/** `limit` is the longest that a list may be. A new spec in `shownElsewhere` gets one line. */
export function renderMarkdown(
  specs: readonly SpecDiff[],
  style: Style,
  { limit = Infinity, shownElsewhere = '' } = {},
): string {
  const cut = (items: string[]) =>
    items.length > limit
      ? [...items.slice(0, limit), `- … and ${items.length - limit} more`]
      : items;
  const parts = specs.map((spec) => {
    const { id, status, changes } = spec;
    const title = `**${style.text(id)}**${style.text(noteOn(spec)).replace(/^./, ' $&')}`;
    const ids = changes.flatMap((change) => change.id ?? []);
    if (
      id === shownElsewhere &&
      status === 'added' &&
      ids.length === changes.length &&
      !spec.broken
    )
      return `${title} adds ${listed(ids, 12)}.`;
    const lines = changes.map((change) => {
      const words = renderWords(change, style, limit === Infinity ? Infinity : 4 * limit);
      return `- **${style.text(change.id ?? 'Unnumbered')}** ${style.text(describeKind(change))}: ${words}`;
    });
    return [title, cut(lines).join('\n')].filter(Boolean).join('\n\n');
  });
  return cut(parts).join('\n\n');
}

export function noteOn({ status, from, broken }: SpecDiff): string {
  if (broken) return `(not compared: ${broken})`;
  if (from) return `(was ${from})`;
  return { added: '(new)', removed: '(deleted)', modified: '' }[status];
}

export const describeKind = ({ kind, from }: CriterionDiff): string =>
  kind !== 'renumbered'
    ? kind
    : from
      ? `${IS_NUMBER.test(from) ? 'renumbered' : 'renamed'} from ${from}`
      : 'numbered';

const IS_NUMBER = /^(?:[A-Z]+-?)?\d[\w.-]*$/;

/** A rewording word by word, in at most `limit` parts. Anything else is just the criterion's text. */
export function renderWords(
  { kind, before, after }: CriterionDiff,
  style: Style,
  limit = Infinity,
): string {
  const show = (text: string) => style.text(limit === Infinity ? text : excerpt(text, 5 * limit));
  if (kind !== 'reworded')
    return show((kind === 'retired' ? (before ?? after) : (after ?? before)) ?? '');
  const parts = diffWords(before ?? '', after ?? '');
  const shown = parts.slice(0, limit).map(({ text, mark }, index) => {
    const words = show(text.trim());
    const isReplaced = mark === 'removed' && parts[index + 1]?.mark === 'added';
    return (mark ? style[mark](words) : words) + (isReplaced || text.endsWith(' ') ? ' ' : '');
  });
  return shown.join('').trimEnd() + (parts.length > limit ? ' …' : '');
}

/** A code span is one word, so that it stays code. So is each character of a script without spaces. */
const TOKEN = once(
  () =>
    new RegExp(
      String.raw`(?:\x60[^\x60]+\x60|(?:(?![${UNSPACED_SCRIPTS}])[\p{L}\p{M}\p{N}_]|(?<=\S)[.,'’#/-](?=[\p{L}\p{N}]))+|\S) *`,
      'gu',
    ),
);

function diffWords(before: string, after: string): { text: string; mark?: 'removed' | 'added' }[] {
  const tokens = (text: string) => text.replace(/\s+/g, ' ').match(TOKEN()) ?? [];
  const parts = diffArrays<string>(tokens(before), tokens(after), {
    comparator: (a, b) => a.trimEnd() === b.trimEnd(),
    maxEditLength: 1000,
  });
  return (
    parts?.map(({ value, added, removed }) => ({
      text: value.join(''),
      mark: added ? 'added' : removed ? 'removed' : undefined,
    })) ?? [
      { text: before, mark: 'removed' },
      { text: after, mark: 'added' },
    ]
  );
}
