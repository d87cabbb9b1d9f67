import { matchLineEndings, type FileEdit, type TextEdit } from '../base/edits';
import { Derivable } from '../base/memo';
import { Lines, type Span } from '../base/text';
import { findConflicts } from '../formats/conflicts';
import { parseLiterals, type Literal } from '../formats/inline';
import { parseOutline, type Outline } from '../formats/outline';
import { parseSections, type Section } from '../formats/sections';
import { skim, type Skim } from '../formats/skim';
import { contentOf, type FileContent, type ReadProblem } from '../host/files';

export interface Place {
  readonly file: SourceFile;
  readonly span: Span;
}

/** One version of one file, saved or not. It is read and parsed on first use, and only once. */
export class SourceFile extends Derivable {
  private content: FileContent | undefined;
  private foundConflicts: readonly Span[] | undefined;

  constructor(
    /** Relative to the project root, with forward slashes. */
    readonly path: string,
    private readonly read: () => FileContent,
    /** Tells a later scan that the file is unchanged. */
    readonly stamp?: string,
  ) {
    super();
  }

  static of(path: string, text: string): SourceFile {
    return new SourceFile(path, () => contentOf(text));
  }

  /** For a command that is done with the file. Using it again would read it anew. */
  override release(): void {
    super.release();
    this.content = this.foundConflicts = undefined;
  }

  private get loaded(): FileContent {
    return (this.content ??= this.read());
  }

  /** Reads it now, so that a later change on disk is not seen. */
  load(): void {
    this.content ??= this.read();
  }

  get text(): string {
    return this.loaded.text;
  }

  get bom(): boolean {
    return this.loaded.bom;
  }

  get problem(): ReadProblem | undefined {
    return this.loaded.problem;
  }

  get isMarkdown(): boolean {
    return this.path.endsWith('.md');
  }

  get lines(): Lines {
    return this.derive(linesOf);
  }

  get outline(): Outline {
    return this.derive(outlineOf);
  }

  get skim(): Skim {
    return this.derive(skimOf);
  }

  get sections(): readonly Section[] {
    return this.derive(sectionsOf);
  }

  get literals(): readonly Literal[] {
    return this.derive(literalsOf);
  }

  get conflicts(): readonly Span[] {
    return (this.foundConflicts ??= conflictsOf(this));
  }

  /** Whether what the file says can be relied on. */
  get isReadable(): boolean {
    return !this.problem && this.conflicts.length === 0;
  }

  /** The edits as a change to this file, with its own line endings. */
  edit(edits: readonly TextEdit[]): FileEdit {
    return {
      path: this.path,
      edits: edits.map((edit) => ({ ...edit, text: matchLineEndings(this.text, edit.text) })),
    };
  }
}

const linesOf = (file: SourceFile) => new Lines(file.text);
const outlineOf = (file: SourceFile) => parseOutline(file.text);
const skimOf = (file: SourceFile) => skim(file.text);
const sectionsOf = (file: SourceFile) => parseSections(file.text, file.skim.headings);
const literalsOf = (file: SourceFile) => parseLiterals(file.text, file.outline);
const conflictsOf = (file: SourceFile) =>
  findConflicts(file.text, file.isMarkdown ? () => file.outline : undefined);
