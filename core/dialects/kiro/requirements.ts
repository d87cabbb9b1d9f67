import { groupBy, maxBy } from '../../base/collections';
import { findAll, slice, spanAt, type Span } from '../../base/text';
import type { Criteria } from '../../specs/criteria/criteria';
import { Criterion, type Group } from '../../specs/criteria/criterion';
import type { SourceFile } from '../../workspace/source-file';
import { criteriaFrom } from '../folders/folder-spec';
import { entryFrom, headingsOf, proseOf, wordsIn, type ProseHeading } from '../folders/prose';

export interface Requirements {
  readonly groups: readonly Group[];
  readonly criteria: Criteria;
}

export const requirementsOf = (file: SourceFile | undefined): Requirements =>
  file?.derive(parseRequirements) ?? NONE;

const NONE: Requirements = { groups: [], criteria: criteriaFrom([]) };

export const REQUIREMENT_WORD = String.raw`(?:Requirements?|Reqs?\.?|Requisitos?|Requerimientos?|Anforderung(?:en)?|Exigences?|Требовани[ея]|需求|要件|요구사항)`;

const IS_REQUIREMENT = new RegExp(`^${REQUIREMENT_WORD}$`, 'iu');
const NUMBERED =
  /^(?:\*\*)?(?<word>\p{L}[\p{L}.]{0,29})?\s{0,8}(?<id>\d{1,4})(?![\dA-Za-z]|[.-]\d)/u;
const IS_CRITERIA =
  /accept|aceptaci|aceita|akzeptanz|criteri|critère|критери|验收|驗收|受け?入れ?|수용|인수/i;

interface Numbered {
  readonly heading: ProseHeading;
  readonly word: string;
  readonly id: string;
  readonly idSpan: Span;
  /** The headings in its section. */
  readonly inner: readonly ProseHeading[];
}

function parseRequirements(file: SourceFile): Requirements {
  const numbered = findRequirements(file);
  const all = numbered.map((each) => readGroup(file, each));
  const withItems = new Set(all.flatMap(({ id, criteria }) => (criteria.length > 0 ? id : [])));
  // A later "Requirement 2, notes" only speaks of it.
  const listed = all.filter(({ id, criteria }) => criteria.length > 0 || !withItems.has(id));
  const groups = listed.some(({ criteria }) => criteria.length > 0) ? listed : readBugfix(file);
  return { groups, criteria: criteriaFrom(groups.flatMap(({ criteria }) => criteria)) };
}

/** Headings such as "1. Title" and "Phase 1" also head free text, so there the shape must say so. */
function findRequirements(file: SourceFile): readonly Numbered[] {
  const headings = headingsOf(file);
  const numbered = headings.flatMap((heading, at): Numbered[] => {
    const match = NUMBERED.exec(heading.title);
    if (!match) return [];
    const { word = '', id = '' } = match.groups ?? {};
    const inner: ProseHeading[] = [];
    for (let next; (next = headings[++at]) && next.level > heading.level;) inner.push(next);
    const idSpan = spanAt(heading.titleStart + match[0].length - id.length, id.length);
    return [{ heading, word: word.toLowerCase(), id, idSpan, inner }];
  });
  const named = numbered.filter(({ word }) => IS_REQUIREMENT.test(word));
  // "Requirements 2026" is the title above them.
  if (named.length > 0)
    return named.filter(({ heading, word }, at) => {
      const next = named[at + 1];
      return !next || next.word === word || next.heading.line.start >= heading.span.end;
    });
  const shaped = numbered.filter(({ word, inner }) =>
    inner.some(({ title }) => word !== '' || IS_CRITERIA.test(title)),
  );
  return maxBy([...groupBy(shaped, ({ word }) => word).values()], ({ length }) => length) ?? [];
}

function readGroup(file: SourceFile, { heading, id, idSpan, inner }: Numbered): Group {
  const { span, line } = heading;
  const direct = readItems(file, { start: line.end, end: inner[0]?.line.start ?? span.end }, id);
  const sections: { title: string; isNumbered: boolean; items: Criterion[][] }[] = [];
  let sectionEnd = 0;
  for (const [at, part] of inner.entries()) {
    // `##### 4.1` gives ids such as 4.1.2.
    const own = /^\d{1,4}\.\d{1,4}/.exec(part.title)?.[0];
    const isNumbered = own?.startsWith(`${id}.`) ?? false;
    if (part.line.start >= sectionEnd) {
      sections.push({ title: part.title, isNumbered, items: [] });
      sectionEnd = part.span.end;
    }
    const list = { start: part.line.end, end: inner[at + 1]?.line.start ?? span.end };
    const isList = isNumbered && !IS_CRITERIA.test(part.title);
    sections.at(-1)?.items.push(readItems(file, list, own && isList ? own : id));
  }
  const itemsOf = (chosen: typeof sections) => chosen.flatMap(({ items }) => items.flat());
  const named = sections.filter(({ title }) => IS_CRITERIA.test(title));
  const lists =
    named.length > 0
      ? [itemsOf(named)]
      : [
          direct,
          itemsOf(sections.filter(({ isNumbered }) => isNumbered)),
          ...sections.map((each) => itemsOf([each])),
        ];
  return {
    id,
    idSpan,
    span,
    title: wordsIn(file, { start: idSpan.end, end: line.end }).replace(/^[\s.:：—–*-]+|\*\*$/g, ''),
    criteria: lists.find(({ length }) => length > 0) ?? [],
  };
}

const ITEM =
  /^(?<indent>[ \t]{0,12})(?<number>\d{1,4}(?:\.\d{1,4}){0,2})(?:[.)．]?[^\S\r\n]|[.．、](?=[^\d\s]))/gm;

/** The numbered items of one list, by the number that is typed. Those that are indented further are parts. */
function readItems(file: SourceFile, list: Span, group: string): Criterion[] {
  const prose = proseOf(file);
  const marked = findAll(slice(prose, list), ITEM).filter(({ 0: marker }) =>
    /[.)．、]/.test(marker),
  );
  const depth = marked[0]?.groups?.indent?.length ?? 0;
  const isWhole = marked[0]?.groups?.number?.includes('.') ?? false;
  const items = marked.filter(
    ({ 0: marker, groups: { indent = '', number = '' } = {} }) =>
      (indent.includes('\t') ? indent.length <= depth : indent.length < depth + 2) &&
      // A wrapped line may start with "1.5 seconds".
      (group === '' || !number.includes('.') || isWhole || isWholeItem(marker, group)),
  );
  // Markdown counts a list that is typed `1.`, `1.`, `1.`, and so do those who cite it.
  const isCounted = items.every(({ groups }) => groups?.number === '1');
  return items.map(({ 0: marker, index, groups: { indent = '', number = '' } = {} }, at) => {
    const start = list.start + index;
    const next = items[at + 1];
    const lead = spanAt(start, marker.length);
    const span = entryFrom(file, lead, next ? list.start + next.index : list.end);
    return new Criterion(
      number.includes('.') ? number : `${group}.${isCounted ? at + 1 : number}`,
      spanAt(start + indent.length, number.length),
      span,
      undefined,
      () => wordsIn(file, { start: lead.end, end: span.end }),
    );
  });
}

const isWholeItem = (marker: string, group: string) =>
  marker.trimStart().startsWith(`${group}.`) && /\d[.)．]\s$/.test(marker);

/** A bugfix spec has lines such as `2.1 WHEN …`, under headings without a number. */
function readBugfix(file: SourceFile): Group[] {
  const headings = headingsOf(file);
  const isBugfix = /(?:^|\/)bugfix\.md$/i.test(file.path);
  const groups: (Group & { span: Span; criteria: Criterion[] })[] = [];
  for (const [at, { line, span, title, titleStart }] of headings.entries()) {
    const end = headings[at + 1]?.line.start ?? span.end;
    const items = readItems(file, { start: line.end, end }, '');
    const id = items[0]?.id.split('.')[0];
    if (!id) continue;
    // Its list may go on under another heading.
    if (groups.at(-1)?.id !== id) {
      const idSpan = spanAt(titleStart, title.length);
      const needsNoTask = id === '1' && (isBugfix || IS_DEFECT.test(title));
      groups.push({ id, title, idSpan, span, criteria: [], needsNoTask });
    }
    const group = groups.at(-1);
    if (!group) continue;
    group.span = { start: group.span.start, end };
    for (const item of items) if (item.id.startsWith(`${id}.`)) group.criteria.push(item);
  }
  return groups;
}

const IS_DEFECT = /defect|current behaviou?r|comportamiento actual|当前行为|缺陷|現在の|不具合/i;

/** What the first heading says besides "Requirements Document". */
export function titleOf(file: SourceFile | undefined): string | undefined {
  const [first] = file ? headingsOf(file) : [];
  if (first?.level !== 1) return undefined;
  const title = first.title.slice(0, 300);
  const [, lead = title, rest = ''] = /^(.*?)(?:[:：]| [-–—] )(.*)$/.exec(title) ?? [];
  if (NAMES_DOCUMENT.test(lead)) return rest.trim() || undefined;
  return NAMES_DOCUMENT.test(rest) ? lead.trim() : title;
}

const NAMES_DOCUMENT = /requirements?|requisitos|requerimientos|bugfix|需求|要件|요구사항/i;
