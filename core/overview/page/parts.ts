import type { Element } from 'hast';
import { h, type Child } from 'hastscript';
import type { Action, SpecLink, Target, Tone } from '../model';

// The page is built as a tree, so a user's text can only ever be a text node or an attribute's value.
// The script finds its way by attributes:
//   data-key    names an element across redraws
//   data-item   what the filter shows or hides; its value holds more words to match
//   data-limit  a list that shows this many rows of items until it is unfolded
//   data-stop   where the arrow keys stop

/** A file has links and commands to copy. The editor opens files itself, and has buttons if it is trusted. */
export type Host =
  | { readonly kind: 'file'; readonly toRoot: string }
  | { readonly kind: 'editor'; readonly trusted: boolean };

/** What opens a file. Without a target it is only text, which the arrow keys still reach. */
export function link(
  host: Host,
  target: Target | undefined,
  properties: Record<string, string | boolean | undefined>,
  ...content: Child[]
): Element {
  if (!target) return h('span', { ...properties, tabIndex: -1 }, ...content);
  const { file, line } = target;
  const href =
    host.kind === 'file' ? `${host.toRoot}/${file}`.split('/').map(encodePart).join('/') : '#';
  return h('a', { ...properties, href, dataFile: file, dataLine: line }, ...content);
}

/** Half of a surrogate pair would make `encodeURIComponent` throw. */
const encodePart = (part: string) => encodeURIComponent(part.replace(/\p{Cs}/gu, '\uFFFD'));

export function button(
  host: Host,
  key: string,
  { label, command, subject }: Action,
  properties: Record<string, string> = {},
  content: Child = label,
): Element | null {
  if (host.kind === 'file' || !host.trusted) return null;
  const dataAction = JSON.stringify({ command, subject });
  return h('button', { type: 'button', ...properties, dataKey: key, dataAction }, content);
}

export const chip = (text: string, tone: Tone | 'stage' = 'muted', title?: string): Element =>
  h('span.chip', { className: tone, title }, text);

export const heading = (level: 'h2' | 'h3', title: string, count?: number): Element =>
  h(level, h('span', title), count === undefined ? null : h('span.count', count));

/** A list that the script folds, with the button that unfolds it. */
export const folding = (key: string, className: string, limit: number, items: Element[]) => [
  h('ul', { className, dataLimit: limit, dataKey: key }, items),
  h('button.more', { type: 'button', hidden: true, dataKey: `more ${key}`, dataStop: true }),
];

export const nameOf = ({ shortId, title }: SpecLink): string =>
  title === undefined ? shortId : `${shortId} ${title}`;
