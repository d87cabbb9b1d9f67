import { unique } from '../../base/collections';
import { once } from '../../base/memo';
import { findAll, lineAround, spanAt, type Span } from '../../base/text';
import { isTestCode } from '../../evidence/path-classes';
import type { Project, Spec } from '../../specs/project';
import type { SourceFile } from '../../workspace/source-file';
import type { SourceCitation } from './find-citations';
import { criteriaUnder, findNames, folderSpecsOf, specNamed, type WrittenName } from './spec-names';
import { criteriaWritten, LABEL, matchAt, PREFIX, readIds, type WrittenId } from './written-ids';

export function namedCitationsOf(project: Project, file: SourceFile): readonly SourceCitation[] {
  const known = project.derive(citationsByFile);
  const found = known.get(file) ?? findNamedCitations(project, file.text, file.path);
  known.set(file, found);
  return found;
}

const citationsByFile = () => new WeakMap<SourceFile, readonly SourceCitation[]>();

/**
 * The citations of criteria that have no R-ID, one for each criterion, in order. "1.2" is too common
 * to stand for itself, so only the project's own names and ids count.
 */
export function findNamedCitations(project: Project, text: string, path = ''): SourceCitation[] {
  if (folderSpecsOf(project).length === 0) return [];
  const names = findNames(project, text);
  const full = names.flatMap((name) => [
    ...citedById(project, text, name),
    ...citedByName(project, text, name),
  ]);
  const taken = new Set(full.map(({ start }) => start));
  const markers = once(() => findMarkers(project, text, names, full));
  const bare = findAll(text, BARE).flatMap(({ 0: label, index }) => {
    const ids = readIds(text, index + label.length).filter(({ start }) => !taken.has(start));
    for (const { start } of ids) taken.add(start);
    if (ids.length === 0 || OTHER_OWNER.test(text.slice(Math.max(0, index - 80), index))) return [];
    const spec = markers().length > 0 ? specAt(text, index, markers()) : specOfPath(project, path);
    return spec ? cite(spec, spanAt(index, label.length), ids) : [];
  });
  return [...full, ...bare].sort((a, b) => a.start - b.start);
}

const BARE = new RegExp(
  String.raw`(?<![A-Za-z\d])(?:${LABEL}[*_]{0,2}[:：]?[*_]{0,2} ?(?=\d)|(?=${PREFIX}[-_]?\d))`,
  'gi',
);
/** As in `023/FR-003` and `old-spec:FR-003`, where that spec or that id is gone. */
const OTHER_OWNER = /(?:[\p{L}\p{N}][/:]|\b\d{3}-[\w-]+ |\bspec \d+ )$/u;

const LEAD = new RegExp(
  String.raw`[*\x60]{0,2}(?<joint>[:：#/_]| > |[,:]? \(?|)(?<label>(?:${LABEL}|R)[:_]? ?)?`,
  'iy',
);

function citedById(project: Project, text: string, name: WrittenName): SourceCitation[] {
  const { 0: lead = '', groups: { joint = '', label } = {} } = matchAt(LEAD, text, name.end) ?? {};
  const ids = readIds(text, name.end + lead.length);
  const spec = ids[0] && specNamed(project, name.key);
  if (!ids[0] || !spec) return [];
  // "oauth 2.0" and "http/1.1" are versions.
  const isMarked = label !== undefined || /^\D/.test(ids[0].id) || /^[:：#]$/.test(joint);
  return isMarked || (!name.isPlain && /^[ _]$/.test(joint)) ? cite(spec, name, ids) : [];
}

const BEFORE_NAME = /(?:[:：#] ?|\/| > |(?<identifier>_+))(?:Requirement: )?["'`]?/y;
const WORD = /[^\p{L}\p{N}\n]{0,4}([\p{L}\p{N}]+)/uy;

/** A capability and then a requirement's name, word for word. */
function citedByName(project: Project, text: string, name: WrittenName): SourceCitation[] {
  const known = criteriaUnder(project, name.key);
  const lead = known[0] && matchAt(BEFORE_NAME, text, name.end);
  if (!lead) return [];
  const isIdentifier = lead.groups?.identifier !== undefined;
  // `auth/session-expiry` is a path, and `auth_session_expiry` any variable.
  if (isIdentifier && !/test_?$/i.test(text.slice(Math.max(0, name.start - 5), name.start)))
    return [];
  const start = name.end + lead[0].length;
  const endOf = (words: readonly string[]) => {
    let at = start;
    for (const word of words) {
      const match = matchAt(WORD, text, at);
      if (match?.[1]?.toLowerCase() !== word) return undefined;
      at += match[0].length;
    }
    const isSentence = /^\P{Ll}/u.test(text.charAt(start)) && text.slice(start, at).includes(' ');
    const isSure = isIdentifier || isSentence || (words.length > 1 && !lead[0].startsWith('/'));
    const isAlone = lead[0].startsWith(':') && /^\p{Lu}/u.test(text.charAt(start));
    const isComment = /^\s*(?:\/[/*]|[*#])|['"`]$/.test(
      text.slice(Math.max(lineAround(text, start).start, start - 200), name.start),
    );
    return isSure || (isAlone && isComment) ? at : undefined;
  };
  const found = known.flatMap(({ spec, criterion, words }) => {
    const end = endOf(words);
    return end === undefined ? [] : [citation(spec, criterion.id, name, { start, end })];
  });
  return found.filter(({ end }) => end === found[0]?.end);
}

const cite = (spec: Spec, name: Span, ids: readonly WrittenId[]) =>
  ids.flatMap((written) =>
    criteriaWritten(spec, written).map(({ id }) => citation(spec, id, name, written)),
  );

const citation = (spec: Spec, id: string, name: Span, { start, end }: Span): SourceCitation => ({
  spec: spec.id,
  first: id,
  start,
  end,
  name,
  task: undefined,
  lastStart: end,
  inIdentifier: false,
  loose: false,
});

/** Words that say which spec the code is about. That of a spec which is gone has none. */
interface Marker {
  readonly start: number;
  readonly spec: Spec | undefined;
}

const DECLARED =
  /(?<![A-Za-z])(?:(?<tag>Feature|Spec)\*{0,2}: ?\*{0,2} ?(?![\w./]*specs\/)|specs\/)(?<name>[\p{L}\p{N}][\p{L}\p{N}_-]{0,200})(?<property>\*{0,2}, Property)?/giu;

function findMarkers(
  project: Project,
  text: string,
  names: readonly WrittenName[],
  full: readonly SourceCitation[],
): Marker[] {
  const declared = findAll(text, DECLARED).flatMap(({ index: start, groups = {} }) => {
    const { name = '', property } = groups;
    const spec = specNamed(project, name);
    return spec || property || name.includes('-') ? [{ start, spec }] : [];
  });
  const suites = names.flatMap(({ start, end, key, isPlain }) => {
    const before = text.slice(Math.max(0, start - 12), start);
    const isTitle = /(?:describe|suite|context)\( ?['"`]$/.test(before);
    const rest = isPlain ? /['"`]/ : /[^\w-]/;
    const isClass = !isPlain && /class Test_?$/.test(before);
    const isNamed = isClass || (isTitle && rest.test(text.charAt(end)));
    const spec = isNamed ? specNamed(project, key) : undefined;
    return spec ? [{ start, spec }] : [];
  });
  const cited = full.map(({ name, spec }) => ({ start: name.start, spec: project.spec(spec) }));
  return [...declared, ...suites, ...cited].sort((a, b) => a.start - b.start);
}

const MAX_LINES = 2000;

/** The file's one spec. Of several, the one on the line, in its comment, or on a block around it. */
function specAt(text: string, offset: number, markers: readonly Marker[]): Spec | undefined {
  const specs = unique(markers.map(({ spec }) => spec));
  if (specs.length === 1) return specs[0];
  let line = lineAround(text, offset);
  let [depth, isHead] = [Infinity, true];
  for (let count = 0; count < MAX_LINES; count++) {
    const written = text.slice(line.start, line.end);
    const indent = written.search(/\S/);
    const isComment = /^\s*(?:\/[/*]|[*#@]|"""|'''|Feature|Property|Validates)/.test(written);
    const opens = indent >= 0 && indent < depth && (count === 0 || !isComment);
    isHead = opens || (isHead && isComment);
    if (opens) depth = /^\s+\*/.test(written) ? indent - 1 : indent;
    const { start, end } = line;
    const own = isHead ? markers.filter((each) => start <= each.start && each.start < end) : [];
    const nearest = own.findLast((each) => each.start < offset) ?? own[0];
    if (nearest || start === 0) return nearest?.spec;
    line = lineAround(text, start - (text[start - 2] === '\r' ? 2 : 1));
  }
  return undefined;
}

/** A test in `user-login.test.ts` or under `user-login/`. One word would say too little. */
function specOfPath(project: Project, path: string): Spec | undefined {
  const names = isTestCode(path) ? findNames(project, path) : [];
  const [spec, other] = unique(
    names
      .filter(({ end, isPlain }) => !isPlain && /^(?:[./]|_test\.)/.test(path.slice(end)))
      .map(({ key }) => specNamed(project, key)),
  );
  return other ? undefined : spec;
}
