import { diagnose } from '../../doctor/doctor';
import type { Caller } from '../../session/session';
import type { Input } from '../contracts';

export const doctor = ({ addedToTerminal = false }: Input<'doctor'>, caller: Caller) =>
  diagnose(caller, addedToTerminal);
