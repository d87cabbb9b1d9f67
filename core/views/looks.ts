import type { Waiting } from '../inbox/waiting';
import type { Appearance } from './row';

export type Look = Pick<Appearance, 'icon' | 'tone'>;

const REQUEST: Look = { icon: 'shield', tone: 'warning' };

/** A spec that needs a person has the icon of its first row in the Inbox. */
export const WAITING_LOOKS: Readonly<Record<Waiting['kind'], Look>> = {
  scope: REQUEST,
  brake: REQUEST,
  comprehension: REQUEST,
  budget: REQUEST,
  manual: REQUEST,
  history: REQUEST,
  spent: REQUEST,
  conflict: { icon: 'git-merge', tone: 'warning' },
  sync: { icon: 'diff', tone: 'warning' },
  unreadable: { icon: 'error', tone: 'bad' },
  question: { icon: 'question', tone: 'warning' },
  changed: { icon: 'warning', tone: 'bad' },
  blocked: { icon: 'stop-circle', tone: 'warning' },
  undone: { icon: 'discard', tone: 'warning' },
  loop: { icon: 'debug-pause', tone: 'warning' },
};
