import { hasDoubt, type FileEdit } from '../../base/edits';
import type { Span } from '../../base/text';
import type { Severity } from '../../config/settings';
import type { Criterion } from '../../specs/criteria/criterion';
import type { Feature } from '../../specs/dialect';
import type { Drift } from '../../specs/freeze/drift';
import type { Freeze } from '../../specs/freeze/freeze';
import type { History } from '../../specs/freeze/history';
import type { Project, Spec } from '../../specs/project';
import type { Place, SourceFile } from '../../workspace/source-file';

/** A synchronous function of facts. Its page is `docs/rules/<id>.md`. */
export interface Rule {
  readonly id: string;
  readonly severity: Severity;
  readonly summary: string;
  /** `check` runs on the specs whose dialect has this feature, which by default is `records`. */
  readonly needs?: Feature | 'nothing';
  /** Its findings are incomplete without git history, always or in such a project. */
  readonly needsHistory?: boolean | ((project: Project) => boolean);
  /** It runs on closed specs too, though it is no error. */
  readonly inClosedSpecs?: boolean;
  /** Runs once for each spec, on that spec's files and its tasks'. */
  check?(context: SpecContext): Iterable<Report>;
  /** Runs once, on the files that belong to no spec. */
  checkProject?(context: ProjectContext): Iterable<Report>;
  /** Runs on each file outside `.flow/` that cites an R-ID which is not a live criterion's. */
  checkSource?(context: SourceContext): Iterable<Report>;
}

export interface SpecContext {
  /** May be a spec that is gone and left tasks behind: see `exists`. */
  readonly spec: Spec;
  /** The spec's body, unless it is absent, unreadable or in conflict. */
  readonly body: SourceFile | undefined;
  readonly history: History;
  readonly freeze: () => Freeze | undefined;
  readonly drift: () => Drift<Criterion>;
  readonly nextNumber: () => number;
}

export interface ProjectContext {
  readonly project: Project;
  readonly ruleIds: readonly string[];
}

export interface SourceContext {
  readonly file: SourceFile;
  /** Each R-ID that it writes out, where the spec is clear and its body can be read. */
  readonly cited: readonly {
    readonly spec: Spec;
    readonly body: SourceFile;
    readonly id: string;
    readonly span: Span;
  }[];
}

export interface Report extends Place {
  /** What is wrong, then what to do. */
  readonly message: string;
  /** Replaces the rule's default, but not the user's setting. */
  readonly severity?: Severity;
  /** It describes something that is correct, so no setting makes it more than a note. */
  readonly isNote?: boolean;
  readonly related?: readonly Related[];
  /** Planned only when someone asks. */
  readonly fixes?: () => readonly Fix[];
}

export interface Related extends Place {
  readonly message: string;
}

export interface Fix {
  readonly title: string;
  /** Needs no judgement, so `check --fix` applies it. Others are only offered in the editor. */
  readonly safe: boolean;
  readonly changes: readonly FileEdit[];
}

export interface Finding extends Report {
  readonly rule: string;
  readonly severity: Severity;
}

/** A fix that is safe unless one of its edits is in doubt. */
export const fixOf = (title: string, changes: readonly FileEdit[]): Fix => ({
  title,
  safe: !changes.some(hasDoubt),
  changes,
});
