// Node compiles its own modules from source once a flag has changed, so those in use come first.
import 'node:child_process';
import 'node:timers/promises';
import 'node:tty';
import { setV8Flags } from '../core/host/v8-flags';

/** A check is over before V8's optimiser or its background collection pays, and is slowed by each new page of memory. */
export const tuneForShortLife = (): void =>
  setV8Flags([
    '--no-turbofan',
    '--semi-space-growth-factor=1',
    '--no-parallel-scavenge',
    '--no-incremental-marking',
  ]);
