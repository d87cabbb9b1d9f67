import { readProjectForWork } from '../../session/readiness';
import { openSession, type Caller } from '../../session/session';
import { briefOf } from '../../steps/brief';
import type { Input } from '../contracts';

export const brief = async ({ full = false }: Input<'brief'>, caller: Caller) =>
  briefOf(await readProjectForWork(openSession(caller)), full);
