import { listed } from '../../base/prose';
import { wholeText, writeText } from '../../store/write';
import type { Environment } from '../../workspace/layout';
import { loadFile } from '../../workspace/loose-files';
import { DEEPSEEK_STEP, findWhyOff } from './guard-off';
import { HOSTS, type Host } from './hook-payload';
import { hookEntry, serverEntries } from './host-entries';
import { findHook, hostFiles } from './host-files';
import { skillFiles } from './host-skills';
import { hasHook, inFile } from './installed';

/** Adds Specrill's hook, MCP server and skills to a host's files, or takes them out. */
export function planHostSetup(root: string, host: Host, remove: boolean, env: Environment) {
  const edits = {
    ...hostFiles(host),
    ...skillFiles(host, (name) => loadFile(root, name) !== undefined),
  };
  const neededByOthers = HOSTS.filter((other) => remove && other !== host && hasHook(root, other))
    .flatMap(serverEntries)
    .map(({ file }) => file);
  const edited = Object.entries(edits)
    .filter(([name]) => !neededByOthers.includes(name))
    .map(([name, edit]) => {
      const file = loadFile(root, name);
      if (file) wholeText(file);
      return { name, file, text: inFile(name, () => edit(file?.text ?? '', !remove)) };
    });
  const writes = edited
    .filter(({ file, text }) => text !== (file?.text ?? ''))
    .map(({ name, file, text }) => ({
      ...writeText(name, file, text),
      ...(text === '' && { after: null }),
    }));

  const entry = hookEntry(host);
  const hook = findHook(edited.find(({ name }) => name === entry.file)?.text ?? '', entry);
  const whyOff = hook && findWhyOff(root, host, { ...hook, file: entry.file }, env);
  const files = writes.map((write) => write.path);
  const removed = files.filter((file) => remove || file === entry.formerFile);
  const added = files.filter((file) => !removed.includes(file));
  const sentences = [
    added.length > 0 &&
      `Added Specrill to ${listed(added)}. ${added[1] ? 'They are' : 'It is'} the same for everyone, and safe to commit.`,
    removed.length > 0 && `Removed Specrill from ${listed(removed)}.`,
    files.length === 0 && 'Nothing to change.',
    whyOff && `The guard is not on yet. ${whyOff}`,
    hook && host === 'deepseek' && `The guard is not on by itself. ${DEEPSEEK_STEP}`,
  ];
  return { writes, result: { host, files, message: sentences.filter(Boolean).join('\n') } };
}
