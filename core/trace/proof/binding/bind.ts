import { groupBy, unique } from '../../../base/collections';
import { once } from '../../../base/memo';
import { findSpan, lineAround } from '../../../base/text';
import type { Project, Spec } from '../../../specs/project';
import type { SourceFile } from '../../../workspace/source-file';
import { criteriaCited, specCited } from '../../citations/cited';
import { findCitations, type Cited } from '../../citations/find-citations';
import { findNamedCitations, namedCitationsOf } from '../../citations/named-citations';
import { titlesOf, type TestCase } from '../reports/test-cases';
import { parseTestSource, type Declaration } from './declarations';
import { chainOf, matcherFor, type Declared, type Matcher } from './match-titles';
import { asWords, findBareRids, specsNamed } from './named';
import { fileFinder, isCode, looksLikeTest } from './test-files';

/** The project's code, as binding needs it. */
export interface Sources {
  readonly files: readonly string[];
  /** Those that hold a citation. */
  readonly citing: readonly string[];
  readonly read: (file: string) => SourceFile | undefined;
}

export interface BoundTest {
  readonly test: TestCase;
  readonly file: string | undefined;
  /** Its own, or that of the nearest test or suite around it. */
  readonly declaration: Declaration | undefined;
  readonly criteria: readonly { readonly spec: Spec; readonly id: string }[];
}

/** Each test of one report with its place and its criteria. `home` is the spec of the task whose report it is. */
export type Binder = (tests: readonly TestCase[], home?: Spec) => BoundTest[];

export function binderFor(project: Project, sources: Sources): Binder {
  const filesOf = fileFinder(sources.files);
  const declaredIn = (files: readonly string[]) =>
    files.flatMap((path) => {
      const file = sources.read(path);
      return (
        file?.derive(sourceOf).declarations.map((declaration) => ({ file, declaration })) ?? []
      );
    });
  // node:test names no file before Node 22.
  const anywhere = once(() => {
    const files = [...sources.files.filter(looksLikeTest), ...sources.citing.filter(isCode)];
    return matcherFor(declaredIn(unique(files).sort()), false);
  });
  const matchers = new Map<readonly string[], Matcher<SourceFile>>();
  function locate(test: TestCase) {
    const files = filesOf(test);
    if (files.length > 0 && !matchers.has(files))
      matchers.set(files, matcherFor(declaredIn(files), true));
    return (matchers.get(files) ?? anywhere())(titlesOf(test.name));
  }

  return (tests, home) => {
    const places = new Map<TestCase, readonly Declared<SourceFile>[]>();
    for (const alike of groupBy(tests, ({ name, origins }) => [name, ...origins].join()).values()) {
      const found = alike[0] ? locate(alike[0]) : [];
      // Tests with one name are reported in the order of their files and lines.
      for (const [index, test] of alike.entries())
        places.set(test, found.length === alike.length ? found.slice(index, index + 1) : found);
    }
    const named = new Map(tests.map((test) => [test, citedByName(project, test)]));
    const rows = rowsOf(tests, places, named);

    return tests.map((test): BoundTest => {
      const found = places.get(test) ?? [];
      const whole = found.length === 0 ? filesThatFailed(test, filesOf) : [];
      const files =
        found.length > 0 ? found.map(({ file }) => file.path) : [...whole, ...filesOf(test)];
      const file = unique(files).length === 1 ? files[0] : undefined;
      const criteriaAt = (place: Declared<SourceFile> | undefined, titles: readonly string[]) => {
        const source = place?.file ?? (file === undefined ? undefined : sources.read(file));
        const inSource = (place ? citedAround(project, place) : []).filter(
          (cited) => cited.inComment || !place || !rows.get(place.declaration)?.has(keyOf(cited)),
        );
        const spec = once(() => clearSpec(project, titles, test.origins, source, home));
        return [...(named.get(test) ?? []), ...bareIn(titles), ...inSource].flatMap((cited) => {
          const owner = cited.spec === undefined ? spec() : specCited(project, cited);
          const live = owner ? criteriaCited(owner, { ...cited, spec: '' }) : [];
          return owner
            ? live.flatMap(({ id, retired }) => (retired ? [] : `${owner.id}\0${id}`))
            : [];
        });
      };
      const titles = titlesOf(test.name);
      // Where several declarations fit, only what they all cite is sure.
      const [first = criteriaAt(undefined, titles), ...others] = found.map((place) =>
        criteriaAt(place, titles),
      );
      const keys = [
        ...first.filter((key) => others.every((other) => other.includes(key))),
        ...declaredIn(whole).flatMap((place) => {
          const own = chainOf(place.declaration).map(({ title }) => title);
          return place.declaration.kind === 'test' ? criteriaAt(place, own) : [];
        }),
      ];
      return {
        test,
        file,
        declaration: found.length === 1 ? found[0]?.declaration : undefined,
        criteria: unique(keys)
          .sort()
          .flatMap((key) => {
            const [specId = '', id = ''] = key.split('\0');
            const spec = project.spec(specId);
            return spec ? [{ spec, id }] : [];
          }),
      };
    });
  };
}

type Mention = Cited | (Omit<Cited, 'spec'> & { readonly spec?: undefined });

const keyOf = ({ spec, first, last }: Mention) => [spec, first, last].join();

const sourceOf = ({ text }: SourceFile) => parseTestSource(text);

const isIdentifier = (title: string) => !/\s/.test(title.replace(/\[.*/s, ''));

const citedByName = (project: Project, { name, origins }: TestCase): Cited[] => [
  ...findNamedCitations(project, name),
  ...[name, ...origins.map((origin) => origin.replace(/^(?:\/|\w:).*[\\/]/, ''))].flatMap(
    findCitations,
  ),
  ...[name, ...titlesOf(name)].filter(isIdentifier).map(asWords).flatMap(findCitations),
];

/** What stands in brackets is a parameter, such as a register or a rook's move. */
const bareIn = (titles: readonly string[]): Mention[] =>
  titles.flatMap((title) => {
    if (!isIdentifier(title)) return findBareRids(title);
    const own = title.replace(/(?<=\w)\[.*/s, '');
    const cited = new Set(findCitations(own).map(({ first }) => first));
    return findBareRids(asWords(own)).filter(({ first }) => !cited.has(first));
  });

/** By declaration, what its cases cite by name. In a table of cases, such a citation is that row's alone. */
function rowsOf(
  tests: readonly TestCase[],
  places: ReadonlyMap<TestCase, readonly Declared<SourceFile>[]>,
  named: ReadonlyMap<TestCase, readonly Cited[]>,
) {
  const rows = new Map<Declaration, Set<string>>();
  for (const test of tests) {
    for (const { declaration } of places.get(test) ?? []) {
      const keys = rows.get(declaration) ?? new Set();
      for (const cited of named.get(test) ?? []) keys.add(keyOf(cited));
      rows.set(declaration, keys);
    }
  }
  return rows;
}

function citedAround(project: Project, { file, declaration }: Declared<SourceFile>) {
  const known = project.derive(mentionsByFile);
  const mentions = known.get(file) ?? mentionsByDeclaration(project, file);
  known.set(file, mentions);
  return ([...chainOf(declaration), WHOLE_FILE] as const).flatMap(
    (each) => mentions.get(each) ?? [],
  );
}

const WHOLE_FILE = Symbol('whole file');

const mentionsByFile = () => new WeakMap<SourceFile, ReturnType<typeof mentionsByDeclaration>>();

/** Each belongs to the innermost declaration. Of a suite's body, only what precedes its first test counts. */
function mentionsByDeclaration(project: Project, file: SourceFile) {
  const { declarations, comments } = file.derive(sourceOf);
  const inComment = ({ start }: { start: number }) => findSpan(comments, start) !== undefined;
  const mentions = [
    ...findCitations(file.text),
    ...namedCitationsOf(project, file),
    ...comments.flatMap(({ start, end }) =>
      findBareRids(file.text.slice(start, end)).map((rid) => ({
        ...rid,
        start: start + rid.start,
      })),
    ),
  ].map((mention): Mention & { start: number; inComment: boolean } => ({
    ...mention,
    inComment: inComment(mention),
  }));
  // Kiro heads a file that tests one property with that property's tag.
  const properties = unique(file.text.match(/\bProperty \d+/g) ?? []);
  const isTag = (start: number) =>
    properties.length === 1 &&
    inComment({ start }) &&
    file.text.slice(lineAround(file.text, start).start, start).includes('Validates');
  return groupBy(mentions, ({ start }) => {
    const last = declarations.findLast(({ span }) => span.start <= start);
    if (!last && isTag(start)) return WHOLE_FILE;
    const owner = chainOf(last).findLast(({ span }) => start < span.end);
    return owner?.kind === 'suite' && owner !== last ? undefined : owner;
  });
}

/** The nearest of the titles, the file's name and its text that names any spec decides. */
function clearSpec(
  project: Project,
  titles: readonly string[],
  origins: readonly string[],
  file: SourceFile | undefined,
  home: Spec | undefined,
): Spec | undefined {
  const names = [
    ...titles.toReversed(),
    ...(file ? [file.path] : []),
    ...origins.filter((origin) => !/^(?:\/|\w:)/.test(origin)),
  ];
  const inNames = names
    .map((name) => specsNamed(project, `${name} ${asWords(name)}`))
    .find((specs) => specs.length > 0);
  const specs = inNames ?? (file ? specsInFile(project, file) : []);
  if (specs.length === 1) return specs[0];
  return home && (specs.length === 0 || specs.includes(home)) ? home : undefined;
}

function specsInFile(project: Project, file: SourceFile): Spec[] {
  const known = project.derive(specsByFile);
  const specs =
    known.get(file) ??
    unique([
      ...specsNamed(project, file.text),
      ...findCitations(file.text).flatMap((cited) => specCited(project, cited) ?? []),
    ]);
  known.set(file, specs);
  return specs;
}

const specsByFile = () => new WeakMap<SourceFile, Spec[]>();

/** A file that cannot be loaded is reported as one failed test with its name, and in Go as `TestMain`. */
function filesThatFailed(test: TestCase, filesOf: (test: TestCase) => readonly string[]) {
  if (test.outcome !== 'failed') return [];
  if (test.name === 'TestMain') return filesOf(test);
  const files = /\.\w+$|^test_/.test(test.name) ? filesOf({ ...test, origins: [test.name] }) : [];
  const isOwn = files.every((file) => filesOf(test).length === 0 || filesOf(test).includes(file));
  return files.length === 1 && isOwn ? files : [];
}
