import type { History } from '../specs/freeze/history';
import type { Project } from '../specs/project';
import type { SourceFile } from '../workspace/source-file';

/** A file of a project, with the editor's buffers laid over what is saved. */
export interface Document {
  readonly project: Project;
  readonly history: History;
  readonly file: SourceFile;
}

export interface Cursor extends Document {
  readonly offset: number;
}
