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
  const listed = numbered.map((each) => readGroup(file, each));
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
  if (named.length > 0) return named;
  const shaped = numbered.filter(({ word, inner }) =>
    inner.some(({ title }) => word !== '' || IS_CRITERIA.test(title)),
  );
  return maxBy([...groupBy(shaped, ({ word }) => word).values()], ({ length }) => length) ?? [];
}

function readGroup(file: SourceFile, { heading, id, idSpan, inner }: Numbered): Group {
  const { span, line } = heading;
  const itemsUnder = (each: ProseHeading): Criterion[] => {
    const below = inner.filter(
      ({ line: { start } }) => each.line.start < start && start < each.span.end,
    );
    return [each, ...below].flatMap((part, at) => {
      // `##### 4.1` gives ids such as 4.1.2.
      const [own = id] = new RegExp(String.raw`^${id}\.\d+`).exec(part.title) ?? [];
      const end = below[at]?.line.start ?? each.span.end;
      return readItems(file, { start: part.line.end, end }, own);
    });
  };
  const named = inner.filter(
    ({ title, level }) => level === inner[0]?.level && IS_CRITERIA.test(title),
  );
  const direct = { start: line.end, end: inner[0]?.line.start ?? span.end };
  const lists =
    named.length > 0
      ? [named.flatMap(itemsUnder)]
      : [readItems(file, direct, id), ...inner.map(itemsUnder)];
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
  const items = marked.filter(({ groups: { indent = '' } = {} }) =>
    indent.includes('\t') ? indent.length <= depth : indent.length < depth + 2,
  );
  return items.map(({ 0: marker, index, groups: { indent = '', number = '' } = {} }, at) => {
    const start = list.start + index;
    const next = items[at + 1];
    const lead = spanAt(start, marker.length);
    const span = entryFrom(file, lead, next ? list.start + next.index : list.end);
    return new Criterion(
      number.includes('.') ? number : `${group}.${number}`,
      spanAt(start + indent.length, number.length),
      span,
      undefined,
      () => wordsIn(file, { start: lead.end, end: span.end }),
    );
  });
}

/** A bugfix spec has lines such as `2.1 WHEN …`, under headings without a number. */
function readBugfix(file: SourceFile): Group[] {
  const headings = headingsOf(file);
  return headings.flatMap(({ line, span, title, titleStart }, at) => {
    const end = headings[at + 1]?.line.start ?? span.end;
    const items = readItems(file, { start: line.end, end }, '');
    const id = items[0]?.id.split('.')[0];
    const criteria = id ? items.filter((each) => each.id.startsWith(`${id}.`)) : [];
    return id
      ? [{ id, title, idSpan: spanAt(titleStart, title.length), span: { ...span, end }, criteria }]
      : [];
  });
}
