/**
 * The messages that Specrill's own client and server add to LSP. Other editors need none of them.
 * The client loads this file, so it must import only types.
 */
import type { Way } from './base/ways';
import type { Output } from './dispatch';
import type { Input, OperationName } from './operations/contracts';
import type { Filter, ListName, Row, Subject, Summary, ViewName } from './views/row';
import type { SpecItem } from './views/testing';

export interface InitializationOptions {
  /** False in an untrusted workspace, where no program is started. Absent means trusted. */
  readonly trusted?: boolean;
  /** The client has our views and commands. */
  readonly ownClient?: boolean;
}

export const ROWS = 'specrill/rows';
export const LIST = 'specrill/list';
export const FIND = 'specrill/find';
export const SUMMARY = 'specrill/summary';
export const SUBJECT = 'specrill/subject';
export const LENS = 'specrill/lens';
export const OVERVIEW = 'specrill/overview';
export const PREVIEW = 'specrill/preview';
export const CRITERIA = 'specrill/criteria';
export const OPERATE = 'specrill/operate';

/** Requests that the client sends, for its views and commands. */
export interface ClientRequests {
  /** The children of a row, or the top rows for an empty path. */
  [ROWS]: { params: { view: ViewName; path: readonly string[]; filter?: Filter }; result: Row[] };
  /** The choices of a quick pick, across all projects or within one spec. */
  [LIST]: { params: { list: ListName; within?: Subject }; result: Row[] };
  /** What a search finds in each project, best first. */
  [FIND]: { params: { text: string }; result: Row[] };
  /** What the status bar, the badges and the context keys show. */
  [SUMMARY]: { params: Record<string, never>; result: Summary };
  /** The spec or task that a file belongs to. */
  [SUBJECT]: { params: { uri: string }; result: Subject | null };
  /** The spec lens as a panel shows it, unsaved edits included. Null once the spec is gone. */
  [LENS]: {
    params: { root: string; spec: string };
    result: { html: string; style: string } | null;
  };
  /** The overview of a project as a panel shows it. Null once the project is gone. */
  [OVERVIEW]: {
    params: { root: string };
    result: { name: string; html: string; style: string } | null;
  };
  /** A preview's Markdown as HTML, and the folder that its links start from. */
  [PREVIEW]: {
    params: { root: string; markdown: string };
    result: { html: string; folder: string };
  };
  /** The items of the Testing view, with their proof. None in an untrusted workspace. */
  [CRITERIA]: { params: Record<string, never>; result: SpecItem[] };
  /** Runs an operation on the saved files. A refusal is an error that carries `RefusalData`. */
  [OPERATE]: { params: OperateParams<OperationName>; result: Outputs[OperationName] };
}

export interface OperateParams<Name extends OperationName> {
  readonly cwd: string;
  readonly name: Name;
  readonly input: Input<Name>;
  readonly dryRun?: boolean;
  /** Send what its command prints, as `OUTPUT`. The client asks this of one operation at a time. */
  readonly sendsOutput?: boolean;
}

/** Each operation's result. Unlike `Output<Name>`, its fields can be read while `Name` is generic. */
export type Outputs = { [Name in OperationName]: Output<Name> };

/** The names of the operations whose result has this shape. */
export type OperationReturning<Shape> = {
  [Name in OperationName]: Outputs[Name] extends Shape ? Name : never;
}[OperationName];

export interface RefusalData {
  readonly code: string;
  /** Its buttons. Only an operation's refusal has any, and `root` is then where it ran. */
  readonly ways?: readonly Way[];
  readonly root?: string;
}

/** The client sends it on a save and on focus, since a watcher may miss changes. */
export const RESCAN = 'specrill/rescan';

/** The client sends it as a file with review findings is edited, since it opens only the source files that may cite. */
export const UNSAVED = 'specrill/unsaved';

export interface UnsavedSource {
  readonly uri: string;
  /** Null once the file is saved or closed. */
  readonly text: string | null;
}

/** The `source` of a diagnostic that shows a reviewer's finding. */
export const FINDING_SOURCE = 'specrill review';

export const SECRET = 'specrill/secret';

/** Requests that the server sends. */
export interface ServerRequests {
  /** Asks for the token that the editor keeps for a tracker at this address. */
  [SECRET]: { params: { type: string; site: string }; result: string | null };
}

export const HEALTH = 'specrill/health';
export const CHANGED = 'specrill/changed';
export const PROGRESS = 'specrill/progress';
export const OUTPUT = 'specrill/output';

/** Notifications that the server sends, with their arguments. */
export interface ServerNotifications {
  /** The list of projects changed, or what can be checked in one of them. */
  [HEALTH]: [health: Health];
  /** The views and the status bar may be out of date. */
  [CHANGED]: [];
  /** A sentence on what a long operation is doing. */
  [PROGRESS]: [text: string];
  /** What the command of an operation with `sendsOutput` has printed. */
  [OUTPUT]: [text: string];
}

export interface Health {
  readonly projects: readonly {
    readonly root: string;
    readonly name: string;
    readonly notChecked?: string;
  }[];
}

/**
 * The command of a criterion's code lens, with a URI, a position and the locations of its tasks.
 * The server opens the first. Our client intercepts it and offers them all.
 */
export const SHOW_TASKS = 'specrill.showTasks';

/** The extension starts the server for a `specs/` folder by the test that the server then applies. */
export { isSpecKitText } from './workspace/spec-kit-text';

/** For advice that reaches the editor in a result, and not in a refusal. */
export { inEditorWords } from './base/editor-words';

/** Kinds of code action. The server offers them, and the extension's commands ask for them. */
export const INSERT_CRITERION = 'refactor.rewrite.criterion.insert';
export const DELETE_CRITERION = 'refactor.rewrite.criterion.delete';
