import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import which from 'which';
import { sha256 } from '../../base/digest';
import { findStats, readContent } from '../../host/files';
import { findGitFolders } from '../../host/git-folders';
import type { Environment } from '../../workspace/layout';
import type { Host } from './hook-payload';
import type { InstalledHook } from './installed';
import { parseToml, valueIn } from './toml';

/** DeepSeek Harness reads no file of a project by itself, and leaves no trace of what it was given. */
export const DEEPSEEK_STEP =
  'It is on only in a session that starts in this folder with "--patch cordis.patch.yml", as in "dsh web --patch cordis.patch.yml".';

/** Why a host would not run our hook for this person, and what to do. It only reads their settings. */
export function findWhyOff(
  root: string,
  host: Host,
  hook: InstalledHook,
  env: Environment,
): string | undefined {
  if (which.sync('node', { path: env.PATH ?? env.Path, nothrow: true }) === null)
    return 'The hook and the MCP server need node on the PATH. Install Node 20.16 or later, or run "Specrill: Add CLI to Terminal PATH" in VS Code and start the agent in its terminal.';
  const home = env.HOME || os.homedir();
  if (host === 'claude')
    return findWhyOffInClaude(root, env.CLAUDE_CONFIG_DIR || path.join(home, '.claude'));
  if (host === 'codex')
    return findWhyOffInCodex(root, env.CODEX_HOME || path.join(home, '.codex'), hook);
  return undefined;
}

function findWhyOffInClaude(root: string, home: string): string | undefined {
  const strongestFirst = [
    '.claude/settings.local.json',
    '.claude/settings.json',
    path.join(home, 'settings.json'),
  ];
  for (const file of strongestFirst) {
    const disabled = valueIn(parse(textOf(root, file)), 'disableAllHooks');
    if (disabled !== undefined)
      return disabled === true ? `Take "disableAllHooks" out of ${file}.` : undefined;
  }
  return undefined;
}

const TRUST = 'Codex skips a hook until you trust it. Start "codex" in this folder,';

function findWhyOffInCodex(root: string, home: string, hook: InstalledHook): string | undefined {
  const personalFile = path.join(home, 'config.toml');
  const personal = parseToml(textOf(root, personalFile));
  const git = findGitFolders(root);
  // A linked work tree has the trust of the main one.
  const tops = git ? [git.top, path.dirname(git.common)] : [];
  const inMain = git ? [path.join(path.dirname(git.common), path.relative(git.top, root))] : [];

  const levels = spellings([root, ...tops]).map((folder) =>
    valueIn(personal, 'projects', folder, 'trust_level'),
  );
  if (levels.find(Boolean) !== 'trusted')
    return `${TRUST} trust the folder, then trust Specrill's hook under /hooks.`;

  for (const file of ['.codex/config.toml', personalFile]) {
    const enabled = valueIn(parseToml(textOf(root, file)), 'features', 'hooks');
    if (enabled === false) return `Take "hooks = false" out of [features] in ${file}.`;
    if (enabled === true) break;
  }

  const state = spellings([root, ...inMain])
    .map((folder) => `${path.join(folder, hook.file)}:pre_tool_use:${hook.groupAt}:${hook.at}`)
    .map((key) => valueIn(personal, 'hooks', 'state', key))
    .find(Boolean);
  if (valueIn(state, 'enabled') === false)
    return 'The hook is disabled in Codex. Enable it under /hooks.';
  return valueIn(state, 'trusted_hash') === codexHashOf(hook)
    ? undefined
    : `${TRUST} and trust Specrill's hook under /hooks.`;
}

/** What Codex records when a person trusts a hook: a hash of its definition, with the keys sorted. */
export function codexHashOf({ group, handler }: InstalledHook): string {
  const { async = false, command, statusMessage, timeout = 600, type } = handler;
  const hooks = [{ async, command, statusMessage, timeout, type }];
  return `sha256:${sha256(JSON.stringify({ event_name: 'pre_tool_use', hooks, matcher: group.matcher }))}`;
}

const textOf = (root: string, file: string) => readContent(path.resolve(root, file)).text;

const spellings = (folders: readonly string[]) =>
  folders.flatMap((folder) => (findStats(folder) ? [folder, fs.realpathSync(folder)] : []));
