/** In the order in which a spec usually meets them. */
export const STEP_NAMES = [
  'init',
  'create-spec',
  'write-spec',
  'fix-spec',
  'answer',
  'plan',
  'review-plan',
  'ready',
  'branch',
  'work',
  'commit',
  'gate',
  'prove',
  'fix-tests',
  'fix-findings',
  'review',
  'qa',
  'open-pr',
  'land',
  'merge',
  'close',
  /** Something stands in the way that only a person can judge. */
  'decide',
  /** The spec that was asked about is closed, and nothing is left of it. */
  'done',
] as const;
export type StepName = (typeof STEP_NAMES)[number];

/** The one thing to do next. To perform it: make the `edit`, if it has one, then the `call`. */
export interface Step {
  readonly name: StepName;
  readonly who: 'agent' | 'person';
  /** The `call` as a line for a shell. Words in angle brackets are for the caller to fill in. During a run it is the run's own next command, and the `call` returns to the run. */
  readonly command: string;
  /** Whole sentences. */
  readonly reason: string;
  readonly spec: string | null;
  readonly task: string | null;
  /** What to change before the call. The path is from the project's root, and lines count from 1. */
  readonly edit?: { readonly file: string; readonly line: number };
  readonly call: OperationCall | GitCall;
}

/** For `dispatch`. */
export interface OperationCall {
  readonly kind: 'operation';
  readonly operation: StepOperation;
  readonly input: Readonly<Record<string, unknown>>;
  /** The text that the caller must add to `input`, each under its key. */
  readonly asks: readonly Ask[];
}

export interface Ask {
  readonly key: string;
  readonly prompt: string;
  /** The input takes it as a list of words: a program and its arguments. */
  readonly words?: true;
}

/** The arguments of each git command, to run in order in the project's root. */
export interface GitCall {
  readonly kind: 'git';
  readonly commands: readonly (readonly string[])[];
}

export type StepOperation =
  | 'init'
  | 'check'
  | 'next'
  | 'show'
  | 'anchor'
  | 'spec.create'
  | 'spec.ready'
  | 'spec.close'
  | 'spec.set-branch'
  | 'criterion.accept'
  | 'receipts'
  | 'pr.update'
  | 'question.answer'
  | 'task.create'
  | 'task.start'
  | 'task.unblock'
  | 'run.open'
  | 'run.status'
  | 'gate.run'
  | 'prove'
  | 'review'
  | 'pilot'
  | 'work'
  | 'pr.create'
  | 'land';
