import fs from 'node:fs';
import path from 'node:path';
import { afterAll } from 'vitest';
import { COMPILED, createSandbox } from './sandbox';

// Runs before each test file, in its process. From here on, neither the code under test nor its
// children see the developer's PATH, HOME, tokens or git configuration.
const { folder, env } = createSandbox();

/** The real environment, for installing and finding editors. */
export const outside: NodeJS.ProcessEnv = { ...process.env };

for (const name of Object.keys(process.env))
  if (!/^(?:VITE|NODE_ENV$|TEST$)/.test(name)) Reflect.deleteProperty(process.env, name);
Object.assign(process.env, env, { TEST_SANDBOX: folder });

afterAll(() => {
  // The unit tests share their processes, and the next file starts from the real environment.
  Reflect.deleteProperty(process.env, 'NODE_OPTIONS');
  Object.assign(process.env, outside);
  fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});

/** An empty folder that is removed after the test file. */
export const scratch = (): string =>
  // A module that an earlier unit test loaded still has that file's `folder`.
  fs.mkdtempSync(path.join(process.env.TEST_SANDBOX ?? folder, 'work-'));

/** NODE_OPTIONS that load this script too, in a process that a test starts. */
export const preloading = (script: string): string =>
  `${process.env.NODE_OPTIONS ?? ''} --require ${JSON.stringify(script)}`;

/** The slowest searches take a sample of their cases, unless this is set. */
export const isThorough = Boolean(outside.SPECRILL_THOROUGH);

process.env.NODE_OPTIONS = preloading(COMPILED);
