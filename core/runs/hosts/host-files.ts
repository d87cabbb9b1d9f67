import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  type JSONPath,
  type ParseError,
} from 'jsonc-parser';
import { isRecord } from '../../base/collections';
import { matchLineEndings } from '../../base/edits';
import { Refusal } from '../../base/errors';
import { withValueAt } from '../../formats/json-edits';
import type { Host } from './hook-payload';
import { hookEntry, serverEntries, type HookEntry } from './host-entries';
import { isOurHook } from './start-script';

/** Puts our entry into the text of one of a host's files, or takes it out. All else stays as it is. */
export type Edit = (text: string, wanted: boolean) => string;

/** By path from the project root. */
export function hostFiles(host: Host): Record<string, Edit> {
  const hook = hookEntry(host);
  const edits = { [hook.file]: inList(hook) };
  if (hook.formerFile) edits[hook.formerFile] = (text) => inList(hook)(text, false);
  for (const server of serverEntries(host))
    edits[server.file] =
      server.format === 'json'
        ? atKey(server.key, server.value)
        : inBlock(server.lines, server.clash);
  return edits;
}

const invalid = (reason: string) =>
  new Refusal('host-file-invalid', reason, 'Correct it, then try again.');

/** Refuses text that is not a JSON object. Comments are allowed. */
export function valueAt(text: string, path: JSONPath): unknown {
  const errors: ParseError[] = [];
  const tree = parseTree(text.trim() === '' ? '{}' : text, errors, { allowTrailingComma: true });
  if (tree?.type !== 'object' || errors.length > 0) throw invalid('It is not a JSON object.');
  const node = findNodeAtLocation(tree, path);
  return node && getNodeValue(node);
}

/** Our handler in a host's list of hooks. `group` is the list's entry, which may be the handler itself. */
export function findHook(text: string, { list }: HookEntry) {
  const groups = valueAt(text, list) ?? [];
  if (!Array.isArray(groups)) throw invalid(`"${list.join('.')}" is not a list.`);
  for (const [groupAt, group] of groups.entries()) {
    if (!isRecord(group)) continue;
    const handlers: unknown[] = Array.isArray(group.hooks) ? group.hooks : [group];
    for (const [at, handler] of handlers.entries())
      if (isRecord(handler) && isOurHook(handler.command))
        return { group, groupAt, handler, at, command: handler.command, isAlone: !handlers[1] };
  }
  return undefined;
}

export type FoundHook = NonNullable<ReturnType<typeof findHook>>;

const inList =
  (entry: HookEntry): Edit =>
  (text, wanted) => {
    const { list, handler, matcher, needsVersion } = entry;
    const found = findHook(text, entry);
    if (!found && !wanted) return text;
    const versioned =
      wanted && needsVersion && valueAt(text, ['version']) === undefined
        ? withValueAt(text, ['version'], 1)
        : text;
    const group = matcher === undefined ? handler : { matcher, hooks: [handler] };
    if (!found) return withValueAt(versioned, [...list, -1], group);
    return found.isAlone
      ? put(versioned, [...list, found.groupAt], wanted ? group : undefined)
      : put(versioned, [...list, found.groupAt, 'hooks', found.at], wanted ? handler : undefined);
  };

/** What a person has added to our entry, such as `env`, stays. */
const atKey =
  (path: JSONPath, value: object): Edit =>
  (text, wanted) => {
    const now = valueAt(text, path);
    return put(text, path, wanted ? { ...(isRecord(now) && now), ...value } : undefined);
  };

/** A file that held only our entry goes with it. */
function put(text: string, path: JSONPath, value: object | undefined): string {
  if (JSON.stringify(valueAt(text, path)) === JSON.stringify(value)) return text;
  const edited = withValueAt(text, path, value);
  const scaffold = /"version":\s*1|"(?:hooks|[Pp]reToolUse|mcpServers|servers)":|[\s{}[\],]/g;
  return edited.replace(scaffold, '') === '' ? '' : edited;
}

/** For TOML and YAML: lines between two comments. */
const inBlock =
  (lines: string, clash: RegExp): Edit =>
  (text, wanted) => {
    const block = matchLineEndings(text, `# specrill: begin\n${lines}\n# specrill: end\n`);
    const own = /# specrill: begin.*?# specrill: end\r?\n?/s;
    if (own.test(text) || !wanted) return text.replace(own, () => (wanted ? block : ''));
    if (clash.test(text))
      throw new Refusal(
        'host-file-invalid',
        'It has an entry that conflicts with the one Specrill adds.',
        `Add this by hand: ${lines}.`,
      );
    return text + (text === '' || text.endsWith('\n') ? '' : matchLineEndings(text, '\n')) + block;
  };
