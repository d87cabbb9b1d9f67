import path from 'node:path';
import { Refusal } from '../../base/errors';
import { listed } from '../../base/prose';
import { wholeText, writeText } from '../../store/write';
import type { Environment } from '../../workspace/layout';
import { loadFile } from '../../workspace/loose-files';
import type { HOSTS } from './hook-payload';
import { hostFiles } from './host-files';
import { skillFiles } from './host-skills';
import { launcherFolder } from './launcher';

/** Adds Specrill's hook, MCP server and skills to a host's files, or takes them out. */
export function planHostSetup(
  root: string,
  host: (typeof HOSTS)[number],
  remove: boolean,
  env: Environment,
) {
  const edits = {
    ...hostFiles(host, path.join(launcherFolder(env), 'cli.js')),
    ...skillFiles(host, (name) => loadFile(root, name) !== undefined),
  };
  const writes = Object.entries(edits).flatMap(([name, edit]) => {
    const file = loadFile(root, name);
    if (file) wholeText(file);
    try {
      const text = edit(file?.text ?? '', !remove);
      if (text === (file?.text ?? '')) return [];
      return [{ ...writeText(name, file, text), ...(text === '' && { after: null }) }];
    } catch (error) {
      throw error instanceof Refusal
        ? new Refusal(error.code, `${name}: ${error.reason}`, error.next)
        : error;
    }
  });
  const files = writes.map((write) => write.path);
  return {
    writes,
    result: {
      host,
      files,
      message:
        files.length > 0
          ? `${remove ? 'Removed Specrill from' : 'Added Specrill to'} ${listed(files)}.`
          : 'Nothing to change.',
    },
  };
}
