// Shows and hides the items of the overview. core/overview/page/parts.ts explains the attributes.

export const all = (selector: string, within: ParentNode = document): HTMLElement[] => [
  ...within.querySelectorAll<HTMLElement>(selector),
];

/** Shows the items that hold every word, as far as their lists are unfolded. Returns how many specs match. */
export function applyFilter(text: string, unfolded: ReadonlySet<string>): number {
  const words = plain(text).split(/\s+/).filter(Boolean);
  const isMatch = (item: HTMLElement) => words.every((word) => wordsOf(item).includes(word));
  const matches = new Set(all('[data-item]').filter(isMatch));
  for (const group of all('[data-group]')) {
    const items = all('[data-item]', group);
    const found = items.filter((item) => matches.has(item)).length;
    group.hidden = words.length > 0 && found === 0;
    const count = group.querySelector(':scope > :is(h2, h3) > .count');
    if (count)
      count.textContent = found < items.length ? `${found} of ${items.length}` : `${items.length}`;
  }
  // Once the groups are hidden, since that changes how many items fit in a row.
  const lists = all('[data-limit]').map((list) => ({ list, limit: limitOf(list) }));
  for (const { list, limit } of lists)
    fold(list, matches, limit, unfolded.has(list.dataset.key ?? ''));
  for (const note of all('.unmatched')) note.hidden = words.length === 0 || matches.size > 0;
  document.querySelector('.overview')?.classList.toggle('filtered', words.length > 0);
  return [...matches].filter((item) => 'spec' in item.dataset).length;
}

/** How many items a folded list shows. */
export const limitOf = (list: HTMLElement): number =>
  Number(list.dataset.limit) *
  (list.offsetParent ? getComputedStyle(list).gridTemplateColumns.split(' ').length : 1);

function fold(list: HTMLElement, matches: ReadonlySet<Element>, limit: number, isOpen: boolean) {
  const items = all(':scope > [data-item]', list);
  const found = items.filter((item) => matches.has(item));
  // A button in place of one item would save nothing.
  const isLong = found.length > limit + 1;
  const shown = new Set(isLong && !isOpen ? found.slice(0, limit) : found);
  for (const item of items) if (item.hidden === shown.has(item)) item.hidden = !shown.has(item);
  const more = list.nextElementSibling as HTMLElement;
  more.hidden = !isLong;
  more.ariaExpanded = String(isOpen);
  more.textContent = isOpen ? 'Show fewer' : `Show ${found.length - limit} more`;
}

const known = new WeakMap<Element, string>();

function wordsOf(item: HTMLElement): string {
  let words = known.get(item);
  if (words === undefined) {
    const unsought = all('[data-unsought]', item).map(({ textContent }) => textContent);
    const text = unsought.reduce((rest, part) => rest.replace(part, ' '), item.textContent);
    known.set(item, (words = plain(`${item.dataset.item ?? ''} ${text}`)));
  }
  return words;
}

/** Without case and accents. */
const plain = (text: string) => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
