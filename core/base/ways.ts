/** A way past a refusal that a person may take. The editor shows each as a button. */
export type Way = Retry | Detour;

/** Runs the refused operation again, with more input. */
export interface Retry {
  readonly kind: 'retry';
  readonly label: string;
  readonly input?: Readonly<Record<string, unknown>>;
  /** An operation that clears the way. */
  readonly first?: {
    readonly operation: 'task.start' | 'task.unblock';
    readonly input: { readonly task: string; readonly reclaim?: true };
  };
  /** Input that the person types, and may leave empty. */
  readonly asks?: { readonly key: string; readonly prompt: string };
  /** Input that the person chooses. */
  readonly picks?: {
    readonly key: string;
    readonly title: string;
    readonly choices: readonly Choice[];
  };
  /** The refusal only asks for that input, so nothing else is shown. */
  readonly isQuestion?: true;
}

export interface Choice {
  readonly value: string;
  readonly label: string;
  readonly description?: string;
}

/** Runs a command of the editor instead, which asks whatever it always asks. */
export interface Detour {
  readonly kind: 'command';
  readonly label: string;
  /** Without `specrill.`. */
  readonly command: string;
  readonly spec?: string;
  readonly task?: string;
}

/** What differs in the editor. A refusal that names a flag needs it: `editor-words.ts` knows only commands. */
export interface ForEditor {
  readonly reason?: string;
  readonly next?: string;
  readonly ways?: readonly Way[];
}

export const taskCommand = (
  { id, spec }: { readonly id: string; readonly spec: { readonly id: string } },
  command: string,
  label: string,
): Detour => ({ kind: 'command', label, command, spec: spec.id, task: id });
