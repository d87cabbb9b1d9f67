import { unique } from '../../base/collections';
import { findCitations, type Cited } from '../citations/find-citations';

/** The ids in a commit's message, in lower case. No project is known here, so `utf-8` is among them. */
export interface Named {
  /** Those in its subject and its `Task:` lines, which say what the commit is for. */
  readonly claimed: readonly string[];
  /** The others. */
  readonly mentioned: readonly string[];
  readonly cited: readonly Cited[];
}

const ID =
  /(?<![a-z0-9])([a-z][a-z0-9]{0,9}-\d{1,9}(?:-[a-z0-9]{1,60}){0,40})(?:\.(\d{1,6})(?!\w|\.\d)((?:(?: ?[/,+&] ?\.|[-–]\.?|\.\.)\d{1,3}(?![\w-])){0,30}))?/g;
const MAX_RANGE = 30;

export function parseMessage(message: string): Named {
  const text = message.toLowerCase();
  const claimed = idsIn(text.match(/^\s*.+|(?<=\n)[ \t]*tasks?:.*/g)?.join('\n') ?? '');
  return {
    claimed,
    mentioned: idsIn(text).filter((id) => !claimed.includes(id)),
    cited: findCitations(message).map(({ spec, first, last }) => ({ spec, first, last })),
  };
}

const idsIn = (text: string) =>
  unique(
    [...text.matchAll(ID)].flatMap(([, spec = '', first, more = '']) =>
      first ? numbersOf(Number(first), more).map((number) => `${spec}.${number}`) : spec,
    ),
  );

/** `fn-7.1/.3` is two tasks, and `fn-7.1-3` is three. */
function numbersOf(first: number, more: string): number[] {
  const numbers = [first];
  for (const [, joint = '', digits] of more.matchAll(/(\D+)(\d+)/g)) {
    const [from, to] = [numbers.at(-1) ?? first, Number(digits)];
    if (/[/,+&]/.test(joint)) numbers.push(to);
    else if (to - from <= MAX_RANGE) for (let n = from + 1; n <= to; n++) numbers.push(n);
  }
  return numbers;
}
