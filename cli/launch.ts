import module, { createRequire } from 'node:module';
import { HOSTS } from '../core/runs/hosts/hook-payload';

// The entry point. It is apart from the bundles, since Node caches only what is loaded after this.
// Node 20 has no compile cache.
(module as { enableCompileCache?: () => unknown }).enableCompileCache?.();

createRequire(__filename)(chooseBundle(process.argv.slice(2)));

/** An agent's host runs the hook before each write, and an editor keeps the server for hours. Neither needs the commands. */
function chooseBundle([command, argument, ...rest]: readonly string[]): string {
  if (rest.length > 0) return './commands.js';
  if (command === 'hook' && HOSTS.some((host) => host === argument)) return './hook.js';
  if (command === 'lsp' && argument === '--stdio') return './server.js';
  return './commands.js';
}
