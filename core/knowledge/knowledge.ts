import path from 'node:path';
import { groupBy, unique } from '../base/collections';
import { Refusal } from '../base/errors';
import { Derivable } from '../base/memo';
import { quote } from '../base/prose';
import type { Project } from '../specs/project';
import { KNOWLEDGE, MANIFEST_FILE } from '../workspace/layout';
import type { Snapshot } from '../workspace/snapshot';
import { SourceFile } from '../workspace/source-file';
import { parseManifest, type Manifest, type Name, type Route } from './manifest';

export const TOPICS = `${KNOWLEDGE}/topics`;
export const MATCHERS = `${KNOWLEDGE}/matchers`;
export const STOCK_DOCS = `${KNOWLEDGE}/stock-docs`;
export const REQ_DOCS = `${KNOWLEDGE}/req-docs`;
export const INDEX_FILE = `${KNOWLEDGE}/index.md`;

/** No system has a longer one, and resolving a path recurses into each of its folders. */
const MAX_PATH = 4096;

export interface Topic {
  readonly id: string;
  /** Its key in the manifest's table of topics. */
  readonly key: Name;
  readonly path: Name | undefined;
  /** Absent if it is missing or lies outside the repository. */
  readonly file: SourceFile | undefined;
}

export const knowledgeOf = (project: Project): Knowledge => project.derive(readKnowledge);
const readKnowledge = (project: Project) => new Knowledge(project.snapshot);

/** The `.Knowledge` folder of one snapshot. It is empty where there is none. */
export class Knowledge extends Derivable {
  readonly manifestFile: SourceFile | undefined;
  readonly manifest: Manifest;
  readonly topics: ReadonlyMap<string, Topic>;

  private readonly edges: ReadonlyMap<string, readonly Name[]>;

  constructor(readonly snapshot: Snapshot) {
    super();
    this.manifestFile = snapshot.file(MANIFEST_FILE);
    this.manifest = this.manifestFile?.derive(parseManifest) ?? NO_MANIFEST;
    this.edges = new Map(this.manifest.dependencies.map(({ id, on }) => [id.text, on]));
    this.topics = new Map(
      this.manifest.topics.map(({ id, path }) => [
        id.text,
        { id: id.text, key: id, path, file: path && this.file(path.text) },
      ]),
    );
  }

  /** A manifest may name any file of the repository, and none outside it. */
  file(written: string): SourceFile | undefined {
    const file = cleanPath(written);
    const known = this.snapshot.file(file);
    if (known || this.isOutside(file)) return known;
    return this.snapshot.otherFiles.file(file);
  }

  /** Whether the path, with its links resolved, is outside the repository. */
  isOutside(written: string): boolean {
    const file = cleanPath(written);
    return (
      file.length > MAX_PATH ||
      /^(?:[/~]|\w:\/)/.test(file) ||
      !this.snapshot.otherFiles.isInside(file)
    );
  }

  /** A file or a folder. */
  has(file: string): boolean {
    return this.snapshot.file(file) !== undefined || this.snapshot.otherFiles.exists(file);
  }

  /** Every Markdown and JSON file at or below the folder. */
  filesIn(folder: string): SourceFile[] {
    return this.derive(ownFiles).filter((file) => file.path.startsWith(`${folder}/`));
  }

  /** The registered topics' files and all the other Markdown, without templates. */
  get documents(): SourceFile[] {
    return unique([
      ...this.filesIn(KNOWLEDGE).filter(
        (file) => file.isMarkdown && !file.path.startsWith(`${KNOWLEDGE}/template/`),
      ),
      ...[...this.topics.values()].flatMap(({ file }) => file ?? []),
    ]);
  }

  /** As the manifest has them, since routing reads only that. */
  dependenciesOf(id: string): readonly Name[] {
    return this.edges.get(id) ?? [];
  }

  routesTo(id: string): Route[] {
    return (this.derive(routesByTopic).get(id) ?? []).map(({ route }) => route);
  }

  matcherOf({ matcherPath }: Route): SourceFile | undefined {
    return matcherPath && this.file(matcherPath.text);
  }

  requireManifest(): SourceFile {
    if (this.manifestFile) return this.manifestFile;
    throw new Refusal(
      'no-knowledge',
      `There is no ${MANIFEST_FILE}.`,
      'Run "specrill knowledge init" to make one.',
    );
  }

  requireTopic(id: string): Topic {
    const topic = this.topics.get(id);
    if (topic) return topic;
    throw new Refusal(
      'topic-unknown',
      `No topic is named ${quote(id)}.`,
      'See "specrill knowledge list".',
    );
  }
}

const NO_MANIFEST = parseManifest(SourceFile.of(MANIFEST_FILE, ''));

const routesByTopic = ({ manifest }: Knowledge) =>
  groupBy(
    manifest.routes.flatMap((route) =>
      unique(route.topics.map(({ text }) => text)).map((id) => ({ id, route })),
    ),
    ({ id }) => id,
  );

const ownFiles = ({ snapshot }: Knowledge) =>
  snapshot.listing.paths
    .filter((file) => file.startsWith(`${KNOWLEDGE}/`))
    .sort()
    .flatMap((file) => snapshot.file(file) ?? []);

export const cleanPath = (written: string): string =>
  path.posix.normalize(written.trim().replaceAll('\\', '/'));
