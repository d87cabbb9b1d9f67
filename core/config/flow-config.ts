import * as z from 'zod';
import { isRecord } from '../base/collections';
import { Refusal } from '../base/errors';
import { once } from '../base/memo';
import { quote } from '../base/prose';
import { fieldsOf, type Fields } from '../store/record-write';
import { CONFIG_FILE, type Layout } from '../workspace/layout';
import { loadFile } from '../workspace/loose-files';
import { recordReader } from '../workspace/records';
import { Snapshot } from '../workspace/snapshot';
import type { SourceFile } from '../workspace/source-file';
import { SECTIONS, type Config } from './config-schema';

// flow-next's own settings, `.flow/config.json`.

export const readObjectFile = recordReader(z.looseObject({}));

const each = (keys: string, value: unknown) =>
  Object.fromEntries(keys.split(' ').map((key) => [key, value]));

/** What `init` writes. */
export const INITIAL_CONFIG: Fields = {
  $schema: 'https://flow-next.dev/schema/flow-config.schema.json',
  chart: { claimStaleAfter: 24, maxDecisions: 12 },
  features: { staleAfterCommits: 50 },
  judge: { enabled: true },
  land: { mergeVerdictCommand: '' },
  memory: { enabled: true },
  pilot: { autonomy: 'ready', gateClasses: [] },
  pipeline: { qa: 'off' },
  planSync: { crossSpec: false },
  review: { backend: null, fanoutExecution: 'concurrent', maxIterations: 8 },
  scouts: { github: false },
  tracker: {
    ...each('provenance readyState type', null),
    charts: 'off',
    conflictTiebreak: 'always-ask',
    enabled: false,
    perEvent: {
      ...each('capture completionReview interview makePr plan qa resolvePr', 'off'),
      land: { merged: 'off' },
      work: { done: 'off', firstClaim: 'off' },
    },
    perTracker: {
      ...each('apiVersion authScheme baseUrl host project projectId projectKey teamId', null),
      ...each('labelMap priorityMap statusMap', {}),
      sslVerify: true,
    },
    staleAfterHours: 24,
    version: 1,
  },
};

/** Among them the keys that flow-next has dropped, and those whose default differs between its versions. */
const UNWRITTEN_DEFAULTS = {
  artifacts: { html: { enabled: false } },
  land: {
    ...each('automatedReviewers requestReviewers reviewTrigger', ''),
    ciFixBudget: 3,
    cleanReviewCommentPattern:
      "(Didn'?t find any( major)? issues|No( major)? issues found).*Reviewed commit",
    patienceMinutes: 30,
    release: true,
    reviewSignal: 'silence',
  },
  planSync: { enabled: true },
  spec: { approval: 'local' },
  tracker: { specIds: 'flow', specWins: false },
};

const DEFAULTS = merged(INITIAL_CONFIG, UNWRITTEN_DEFAULTS);

/** A value that is wrong gives way to its default, and so does a file that cannot be read. */
export const configOf = (snapshot: Snapshot): Config => parsedConfigOf(snapshot).config;

export function parsedConfigOf(snapshot: Snapshot): ParsedConfig {
  const file = snapshot.file(CONFIG_FILE);
  return file ? file.derive(parseFile) : withoutFile();
}

const parseFile = (file: SourceFile) => parseConfig(readObjectFile(file).raw ?? {});
const withoutFile = once(() => parseConfig({}));

export interface ParsedConfig {
  readonly config: Config;
  /** The values that were set aside, by dotted key. */
  readonly problems: readonly { readonly key: string; readonly message: string }[];
}

/** A section is checked when it is first read. */
export function parseConfig(stored: Fields): ParsedConfig {
  const written = merged(DEFAULTS, stored);
  const config = {} as Config;
  const sections = Object.entries(SECTIONS).map(([name, schema]) => {
    const parsed = once(() => parseSection(written, name, schema()));
    Object.defineProperty(config, name, { enumerable: true, get: () => parsed().value });
    return parsed;
  });
  return {
    config,
    get problems() {
      return sections.flatMap((parsed) => parsed().problems);
    },
  };
}

function parseSection(written: Fields, name: string, schema: z.ZodType) {
  const { data, error } = schema.safeParse(written[name], { jitless: true });
  if (!error) return { value: data, problems: [] };
  const problems = error.issues.map(({ path, message }) => ({
    key: [name, ...path].filter((part) => typeof part === 'string').join('.'),
    message,
  }));
  const usable = problems.reduce(
    (fields, { key }) => withValue(fields, key, defaultValue(key)),
    written,
  );
  return { value: schema.parse(usable[name]), problems };
}

/** For a section in which a default could lift a gate, or send data to the wrong place. */
export function requireConfigSection<Name extends keyof Config>(
  { config, problems }: ParsedConfig,
  name: Name,
): Config[Name] {
  const problem = problems.find(({ key }) => key.split('.')[0] === name);
  if (problem)
    throw new Refusal(
      'config-invalid',
      `${problem.key} cannot be used: ${problem.message}.`,
      'Correct it in .flow/config.json.',
    );
  return config[name];
}

/** For `config get`: the value at a dotted key as it is written, or the whole file, with the defaults. */
export function writtenValue(snapshot: Snapshot, key: string | undefined): unknown {
  const written = merged(DEFAULTS, storedConfig(snapshot));
  return key === undefined ? written : valueAt(written, key);
}

export const defaultValue = (key: string): unknown => valueAt(DEFAULTS, key);

export const valueAt = (fields: Fields, key: string) =>
  key
    .split('.')
    .reduce<unknown>(
      (value, name) => (isRecord(value) && Object.hasOwn(value, name) ? value[name] : undefined),
      fields,
    );

/** A snapshot of that one file, for a question that needs no scan. */
export function loadConfig(layout: Layout): Snapshot {
  const config = loadFile(layout.root, CONFIG_FILE);
  return new Snapshot(layout, new Map(config && [[CONFIG_FILE, config]]));
}

/** The file's own keys. Refuses one that cannot be read, so that it is never overwritten. */
export const storedConfig = (snapshot: Snapshot): Fields =>
  fieldsOf(snapshot.file(CONFIG_FILE), readObjectFile);

export function merged(base: Fields, over: Fields): Fields {
  const entries = Object.entries(over).map(([key, value]): [string, unknown] => {
    const under = Object.hasOwn(base, key) ? base[key] : undefined;
    return [key, isRecord(under) && isRecord(value) ? merged(under, value) : value];
  });
  return { ...base, ...Object.fromEntries(entries) };
}

export function withValue(config: Fields, key: string, value: unknown): Fields {
  const [name = '', ...rest] = key.split('.');
  if (name === '' || rest.includes(''))
    throw new Refusal(
      'key-invalid',
      `${quote(key)} is not a key.`,
      'Write one such as review.backend.',
    );
  const inner = Object.hasOwn(config, name) ? config[name] : undefined;
  return {
    ...config,
    [name]:
      rest.length === 0 ? value : withValue(isRecord(inner) ? inner : {}, rest.join('.'), value),
  };
}
