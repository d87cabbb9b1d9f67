import fs from 'node:fs';
import path from 'node:path';
import { outside } from '../support/isolate';

/** What a build offers: by subject, words that each state one thing. Adding a fact breaks no user. */
export type Facts = Map<string, Set<string>>;

/** The name of the release that is being recorded, if one is. */
export const RECORDING = outside.SPECRILL_RECORD;

export function note(facts: Facts, subject: string, words: Iterable<string>): void {
  facts.set(subject, new Set([...(facts.get(subject) ?? []), ...words]));
}

/** The facts of `released/<name>.txt` that no longer hold. Recording adds to that file, and never removes. */
export function findBroken(name: string, today: Facts): string[] {
  if (RECORDING) {
    const all = fs.existsSync(fileOf(name)) ? loadFacts(name) : new Map<string, Set<string>>();
    for (const [subject, words] of today) note(all, subject, words);
    fs.mkdirSync(path.dirname(fileOf(name)), { recursive: true });
    fs.writeFileSync(fileOf(name), renderFacts(all));
  }
  return [...loadFacts(name)].flatMap(([subject, words]) => {
    const found = today.get(subject);
    if (!found) return [`${subject}: gone`];
    return [...words].filter((word) => !found.has(word)).map((word) => `${subject}: ${word}`);
  });
}

const fileOf = (name: string) => path.join(__dirname, 'released', `${name}.txt`);

/** A subject stands at the margin, above its words. `a.{ b c }` is short for `a.b a.c`. */
export function loadFacts(name: string): Facts {
  const facts: Facts = new Map();
  for (const block of fs.readFileSync(fileOf(name), 'utf8').split(/^(?=\S)/m)) {
    const [subject = '', ...lines] = block.split('\n');
    const words = lines
      .join(' ')
      .replace(/(\S+\.)\{ (.*?) \}(?= |$)/g, (_, start: string, ends: string) =>
        ends.replace(/\S+/g, (end) => start + end),
      );
    note(facts, subject, words.match(/\S+/g) ?? []);
  }
  return facts;
}

function renderFacts(facts: Facts): string {
  const blocks = [...facts].map(([subject, words]) => {
    const all = [...words];
    const groups = new Map<string, string[]>();
    // A key goes without saying beside its type, or a key within it.
    const isImplied = (word: string) =>
      all.some((other) => [':', '.', '[]'].some((mark) => other.startsWith(word + mark)));
    for (const word of all.filter((each) => !isImplied(each))) {
      const start = /^[^=:]*\./.exec(word)?.[0] ?? '';
      groups.set(start, [...(groups.get(start) ?? []), word.slice(start.length)]);
    }
    const lines = [...groups].map(([start, ends]) =>
      start && ends.length > 1 ? `${start}{ ${ends.join(' ')} }` : start + ends.join(' '),
    );
    const wrapped = lines.join(' ').match(/\S.{0,97}(?= |$)|\S+/g) ?? [];
    return [subject, ...wrapped].join('\n  ');
  });
  return `${blocks.join('\n')}\n`;
}

/** Each key at any depth, and the type of its value. A null has no type, so it may gain one. */
export function keysOf(value: unknown, at = ''): string[] {
  const own = at ? [at] : [];
  if (value === null) return own;
  if (Array.isArray(value))
    return [...own, `${at}[]`, ...value.flatMap((v) => keysOf(v, `${at}[]`))];
  if (typeof value !== 'object') return [...own, `${at}:${typeof value}`];
  const within = Object.entries(value).flatMap(([key, inner]) =>
    keysOf(inner, (at && `${at}.`) + key.replace(/\s/g, '_')),
  );
  return [...own, ...within];
}

export interface Schema {
  readonly type?: string | string[];
  readonly properties?: Record<string, Schema>;
  readonly additionalProperties?: Schema | boolean;
  readonly required?: string[];
  readonly items?: Schema;
  readonly anyOf?: Schema[];
  readonly enum?: unknown[];
  readonly const?: unknown;
}

/** What a JSON Schema accepts: `key:type`, `key=value`, and `key?` for one that may be left out. */
export function acceptedBy(schema: Schema, at = ''): string[] {
  const { type = [], properties = {}, additionalProperties: rest, items, anyOf = [] } = schema;
  const values = schema.enum ?? ('const' in schema ? [schema.const] : undefined);
  const below = (key: string) => (at && `${at}.`) + key;
  return [
    ...(values?.map((value) => `${at}=${String(value)}`) ??
      (at ? [type].flat().map((name) => `${at}:${name}`) : [])),
    ...anyOf.flatMap((choice) => acceptedBy(choice, at)),
    ...(items ? acceptedBy(items, `${at}[]`) : []),
    ...(typeof rest === 'object' ? acceptedBy(rest, below('*')) : []),
    ...Object.entries(properties).flatMap(([key, inner]) => [
      ...acceptedBy(inner, below(key)),
      ...(schema.required?.includes(key) ? [] : [`${below(key)}?`]),
    ]),
  ];
}

/** The keys that a schema demands, within objects that the release had, and that the release did not have. */
export function findNewDemands(schema: Schema, released: ReadonlySet<string>, at = ''): string[] {
  return Object.entries(schema.properties ?? {}).flatMap(([name, inner]) => {
    const key = (at && `${at}.`) + name;
    if ([...released].some((word) => word.replace(/[:=?].*/, '') === key))
      return findNewDemands(inner, released, key);
    return schema.required?.includes(name) ? [key] : [];
  });
}
