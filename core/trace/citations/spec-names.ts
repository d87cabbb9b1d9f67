import { groupBy, unique } from '../../base/collections';
import { findAll, spanAt, type Span } from '../../base/text';
import type { Project, Spec } from '../../specs/project';

// The names by which code refers to specs that have no R-IDs.

/** A name as it stands in a text. */
export interface WrittenName extends Span {
  /** Equal for `user-login`, `user_login` and `UserLogin`. */
  readonly key: string;
  /** It is one word or a number, so it may well stand there for another reason. */
  readonly isPlain: boolean;
}

/** The specs that code cites by their folder's name. */
export const folderSpecsOf = (project: Project): readonly Spec[] => project.derive(listFolderSpecs);

const listFolderSpecs = (project: Project) =>
  [...project.catalog.tasksBySpec].flatMap(([id, taskFiles]) => {
    const spec = taskFiles.length === 0 ? project.entry(id) : undefined;
    return spec && !spec.supports('records') && spec.exists ? [spec] : [];
  });

export const wordsOfName = (name: string): string[] =>
  name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

const keyOf = (name: string) => wordsOfName(name).join('');

/** Each name of a spec or a capability that stands in the text as a whole, in order. */
export function findNames(project: Project, text: string): WrittenName[] {
  const { pattern, plain } = project.derive(vocabularyOf);
  return findAll(text, pattern).flatMap(({ 0: written, index }) => {
    const before = text.slice(Math.max(0, index - 5), index);
    // `login` is not named by `admin-login`, `admin_login` or `AdminLogin`.
    const isWhole = !/[\p{L}\p{N}][-_]?$/u.test(before) || /(?:[Tt]est|spec)[-_]?$/.test(before);
    const key = keyOf(written);
    return isWhole ? [{ ...spanAt(index, written.length), key, isPlain: plain.has(key) }] : [];
  });
}

/** The one spec with this name. `005-feeds` is also `005` and `feeds`, unless another spec is. */
export function specNamed(project: Project, name: string): Spec | undefined {
  const { exact, short } = project.derive(vocabularyOf);
  const [spec, other] = exact.get(keyOf(name)) ?? short.get(keyOf(name)) ?? [];
  return other ? undefined : spec?.spec;
}

/** The criteria that go by a name under this capability, in every spec that has them. Longest first. */
export const criteriaUnder = (project: Project, key: string) =>
  project.derive(vocabularyOf).named.get(key) ?? [];

function vocabularyOf(project: Project) {
  const specs = folderSpecsOf(project);
  const exact = specs
    .filter((spec) => !spec.supports('deltas'))
    .map((spec) => ({ spec, name: spec.id.replace(/.*\//, '') }));
  const short = exact.flatMap(({ spec, name }) =>
    (/^(\d{3,}(?:-\d{6})?)-(.+)/.exec(name) ?? []).slice(1).map((part) => ({ spec, name: part })),
  );
  const named = specs
    .flatMap((spec) =>
      spec.namedCriteria.map(({ owner, name, criterion }) => ({
        spec,
        criterion,
        name: owner,
        words: wordsOfName(name),
      })),
    )
    .filter(({ words }) => words.length > 0)
    .sort(
      (a, b) =>
        b.words.length - a.words.length || Number(b.spec.isCurrent) - Number(a.spec.isCurrent),
    );
  const names = unique([...exact, ...short, ...named].map(({ name }) => name))
    .map(wordsOfName)
    .filter((words) => words.length > 0)
    .sort((a, b) => b.join('').length - a.join('').length);
  const byKey = <T extends { name: string }>(all: T[]) => groupBy(all, ({ name }) => keyOf(name));
  return {
    exact: byKey(exact),
    short: byKey(short),
    named: byKey(named),
    plain: new Set(names.flatMap((words) => (words.length === 1 ? words : []))),
    pattern: new RegExp(names.map((words) => words.join('[-_./]?')).join('|') || '(?!)', 'gi'),
  };
}
