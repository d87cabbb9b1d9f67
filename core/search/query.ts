import { unique } from '../base/collections';
import type { Project, Spec } from '../specs/project';
import { matchSpecs } from '../specs/resolve';
import { wordsOf } from '../specs/similarity';

/** What was typed, as the ids that it names and the words that are left. */
export interface Query {
  readonly ids: readonly NamedId[];
  readonly words: readonly Word[];
  /** The words next to each other, as typed. Absent for a single word. */
  readonly phrase: RegExp | undefined;
}

export interface NamedId {
  /** More than one where they share a number or an issue. */
  readonly specs: readonly Spec[];
  readonly task: number | undefined;
  /** In lower case. */
  readonly criterion: string | undefined;
  /** Finds it in other text. */
  readonly mention: Word;
}

export interface Word {
  readonly whole: RegExp;
  /** At the start of a word, with any ending. */
  readonly start: RegExp;
  readonly anywhere: RegExp;
}

/** Longer text is no search, and each word costs a pass over the project. */
const [MAX_CHARACTERS, MAX_WORDS] = [500, 16];

/** The words that only make a question of the rest. */
const ASKING = /^(?:how|what|why|where|which|who|do|does|did|can|should|was|were|i|we|our)$/;

const HANDLE = /(?<![a-z\d])([a-z][a-z\d]{0,9}(?=[-_ ]#?\d)|[a-z]{1,10})[-_ ]?#?(\d+)/g;
/** Words joined to a handle, up to a task's number or an R-ID. */
const SLUG = /^(?:[-_](?!(?:\d+|r\d+[a-z]?)(?![a-z\d]))[a-z\d]+)*/;
const PARTS = /^(?:[-._](\d+)(?![a-z\d]))?(?:\.md|\.json)?(?:[-_ :,.(#]*(r\d+[a-z]?)(?![a-z\d]))?/;

export function parseQuery(project: Project, typed: string): Query {
  const text = typed
    .slice(0, MAX_CHARACTERS)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\u2010-\u2015]/g, '-')
    .replace(/\s+/g, ' ');
  const ids: NamedId[] = [];
  let [rest, from] = ['', 0];
  for (const { index, 0: written, 1: key = '', 2: number = '' } of text.matchAll(HANDLE)) {
    const handle = `${key}-${number.replace(/^0+(?=\d)/, '')}`;
    const found = index < from ? undefined : readId(project, handle, text, index + written.length);
    if (!found) continue;
    ids.push(found.id);
    rest += `${text.slice(from, index).replace(/\S*\/$/, '')} `;
    from = found.end;
  }
  rest += text.slice(from);

  const telling = [...wordsOf(rest), ...(rest.match(/\br\d+[a-z]?\b/g) ?? [])].filter(
    (word) => !ASKING.test(word),
  );
  // "why" or "++" is searched for when it is all there is.
  const words = telling.length + ids.length > 0 ? telling : rest.split(' ').filter(Boolean);
  const run = rest.split(/[ -/:-@[-`{-~]+/).filter(Boolean);
  return {
    ids,
    words: unique(words).slice(0, MAX_WORDS).map(wordOf),
    phrase: run.length > 1 ? new RegExp(run.map(spellings).join('[\\W_]{0,4}'), 'i') : undefined,
  };
}

/** The id that starts with this handle, and runs on at `end` with a slug, a task or an R-ID. */
function readId(project: Project, handle: string, text: string, end: number) {
  const sharing = matchSpecs(project, handle).filter((spec) => spec.supports('records'));
  // An id that no spec has is still sought as one, since its key alone would match them all.
  if (sharing.length === 0 && !project.derive(keysOf).has(keyOf(handle))) return undefined;
  const slug = SLUG.exec(text.slice(end))?.[0];
  const typed = `${handle}${text.slice(end).replaceAll('_', '-')}`;
  const whole = project.specsWithHandle(handle).filter(({ id }) => typed.startsWith(id));
  const longest = Math.max(
    handle.length + (slug?.length ?? 0),
    ...whole.map(({ id }) => id.length),
  );
  const named = sharing.filter(({ id }) => id.startsWith(typed.slice(0, longest)));
  const after = end + longest - handle.length;
  const [parts = '', task, criterion] = PARTS.exec(text.slice(after)) ?? [];
  const pattern = new RegExp(
    `\\b${handle}(?!\\d)${task ? `[-a-z\\d]*\\.${task}(?!\\d)` : ''}${criterion ? `[-a-z\\d.]*[ :,(]+${criterion}\\b` : ''}`,
    'i',
  );
  const id: NamedId = {
    // A slug that no spec has is one from before a change of title.
    specs: longest > handle.length && named.length > 0 ? named : sharing,
    task: task === undefined ? undefined : Number(task),
    criterion,
    mention: { whole: pattern, start: pattern, anywhere: pattern },
  };
  return { id, end: after + parts.length };
}

const keyOf = (id: string) => id.slice(0, id.indexOf('-')).toLowerCase();

const keysOf = ({ specs }: Project): ReadonlySet<string> =>
  new Set(
    specs
      .filter((spec) => spec.supports('records'))
      .flatMap(({ id, issue }) => [id, issue?.identifier ?? id].map(keyOf)),
  );

function wordOf(word: string): Word {
  const stem = /^([a-z]{4,}?)(?:ing|ed|ies|es|(?<!s)s|e|y)$/.exec(word)?.[1] ?? word;
  // The test of what stands before comes last, so that the engine can skip ahead to the letters.
  const atStart = (text: string) =>
    /^[a-z\d]/.test(text) ? `${spellings(text)}(?<![a-z\\d]${spellings(text)})` : spellings(text);
  const whole = new RegExp(`${atStart(word)}(?![a-z\\d])`, 'i');
  // R1 is not the start of R12.
  const isExact = /\d$/.test(word);
  return {
    whole,
    start: isExact ? whole : new RegExp(atStart(stem), 'i'),
    anywhere: isExact ? whole : new RegExp(spellings(stem), 'i'),
  };
}

/** A file may hold an accented letter as one character or as two. */
const spellings = (word: string): string =>
  `(?:${unique([word, word.normalize('NFD')])
    .map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
    .join('|')})`;
