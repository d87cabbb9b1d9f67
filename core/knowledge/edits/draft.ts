import { editBetween, matchLineEndings, type FileEdit } from '../../base/edits';
import { Refusal } from '../../base/errors';
import { withJson } from '../../formats/json-edits';
import { fieldsOf } from '../../store/record-write';
import { wholeText, writeText, type Write } from '../../store/write';
import { MANIFEST_FILE } from '../../workspace/layout';
import { SourceFile } from '../../workspace/source-file';
import { cleanPath, type Knowledge } from '../knowledge';
import { readManifestFile, type ManifestData } from '../manifest';

/** A change to several knowledge files while it is being worked out. Nothing is written. */
export class Draft {
  /** Change it in place. Only the parts that differ are rewritten. */
  readonly manifest: ManifestData;
  private readonly texts = new Map<string, string | null>();
  private readonly original: string;

  /** Refuses a manifest that cannot be read. */
  constructor(readonly knowledge: Knowledge) {
    const file = knowledge.requireManifest();
    fieldsOf(file, readManifestFile);
    this.original = file.text;
    this.manifest = JSON.parse(file.text) as ManifestData;
  }

  /** As it would be after the change so far. */
  file(written: string): SourceFile | undefined {
    const path = cleanPath(written);
    const text = this.texts.get(path);
    if (text === undefined) return this.knowledge.file(path);
    return text === null ? undefined : SourceFile.of(path, text);
  }

  topicFile(id: string): SourceFile | undefined {
    const path = this.hasTopic(id) ? this.manifest.topicPaths[id] : undefined;
    return path === undefined ? undefined : this.file(path);
  }

  hasTopic(id: string): boolean {
    return Object.hasOwn(this.manifest.topicPaths, id);
  }

  /** Null deletes the file. */
  set(written: string, text: string | null): void {
    const path = cleanPath(written);
    if (this.knowledge.isOutside(path))
      throw new Refusal(
        'path-outside',
        `${path} is outside the repository.`,
        'Fix the manifest, then try again.',
      );
    const before = this.knowledge.file(path);
    if (before) wholeText(before);
    this.texts.set(path, text);
  }

  append(file: SourceFile, block: string): void {
    this.set(file.path, file.text.trimEnd() + matchLineEndings(file.text, `${block}\n`));
  }

  get writes(): Write[] {
    return this.differences.map(({ path, before, text }) =>
      text === null
        ? { ...writeText(path, before, ''), after: null }
        : writeText(path, before, text),
    );
  }

  /** For a fix in the editor, which deletes no file. */
  get edits(): FileEdit[] {
    return this.differences.flatMap(({ path, before, text }): FileEdit[] => {
      if (text === null) return [];
      return [before ? { path, edits: [editBetween(before.text, text)] } : { path, create: text }];
    });
  }

  private get differences() {
    return [...this.texts, [MANIFEST_FILE, withJson(this.original, this.manifest)] as const]
      .map(([path, text]) => ({ path, text, before: this.knowledge.file(path) }))
      .filter(({ text, before }) => text !== (before?.text ?? null));
  }
}
