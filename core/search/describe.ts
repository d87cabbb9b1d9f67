import { maxBy } from '../base/collections';
import { excerpt } from '../base/prose';
import { slice, spanAt, type Span } from '../base/text';
import type { Place } from '../workspace/source-file';
import type { Hit } from './search';

const WIDTH = 160;

/** A hit as a command prints it. Only those that are shown pay for this. */
export function describeHit(hit: Hit) {
  const { kind, id, file } = hit;
  const line = hit.isDirect ? undefined : findBestLine(hit);
  return {
    kind,
    id,
    file: file.path,
    line: file.lines.positionAt((line ?? placeOf(hit).span).start).line + 1,
    text: around(hit.text, hit),
    /** The line beneath the title that has the words. */
    snippet: line ? around(slice(file.text, line), hit) : null,
  };
}

/** Where its label or its title stands. */
export function placeOf({ file, span }: Pick<Hit, 'file' | 'span'>): Place {
  const title = () => file.skim.headings.find(({ level }) => level === 1)?.title;
  return { file, span: span ?? (file.isMarkdown ? title() : undefined) ?? spanAt(0, 0) };
}

function findBestLine({ file, body, text, sought: { words, phrase } }: Hit): Span | undefined {
  if (!body) return undefined;
  const span = body();
  const worth = (line: string) =>
    words.reduce((sum, { start }) => sum + (!start.test(line) ? 0 : start.test(text) ? 1 : 2), 0) +
    Number(phrase?.test(line) ?? 0);
  const best = maxBy(slice(file.text, span).matchAll(/.+/g), ([line]) => worth(line));
  return best && spanAt(span.start + best.index, best[0].length);
}

/** On one line, cut so that the match shows. */
function around(written: string, { sought: { words, phrase } }: Hit): string {
  const text = written.replace(/\*\*/g, '').replace(/\s+/g, ' ').trim();
  const places = words.map(({ start }) => text.search(start)).filter((at) => at >= 0);
  const at = phrase?.exec(text)?.index ?? (places.length > 0 ? Math.min(...places) : 0);
  if (text.length <= WIDTH || at < WIDTH - 60) return excerpt(text, WIDTH);
  const space = text.indexOf(' ', at - 40);
  return excerpt(`…${text.slice(space >= 0 && space < at ? space + 1 : at)}`, WIDTH);
}
