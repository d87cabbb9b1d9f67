import { listed, quote } from '../../base/prose';
import { TrackerFailure, type Destination, type Slot } from '../tracker';

/** A step of a workflow, in a tracker that has named ones. */
export interface State {
  readonly id: string;
  readonly name: string;
  /** What the vendor's type or category alone means. */
  readonly kind: Slot | undefined;
}

type StatusMap = Destination['statusMap'];
type Writable = Exclude<Slot, 'cancelled'>;

/** A state that is mapped twice is read as the required slot. */
const PRECEDENCE = ['todo', 'in_progress', 'done', 'backlog', 'in_review', 'cancelled'] as const;

const FALLBACKS: Partial<Record<Slot, Writable>> = { backlog: 'todo', in_review: 'in_progress' };

const CONVENTIONAL: Record<Writable, readonly string[]> = {
  backlog: ['Backlog'],
  todo: ['Todo', 'To Do'],
  in_progress: ['In Progress'],
  in_review: ['In Review'],
  done: ['Done'],
};

export function slotOf(state: State, statusMap: StatusMap): Slot | undefined {
  const mapped = PRECEDENCE.find((slot) => isCalled(state, statusMap[slot]));
  if (mapped) return mapped;
  return state.kind === 'in_progress' && /\breview/i.test(state.name) ? 'in_review' : state.kind;
}

/** The state to move to, or nothing if `current` serves the slot already. */
export function planMove(
  current: State,
  slot: Writable,
  states: readonly State[],
  statusMap: StatusMap,
): State | undefined {
  if (slotOf(current, statusMap) === slot) return undefined;
  const chosen = statusMap[slot];
  if (chosen !== undefined) {
    const state = states.find((each) => isCalled(each, chosen));
    if (!state)
      throw unresolved(slot, `The workflow has no state ${quote(chosen)}, only ${names(states)}.`);
    return state.id === current.id ? undefined : state;
  }
  const candidates = states.filter((each) => slotOf(each, statusMap) === slot);
  if (candidates.length === 1) return candidates[0];
  if (candidates.length === 0) {
    const fallback = FALLBACKS[slot];
    if (fallback) return planMove(current, fallback, states, statusMap);
    throw unresolved(slot, `None of the states ${names(states)} matches the status ${slot}.`);
  }
  const usual = candidates.find((each) => CONVENTIONAL[slot].some((name) => isCalled(each, name)));
  if (usual) return usual;
  throw unresolved(slot, `The states ${names(candidates)} all match the status ${slot}.`);
}

/** By its id, or by its name in any letter case. */
export const isCalled = (thing: { id: string; name: string }, text: string | undefined): boolean =>
  thing.id === text || thing.name.trim().toLowerCase() === text?.trim().toLowerCase();

export const names = (things: readonly { name: string }[]): string =>
  listed(
    things.map(({ name }) => quote(name)),
    12,
  );

export const isOpen = ({ slot }: { slot: Slot | undefined }): boolean =>
  slot !== 'done' && slot !== 'cancelled';

const unresolved = (slot: Slot, reason: string) =>
  new TrackerFailure(
    'unresolved',
    reason,
    `Name the state for ${slot} in tracker.perTracker.statusMap.`,
  );
