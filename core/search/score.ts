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

  let [sum, inOwn, inBody, missing] = [0, 0, 0, 0];
  for (const word of words) {
    const fit = fitOf(word, own, isTitled);
    if (fit > 0) {
      sum += fit * (isTitled ? TITLE : STATEMENT);
      inOwn++;
    } else if (word.start.test(body())) {
      sum += BODY * (word.whole.test(body()) ? 1 : 0.8);
      inBody++;
    } else if (word.start.test(entry.spec?.title ?? '')) sum += SPEC_TITLE;
    else if (++missing > spare) return undefined;
  }
  if (inOwn + inBody === 0) return undefined;

  const isWhole = inOwn === words.length;
  const together = phrase?.test(own) ? 3 : !isWhole && phrase?.test(body()) ? 2 : 0;
  // Of two titles with the words, the shorter is more about them.
  const focus = inOwn / (inOwn + entry.text.length / 20);
  const score = sum / words.length + together + focus + (isWhole && isTitled ? 8 : 0);
  return {
    score: score * (entry.retired ? 0.6 : 1) * (1 - missing / words.length),
    isDirect: inBody === 0,
  };
}

function fitOf({ whole, start, anywhere }: Word, text: string, isTitle: boolean): number {
  if (!anywhere.test(text)) return 0;
  return whole.test(text) ? 1 : start.test(text) ? 0.85 : isTitle ? 0.1 : 0;
}
