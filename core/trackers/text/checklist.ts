import { applyEdits, replace, type TextEdit } from '../../base/edits';
import { slice, spanAt, type Span } from '../../base/text';
import { within } from '../../formats/sections';
import { criteriaOf } from '../../specs/criteria/criteria';
import type { Criterion } from '../../specs/criteria/criterion';
import { parseLabel } from '../../specs/criteria/criterion-label';
import { MAX_COMPARED } from '../../specs/freeze/drift';
import { matcher } from '../../specs/freeze/pairing';
import { SourceFile } from '../../workspace/source-file';
import { looseKey } from '../sync/units';

// In an issue the criteria are a checklist, as flowctl writes it: `- **R1:** Shows total. [user]`
// is `- [ ] Shows total. [user] [R1]`.

/** The first paragraph of a bullet. */
interface Bullet {
  /** Empty if it has none. */
  readonly box: Span;
  /** What follows the box. */
  readonly words: Span;
  readonly isNested: boolean;
}

const fileOf = (text: string) => SourceFile.of('body.md', text);
const keyOf = (text: string) => looseKey({ lead: '', text });

/** A box that is ticked in `current`, the issue's text, stays so while its words are the same. */
export function toChecklist(spec: string, current = ''): string {
  const [file, old] = [fileOf(spec), fileOf(current)];
  const ticked = new Set(
    bulletsIn(old, spanAt(0, current.length))
      .filter(({ box }) => /x/i.test(slice(current, box)))
      .map(({ words }) => keyOf(slice(current, words))),
  );
  const edits = bulletsIn(file, criteriaOf(file).section).map(({ box, words }) => {
    const text = slice(spec, words).replace(/^\*\*(R\d+[a-z]?):\*\* +(\S[^]*)$/, '$2 [$1]');
    const added = ticked.has(keyOf(text)) ? '[x] ' : '[ ] ';
    return replace(words, box.end > box.start ? text : added + text);
  });
  return applyEdits(spec, edits);
}

/** Gives an issue's checklist the form of these versions of its spec. Any other text stays. */
export function checklistReader(specs: readonly string[]): (issue: string) => string {
  const files = specs.map(fileOf);
  const criteria = files.flatMap((file) => criteriaOf(file).all);
  const names = new Set(files.map((file) => criteriaOf(file).section?.name));
  const own = files.flatMap((file) =>
    bulletsIn(file, criteriaOf(file).section).map((bullet) => ({
      hasBox: isBoxed(bullet),
      key: keyOf(slice(file.text, bullet.words)),
    })),
  );
  const keepsBoxes = own.length > 0 && own.every(({ hasBox }) => hasBox);
  const ownKeys = new Set(own.map(({ key }) => key));

  return (issue) => {
    const file = fileOf(issue);
    const section = file.sections.find(({ name }) => names.has(name)) ?? criteriaOf(file).section;
    // Under a heading that was renamed, only the boxes and ids tell which bullets are meant.
    const bullets = section
      ? bulletsIn(file, section)
      : bulletsIn(file, spanAt(0, issue.length)).filter(
          (bullet) =>
            isBoxed(bullet) &&
            tagsOf(issue, bullet).some((tag) => criteria.some(({ id }) => id === tag.id)),
        );
    const isOwn = ({ words }: Bullet) => ownKeys.has(keyOf(slice(issue, words)));
    const ids = identify(issue, bullets, criteria, isOwn);
    const edits = bullets.flatMap((bullet): TextEdit[] => {
      const { id, tag } = ids.get(bullet) ?? {};
      const box = keepsBoxes ? slice(issue, bullet.box) : '';
      return [
        replace(bullet.box, id ? `${box}**${id}:** ` : box),
        ...(tag ? [replace(tag, '')] : []),
      ];
    });
    return applyEdits(issue, edits);
  };
}

const isBoxed = ({ box }: Bullet) => box.end > box.start;

/** Which criterion each bullet is. The surest sign goes first, and takes its id. */
function identify(
  issue: string,
  bullets: readonly Bullet[],
  criteria: readonly Criterion[],
  isOwn: (bullet: Bullet) => boolean,
) {
  const found = new Map<Bullet, { id: string; tag?: Span }>();
  const missing = new Set(criteria.map(({ id }) => id));
  const take = (bullet: Bullet, sign: { id: string; tag?: Span }) => {
    found.set(bullet, sign);
    missing.delete(sign.id);
  };
  let rest = bullets.filter((bullet) => {
    const label = parseLabel(issue, bullet.words);
    const last =
      isBoxed(bullet) && !bullet.isNested && !isOwn(bullet)
        ? tagsOf(issue, bullet).at(-1)
        : undefined;
    const isTagged = last?.tag.end === bullet.words.end;
    if (label?.kind === 'read' && !(isTagged && label.emphasis === '')) missing.delete(label.id);
    else if (isTagged) take(bullet, last);
    else return !isOwn(bullet);
    return false;
  });
  // Someone typed on after the id or deleted the box, or it is in a sub-list.
  rest = rest.filter((bullet) => {
    const last = tagsOf(issue, bullet).findLast(({ id }) => missing.has(id));
    if (last) take(bullet, last);
    return !last;
  });
  // Someone deleted the id, and left most of the words.
  const match = matcher();
  const lost = criteria.filter(({ id }) => missing.has(id));
  const guesses = (Math.max(rest.length, lost.length) > MAX_COMPARED ? [] : lost)
    .flatMap(({ id, text }) =>
      rest.map((bullet) => {
        const now = { id, text: slice(issue, bullet.words), retired: false };
        return { id, bullet, score: match({ text }, now) };
      }),
    )
    .filter(({ score }) => score > 0.5)
    .sort((a, b) => b.score - a.score);
  for (const { id, bullet } of guesses)
    if (!found.has(bullet) && missing.has(id)) take(bullet, { id });
  return found;
}

/** Each `[R1]` that is no link, with the space before it. A tracker may escape the brackets. */
const tagsOf = (issue: string, { words }: Bullet) =>
  [...slice(issue, words).matchAll(/\s?\\?\[(R\d+[a-z]?)\\?\](?![([])/g)].map(
    ({ 0: whole, 1: id = '', index }) => ({ id, tag: spanAt(words.start + index, whole.length) }),
  );

function bulletsIn({ text, outline }: SourceFile, span: Span | undefined): Bullet[] {
  return (span ? within(outline.blocks, span) : []).flatMap(
    ({ kind, item, quoted, start, end }) => {
      if (kind !== 'paragraph' || quoted || item?.contentStart !== start) return [];
      if (!/[-*+]/.test(text.charAt(item.start))) return [];
      const written = text.slice(start, end).trimEnd();
      const box = spanAt(start, /^\\?\[[ xX]\\?\][ \t]+/.exec(written)?.[0].length ?? 0);
      return [
        {
          box,
          words: { start: box.end, end: start + written.length },
          isNested: item.parent !== undefined,
        },
      ];
    },
  );
}
