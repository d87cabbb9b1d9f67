import os from 'node:os';
import path from 'node:path';
import { isInside } from '../../base/paths';
import { realPath } from '../../host/files';
import { findGitFolders } from '../../host/git-folders';
import type { Environment } from '../../workspace/layout';
import { landingsOf } from '../scope';

// The hook runs this, so nothing here may load a library.

/** Where each host keeps plans and memory. Its settings and hooks are not among them. */
const NOTES: readonly (readonly [variable: string, folder: string, notes: RegExp])[] = [
  ['CLAUDE_CONFIG_DIR', '.claude', /^(?:plans|todos|agent-memory|projects\/[^/]+\/memory)\//],
  ['CODEX_HOME', '.codex', /^memories\//],
  ['CURSOR_CONFIG_DIR', '.cursor', /^plans\//],
  ['COPILOT_HOME', '.copilot', /^session-state\//],
];

/** True for a host's own plan, memory or temporary file. Nothing in the `guarded` places is one. */
export function isHostsOwnFile(
  guarded: readonly string[],
  cwd: string,
  target: string,
  env: Environment,
): boolean {
  const home = realPath(env.HOME || os.homedir());
  const places = guarded.map(realPath);
  const isNote = (file: string) =>
    NOTES.some(([variable, folder, notes]) =>
      notes.test(within(env[variable] || path.join(home, folder), file)),
    );
  const isTemporary = (file: string) =>
    [os.tmpdir(), env.CLAUDE_CODE_TMPDIR, path.sep === '/' && '/tmp'].some((folder) => {
      const [entry] = folder ? within(folder, file).split('/') : [];
      // A project or a home may itself be in a temporary folder, and its neighbours are no scratch files.
      return folder && entry && ![home, ...places].some((each) => isIn(folder, entry, each));
    }) && !findGitFolders(path.dirname(file));
  return landingsOf(cwd, target).every(
    (file) => !places.some((each) => isInside(each, file)) && (isNote(file) || isTemporary(file)),
  );
}

const isIn = (folder: string, entry: string, place: string) =>
  within(folder, place).split('/')[0] === entry;

/** The path from the folder, or nothing if it is elsewhere. */
function within(folder: string, file: string): string {
  const [real = folder] = landingsOf(folder, '.');
  return isInside(real, file) ? path.relative(real, file).replaceAll(path.sep, '/') : '';
}
