// Node compiles its own modules from source once a flag has changed, so those in use come first.
import 'node:child_process';
import 'node:timers/promises';
import 'node:tty';
import { setFlagsFromString } from 'node:v8';

/** A check is over before V8's optimiser pays, and is slowed by each new page of memory. */
export function tuneForShortLife(): void {
  // V8 rejects compiled code that was saved under other flags.
  if (process.env.SPECRILL_SAVE_COMPILED) return;
  for (const flag of [
    '--no-turbofan',

    '--semi-space-growth-factor=1',
    '--no-parallel-scavenge',
    '--no-incremental-marking',
  ])
    setFlagsFromString(flag);
}
