import { slice } from '../base/text';
import type { Entry } from './entries';
import type { NamedId, Query, Word } from './query';

export interface Match {
  readonly score: number;
  /** Its id or its own words match, and not only the text beneath its title. */
  readonly isDirect: boolean;
}

/** What an id is worth. Words are worth less than 30. */
const BY_ID = { named: 400, holds: 300, part: 200 };
/** What a word is worth, by where it stands. */
const [TITLE, STATEMENT, BODY, SPEC_TITLE] = [12, 6, 2, 1.5];
/** In characters. */
const NEAR = 120;

/** How an entry stands to an id: it is what the id names, holds that, or is a part of it. */
export function scoreId(entry: Entry, { specs, task, criterion }: NamedId): number {
  if (!entry.spec || !specs.includes(entry.spec)) return 0;
  const isTask = task !== undefined && entry.task?.number === task;
  if (criterion) {
    if (entry.label?.toLowerCase() === criterion) return BY_ID.named;
    if (isTask || entry.kind === 'spec') return BY_ID.holds;
    const cited = entry.task?.satisfies.some((id) => id.toLowerCase() === criterion);
    return cited ? BY_ID.part : 0;
  }
  if (task !== undefined) return isTask ? BY_ID.named : entry.kind === 'spec' ? BY_ID.holds : 0;
  return entry.kind === 'spec' ? BY_ID.named : BY_ID.part;
}

/** Absent if more than `spare` of the words are nowhere in the entry or its spec's title. */
export function scoreWords(
  entry: Entry,
  { words, phrase }: Pick<Query, 'words' | 'phrase'>,
  spare: number,
): Match | undefined {
  const own = `${entry.label ?? ''} ${entry.text} ${entry.names ?? ''}`;
  const isTitled = entry.body !== undefined || entry.kind === 'spec' || entry.kind === 'task';
  let read: string | undefined;
  const body = () => (read ??= entry.body ? slice(entry.file.text, entry.body()) : '');

  let [sum, inOwn, missing] = [0, 0, 0];
  const inBody: Word[] = [];
  for (const word of words) {
    const fit = fitOf(word, own, isTitled);
    if (fit > 0) {
      sum += fit * (isTitled ? TITLE : STATEMENT);
      inOwn += fit;
    } else if (word.start.test(body())) {
      // A long text has most words somewhere.
      sum += BODY / (1 + body().length / 10_000);
      inBody.push(word);
    } else if (word.start.test(entry.spec?.title ?? '')) sum += SPEC_TITLE;
    else if (++missing > spare) return undefined;
  }
  if (inOwn + inBody.length === 0) return undefined;

  const isWhole = inOwn > words.length * 0.8 && inBody.length + missing === 0;
  const together = phrase?.test(own) ? 3 : closenessOf(words, inBody[0], body);
  // Of two titles with the words, the shorter is more about them.
  const focus = inOwn / (inOwn + 1 + entry.text.length / 20);
  const score = sum / words.length + together + focus + (isWhole && isTitled ? 8 : 0);
  return {
    score: score * (entry.retired ? 0.6 : 1) * (1 - missing / words.length) ** 2,
    isDirect: inBody.length === 0,
  };
}

/** Up to 2, by how many of the other words stand within a sentence or so of one in the body. */
function closenessOf(words: readonly Word[], found: Word | undefined, body: () => string): number {
  if (!found || words.length < 2) return 0;
  let [most, from] = [0, 0];
  for (let tries = 0; tries < 8 && most < words.length; tries++) {
    const at = body().slice(from).search(found.start);
    if (at < 0) break;
    const near = body().slice(Math.max(0, from + at - NEAR), from + at + NEAR);
    most = Math.max(most, words.filter(({ start }) => start.test(near)).length);
    from += at + NEAR / 2;
  }
  return (2 * Math.max(0, most - 1)) / (words.length - 1);
}

function fitOf({ whole, start, anywhere }: Word, text: string, isTitle: boolean): number {
  if (!anywhere.test(text)) return 0;
  return whole.test(text) ? 1 : start.test(text) ? 0.85 : isTitle ? 0.1 : 0;
}
