import { openSession, type Caller } from '../../session/session';
import { loadAnchor } from '../../steps/anchor';
import type { Input } from '../contracts';

export const anchor = ({ task }: Input<'anchor'>, caller: Caller) =>
  loadAnchor(openSession(caller), task);
