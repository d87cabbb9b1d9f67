import { openSession, readProject, type Caller } from '../../session/session';
import { briefOf } from '../../steps/brief';
import type { Input } from '../contracts';

export const brief = async ({ full = false }: Input<'brief'>, caller: Caller) =>
  briefOf(await readProject(openSession(caller)), full);
