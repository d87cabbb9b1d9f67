import { findAll, spanAt } from '../../base/text';
import type { Criteria } from '../../specs/criteria/criteria';
import { Criterion, type Group } from '../../specs/criteria/criterion';
import type { SourceFile } from '../../workspace/source-file';
import { criteriaFrom } from '../folders/folder-spec';
import { entryFrom, headingsOf, proseOf, wordsIn } from '../folders/prose';

/** `FR-001`, `FR-008a`, `SC-1`, and `FR-011-001` with the spec's number. */
export const CRITERION_ID = String.raw`(?:N?FR|SC)-\d{1,4}(?:-\d{1,4})?[a-z]?(?![A-Za-z\d])`;

const NO_CRITERIA = criteriaFrom([]);

export const criteriaOf = (file: SourceFile | undefined): Criteria =>
  file?.derive(parseCriteria) ?? NO_CRITERIA;

export const storiesOf = (file: SourceFile | undefined): readonly Group[] =>
  file?.derive(parseStories) ?? [];

const NOTE = String.raw`[ \t]{0,4}[_*]{0,2}[(（[][^\r\n]{0,200}?[)）\]][_*]{0,2}`;
/** Without the colon it is prose, as in `- FR-005 default is …`. */
const DEFINITION = new RegExp(
  String.raw`^(?<indent>[ \t]{0,12})[-*+][ \t]{1,8}[*_~]{0,4}(?<id>${CRITERION_ID})[*_~]{0,4}(?:${NOTE})?[ \t]{0,4}[:：](?:\*\*(?=\s))?`,
  'gm',
);
/** Where a spec's answers and assumptions speak of its requirements, in the same shape. */
const IS_COMMENTARY = /^(?:clarifications|assumptions|change ?log|traceability)\b/i;

function parseCriteria(file: SourceFile): Criteria {
  const prose = proseOf(file);
  const commentary = headingsOf(file).filter(({ title }) => IS_COMMENTARY.test(title));
  const matches = findAll(prose, DEFINITION).filter(
    ({ index }) => !commentary.some(({ span }) => span.start <= index && index < span.end),
  );
  return criteriaFrom(
    matches.map(({ 0: label, index, groups: { id = '', indent = '' } = {} }, at) => {
      const lead = spanAt(index, label.length);
      const below = prose.slice(lead.end, matches[at + 1]?.index);
      const sibling = below.search(new RegExp(String.raw`[\r\n][ \t]{0,${indent.length}}[-*+]\s`));
      const span = entryFrom(file, lead, lead.end + (sibling < 0 ? below.length : sibling));
      return new Criterion(id, spanAt(index + label.indexOf(id), id.length), span, undefined, () =>
        wordsIn(file, { start: lead.end, end: span.end }),
      );
    }),
  );
}

const STORY =
  /^(?:\*\*)?(?:User\s+Story|US-?|ユーザー?ストーリー?|用户故事|使用者故事|Historia\s+de\s+Usuario|사용자\s*스토리)\s{0,4}(\d{1,3}[a-z]?)(?![A-Za-z\d]|\.\d)/iu;
/** In any other language, the priority shows that it is one. */
const PRIORITISED = /^[\p{L} ]{1,40}?(\d{1,3})\s{0,4}[-–—:：](?=.*[(（][^()]{0,30}\bP\d[)）])/u;

function parseStories(file: SourceFile): Group[] {
  const stories: Group[] = [];
  for (const { title, titleStart, span } of headingsOf(file)) {
    const [lead, number] = STORY.exec(title) ?? PRIORITISED.exec(title) ?? [];
    // A heading within a story, such as "User Story 1 tests", is a part of it.
    if (!lead || !number || span.start < (stories.at(-1)?.span.end ?? 0)) continue;
    stories.push({
      id: `US${number.replace(/^0+(?=\d)/, '')}`,
      title: title.slice(lead.length).replace(/^[\s.:：—–*-]+|\*\*/g, ''),
      idSpan: spanAt(titleStart + lead.lastIndexOf(number), number.length),
      span,
      criteria: [],
    });
  }
  return stories;
}
