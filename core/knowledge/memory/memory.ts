import path from 'node:path';
import { slice } from '../../base/text';
import { parseFlatFields, renderFlatFields } from '../../formats/flat-fields';
import { findFrontmatter } from '../../formats/frontmatter';
import { listFolder, readContent, staysInside } from '../../host/files';
import { MEMORY } from '../../workspace/layout';

export const CATEGORIES: Readonly<Record<string, readonly string[]>> = {
  bug: [
    'build-errors',
    'test-failures',
    'runtime-errors',
    'performance',
    'security',
    'integration',
    'data',
    'ui',
  ],
  knowledge: [
    'architecture-patterns',
    'conventions',
    'tooling-decisions',
    'workflow',
    'best-practices',
    'decisions',
  ],
};

/** The flat files of older repositories. */
const LEGACY = ['pitfalls.md', 'conventions.md', 'decisions.md'];

/** One file. Its frontmatter is parsed when asked for, since an index needs only a few of its lines. */
export class MemoryEntry {
  readonly track: string;
  readonly category: string;
  readonly body: string;
  private readonly frontmatter: string;
  private known: Record<string, string | string[]> | undefined;

  /** `id` is `bug/ui/flicker-2026-03-01`. `flatFile` is the older file of which this is one note. */
  constructor(
    readonly id: string,
    readonly text: string,
    readonly flatFile?: MemoryEntry,
  ) {
    const file = flatFile?.id ?? id;
    [this.track = '', this.category = ''] = file.includes('/') ? file.split('/') : ['legacy', file];
    const found = findFrontmatter(text);
    this.frontmatter = found ? slice(text, found.content) : '';
    this.body = text.slice(found?.end ?? 0).trim();
  }

  /** From the root. */
  get path(): string {
    return `${MEMORY}/${this.flatFile?.id ?? this.id}.md`;
  }

  get fields(): Record<string, string | string[]> {
    return parseFlatFields(this.frontmatter);
  }

  get title(): string {
    return this.field('title').join(', ') || this.id;
  }

  get status(): string {
    return this.field('status').join(', ') || 'active';
  }

  get tags(): string[] {
    return this.field('tags');
  }

  /** The paths that it concerns. */
  get modules(): string[] {
    return this.field('module').flatMap((text) => text.split(/[,;]\s*/));
  }

  private field(key: 'title' | 'status' | 'tags' | 'module'): string[] {
    this.known ??= parseFlatFields(this.frontmatter, 'title|status|tags|module');
    const value = this.known[key] ?? [];
    return typeof value === 'string' ? [value] : value;
  }
}

/** In id order. Links and files that cannot be read are left out. */
export const loadMemory = (root: string): MemoryEntry[] => readMemory(root).entries;

/** With a sentence for each file that cannot be read. */
export function readMemory(root: string): { entries: MemoryEntry[]; warnings: string[] } {
  const [entries, warnings]: [MemoryEntry[], string[]] = [[], []];
  for (const file of listFiles(root)) {
    const { text, problem } = readContent(`${root}/${MEMORY}/${file}`);
    if (!problem) entries.push(new MemoryEntry(file.slice(0, -3), text));
    else warnings.push(`${MEMORY}/${file} ${problem.reason}, so it is left out.`);
  }
  return { entries, warnings };
}

function listFiles(root: string): string[] {
  const list = (folder: string) => listFolder(`${root}/${MEMORY}/${folder}`);
  if (!staysInside(root, path.join(root, MEMORY))) return [];
  const top = list('');
  const files = top
    .filter((track) => track.isDirectory() && Object.hasOwn(CATEGORIES, track.name))
    .flatMap((track) =>
      list(track.name)
        .filter((entry) => entry.isDirectory())
        .map(({ name }) => `${track.name}/${name}`),
    )
    .flatMap((folder) =>
      list(folder)
        .filter(
          (entry) => entry.isFile() && entry.name.endsWith('.md') && entry.name !== 'README.md',
        )
        .map(({ name }) => `${folder}/${name}`),
    );
  const legacy = top
    .filter((entry) => entry.isFile() && LEGACY.includes(entry.name))
    .map(({ name }) => name);
  return [...files, ...legacy].sort();
}

export const renderEntry = (fields: Parameters<typeof renderFlatFields>[0], body: string): string =>
  `---\n${renderFlatFields(fields)}---\n${body.trim() === '' ? '' : `\n${body.trim()}\n`}`;
