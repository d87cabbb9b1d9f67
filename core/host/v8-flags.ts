import { setFlagsFromString } from 'node:v8';

/** Does nothing while the build saves compiled code: V8 rejects what was saved under other flags. */
export function setV8Flags(flags: readonly string[]): void {
  if (process.env.SPECRILL_SAVE_COMPILED) return;
  for (const flag of flags) setFlagsFromString(flag);
}
