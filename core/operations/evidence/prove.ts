import { openSession, type Caller } from '../../session/session';
import { prove as proveIn } from '../../trace/proof/prove';
import type { Input } from '../contracts';

export const prove = (input: Input<'prove'>, caller: Caller) => proveIn(openSession(caller), input);
