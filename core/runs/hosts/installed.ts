import { isRecord } from '../../base/collections';
import { Refusal } from '../../base/errors';
import { loadFile } from '../../workspace/loose-files';
import type { Host } from './hook-payload';
import { hookEntry, type ServerEntry } from './host-entries';
import { findHook, valueAt, type FoundHook } from './host-files';
import { parseToml, valueIn } from './toml';

// What a project's files say now, which may be what an earlier release or a person wrote.

export type InstalledHook = FoundHook & { readonly file: string };

/** Refuses if the file that names our hook cannot be parsed. */
export function findInstalledHook(root: string, host: Host): InstalledHook | undefined {
  const entry = hookEntry(host);
  for (const file of [entry.file, entry.formerFile ?? []].flat()) {
    const text = loadFile(root, file)?.text;
    const found = text?.includes(` hook ${host}`) && inFile(file, () => findHook(text, entry));
    if (found) return { ...found, file };
  }
  return undefined;
}

export const hasHook = (root: string, host: Host): boolean => {
  const { file, formerFile = file } = hookEntry(host);
  return [file, formerFile].some((each) => loadFile(root, each)?.text.includes(` hook ${host}`));
};

/** The command that a host starts as our MCP server, and the variables that it adds. */
export function findInstalledServer(root: string, entry: ServerEntry) {
  const text = loadFile(root, entry.file)?.text ?? '';
  const server = inFile(entry.file, () => {
    if (entry.format === 'json') return valueAt(text, entry.key);
    if (entry.format === 'toml') return valueIn(parseToml(text), 'mcp_servers', 'specrill');
    return valueAt(/- (\{"id":"specrill-mcp".*\})/.exec(text)?.[1] ?? '', ['config']);
  });
  if (!isRecord(server) || typeof server.command !== 'string') return undefined;
  const added = Object.entries(isRecord(server.env) ? server.env : {});
  return {
    command: [server.command, ...[server.args ?? []].flat().map(String)],
    env: Object.fromEntries(added.map(([name, value]) => [name, String(value)])),
  };
}

/** Names the file in a refusal. */
export function inFile<T>(file: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof Refusal
      ? new Refusal(error.code, `${file}: ${error.reason}`, error.next)
      : error;
  }
}
