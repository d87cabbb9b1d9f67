import path from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  DiagnosticSeverity,
  type ChangeAnnotation,
  type ClientCapabilities,
  type Diagnostic,
  type Location,
  type Range,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import { hasDoubt, type FileEdit } from '../core/base/edits';
import type { Position, Span } from '../core/base/text';
import { knowledgeOf } from '../core/knowledge/knowledge';
import type { Finding } from '../core/rules/engine/rule';
import type { Project } from '../core/specs/project';
import type { Place, SourceFile } from '../core/workspace/source-file';
import type { Sources } from './sources';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

/** How the client names a file, and which version of it is open. */
export type Identify = (absolute: string) => { uri: string; version: number | null };

/** What a client can do with a workspace edit. */
export interface EditSupport {
  readonly documentChanges: boolean;
  /** It can ask a person about each edit. */
  readonly preview: boolean;
}

export function editSupportOf({ workspace }: ClientCapabilities): EditSupport {
  const { documentChanges = false, changeAnnotationSupport } = workspace?.workspaceEdit ?? {};
  return { documentChanges, preview: documentChanges && Boolean(changeAnnotationSupport) };
}

/** Turns the core's offsets and relative paths into the protocol's positions and URIs. */
export class Translator {
  private readonly project: Project;
  private readonly sources: Sources;

  constructor(
    { project, sources }: { project: Project; sources: Sources },
    private readonly identify: Identify,
  ) {
    this.project = project;
    this.sources = sources;
  }

  /** The text that edits of this path were planned on. A topic or source lies outside the snapshot. */
  readonly file = (name: string): SourceFile | undefined =>
    this.sources.file(this.project, name) ?? knowledgeOf(this.project).file(name);

  document(file: string): ReturnType<Identify> {
    return this.identify(path.resolve(this.project.root, file));
  }

  range(file: SourceFile, span: Span): Range {
    const { start, end } = file.lines.rangeOf(span);
    return { start: this.shift(file, start, 1), end: this.shift(file, end, 1) };
  }

  offset(file: SourceFile, position: Position): number {
    return file.lines.offsetAt(this.shift(file, position, -1));
  }

  span(file: SourceFile, { start, end }: Range): Span {
    return { start: this.offset(file, start), end: this.offset(file, end) };
  }

  location({ file, span }: Place): Location {
    return { uri: this.document(file.path).uri, range: this.range(file, span) };
  }

  diagnostic({ file, span, rule, severity, message, related }: Finding): Diagnostic {
    return {
      range: this.range(file, span),
      severity: SEVERITIES[severity],
      source: 'specrill',
      code: rule,
      // The pages ship beside the bundle, so the link works offline and matches this release.
      codeDescription: {
        href: pathToFileURL(path.join(__dirname, '..', 'docs', 'rules', `${rule}.md`)).href,
      },
      message,
      relatedInformation: related?.map((each) => ({
        location: this.location(each),
        message: each.message,
      })),
    };
  }

  /** Nothing, if the client would have to create a file or ask about a doubtful edit, and cannot. */
  edit(changes: readonly FileEdit[], support: EditSupport): WorkspaceEdit | undefined {
    const asks = changes.some(hasDoubt);
    if (asks && !support.preview) return undefined;
    const changeAnnotations: Record<string, ChangeAnnotation> = {};
    const annotate = (doubt: string | undefined) => {
      const label = doubt ?? 'Sure changes';
      changeAnnotations[label] = { label, needsConfirmation: doubt !== undefined };
      return { annotationId: label };
    };
    const top = { line: 0, character: 0 };
    const edits = changes.map((change) => {
      const file = this.file(change.path);
      return {
        textDocument: this.document(change.path),
        creates: 'create' in change,
        edits:
          'create' in change
            ? [{ range: { start: top, end: top }, newText: change.create }]
            : change.edits.flatMap((edit) =>
                file
                  ? [
                      {
                        range: this.range(file, edit),
                        newText: edit.text,
                        ...(asks && annotate(edit.doubt)),
                      },
                    ]
                  : [],
              ),
      };
    });
    if (support.documentChanges) {
      return {
        ...(asks && { changeAnnotations }),
        documentChanges: edits.flatMap(({ creates, ...edit }) =>
          creates ? [{ kind: 'create' as const, uri: edit.textDocument.uri }, edit] : [edit],
        ),
      };
    }
    if (edits.some(({ creates }) => creates)) return undefined;
    return {
      changes: Object.fromEntries(edits.map((edit) => [edit.textDocument.uri, edit.edits])),
    };
  }

  /** Most editors hide a byte order mark. One that sends it also counts it in the first line. */
  private shift(file: SourceFile, position: Position, by: number): Position {
    const counted =
      position.line === 0 &&
      file.bom &&
      (this.project.snapshot.buffers.has(file.path) || this.sources.isBuffer(file));
    return counted ? { line: 0, character: Math.max(0, position.character + by) } : position;
  }
}
