import { isUtf8 } from 'node:buffer';
import { unique } from '../../base/collections';
import { ownerOf } from '../../dialects/flow/catalog';
import { isOnlyTouched, saysBlocked } from '../../dialects/flow/lifecycle/record-changes';
import { MEMORY } from '../../workspace/layout';
import { SourceFile } from '../../workspace/source-file';
import { keepNotes, keepQuestions, type Kept } from './additions';
import { isSame, type Records } from './records';

/** What an agent's step is for. */
export interface Allowance {
  /** A worker may ask questions. */
  readonly role: 'reader' | 'worker';
  /** The task that it may add notes to, or block. */
  readonly task?: string | undefined;
}

export interface Correction {
  readonly file: string;
  /** Absent for a file that must go. */
  readonly content: Buffer | undefined;
  /** False if a note only moves. */
  readonly isUndo: boolean;
}

/** What takes the records from how an agent left them to how it may leave them. */
export function planCorrections(before: Records, after: Records, step: Allowance): Correction[] {
  const specs = new Set([...before.keys()].map((file) => ownerOf(file)?.spec));
  const isOwnState = (file: string) => file.endsWith(`/tasks/${step.task ?? ''}.state.json`);
  const isBlocked = [...after].some(
    ([file, content]) => isOwnState(file) && saysBlocked(sourceOf(file, content)),
  );
  return unique([...before.keys(), ...after.keys()]).flatMap((file): Correction[] => {
    const [old, now] = [before.get(file), after.get(file)];
    if (isSame(old, now)) return [];
    const owner = ownerOf(file);
    const undo = [{ file, content: old, isUndo: true }];
    if (!now) return undo;
    // A new spec takes nothing from the others, and is more likely a person's than an agent's.
    if (file.startsWith(`${MEMORY}/`) || (owner && !specs.has(owner.spec))) return [];
    if (isBlocked && isOwnState(file)) return [];
    if (!old) return undo;
    const [was, is] = [sourceOf(file, old), sourceOf(file, now)];
    if (!was.isReadable || !is.isReadable || !isUtf8(old) || !isUtf8(now)) return undo;
    if (!was.isMarkdown) return isOnlyTouched(was, is) ? [] : undo;
    if (!owner || step.role === 'reader' || (owner.task && owner.task !== step.task)) return undo;
    const { text, isWhole }: Kept = owner.task
      ? keepNotes(was, is, isBlocked)
      : keepQuestions(was, is);
    return text === is.text
      ? []
      : [{ file, content: Buffer.from((was.bom ? '\uFEFF' : '') + text), isUndo: !isWhole }];
  });
}

const sourceOf = (file: string, content: Buffer) => SourceFile.of(file, content.toString());
