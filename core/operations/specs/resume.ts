import { openSession, type Caller } from '../../session/session';
import { findUnfinished } from '../../steps/resume';
import type { Input } from '../contracts';

export const resume = ({ message = '' }: Input<'resume'>, caller: Caller) =>
  findUnfinished(openSession(caller), message);
