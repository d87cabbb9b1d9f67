import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  type JSONPath,
  type ParseError,
} from 'jsonc-parser';
import { matchLineEndings } from '../../base/edits';
import { Refusal } from '../../base/errors';
import { withValueAt } from '../../formats/json-edits';
import type { Host } from './hook-payload';

/** Puts our entry into the text of one of a host's files, or takes it out. All else stays as it is. */
export type Edit = (text: string, wanted: boolean) => string;

/** By path from the project root. `cli` is the absolute path of the launcher. */
export function hostFiles(host: Host, cli: string): Record<string, Edit> {
  const command = `node "${cli.replaceAll('\\', '/').replace(/["$`]/g, '\\$&')}" hook ${host}`;
  const hook = { type: 'command', command, timeout: 30 };
  const group = (matcher: string) => inList(['hooks', 'PreToolUse'], { matcher, hooks: [hook] });
  const server = { command: 'node', args: [cli, 'mcp'] };
  switch (host) {
    case 'claude':
      return {
        '.claude/settings.local.json': group('Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell'),
        '.mcp.json': atKey(['mcpServers', 'specrill'], server),
      };
    case 'codex':
      return {
        '.codex/hooks.json': group('apply_patch|Bash'),
        '.codex/config.toml': inBlock(
          `[mcp_servers.specrill]\ncommand = "node"\nargs = ${JSON.stringify(server.args)}`,
          /^\[mcp_servers\.specrill\]/m,
        ),
      };
    case 'cursor': {
      const entry = inList(['hooks', 'preToolUse'], {
        command,
        matcher: 'Write|Delete|Shell',
        failClosed: true,
      });
      return {
        '.cursor/hooks.json': (text, wanted) =>
          entry(text.trim() === '' && wanted ? '{\n  "version": 1\n}\n' : text, wanted),
        '.cursor/mcp.json': atKey(['mcpServers', 'specrill'], server),
      };
    }
    case 'copilot':
      return {
        '.github/hooks/specrill.json': inList(['hooks', 'PreToolUse'], hook),
        '.vscode/mcp.json': atKey(['servers', 'specrill'], { type: 'stdio', ...server }),
      };
    case 'deepseek': {
      const plugins = [
        {
          id: 'specrill-hooks',
          name: '@deepseek-ai/dsh-hooks-claude-code',
          config: { configPath: '.dsh/specrill-hooks.json' },
        },
        {
          id: 'specrill-mcp',
          name: '@deepseek-ai/dsh-mcp-client',
          config: { serverName: 'specrill', transport: 'stdio', ...server },
        },
      ];
      return {
        '.dsh/specrill-hooks.json': group('write|edit|str_replace_editor|bash|pwsh'),
        'cordis.patch.yml': inBlock(
          `- insert:\n${plugins.map((plugin) => `    - ${JSON.stringify(plugin)}`).join('\n')}`,
          /^[^\s#-]/m,
        ),
      };
    }
  }
}

function valueAt(text: string, path: JSONPath): unknown {
  const errors: ParseError[] = [];
  const tree = parseTree(text.trim() === '' ? '{}' : text, errors, { allowTrailingComma: true });
  if (tree?.type !== 'object' || errors.length > 0)
    throw new Refusal(
      'host-file-invalid',
      'It is not a JSON object.',
      'Correct it, then try again.',
    );
  const node = findNodeAtLocation(tree, path);
  return node && getNodeValue(node);
}

const atKey =
  (path: JSONPath, value: object): Edit =>
  (text, wanted) => {
    const [now, goal] = [valueAt(text, path), wanted ? value : undefined];
    return JSON.stringify(now) === JSON.stringify(goal) ? text : withValueAt(text, path, goal);
  };

/** Ours is known by its command, wherever the launcher was at the time. */
const inList =
  (path: JSONPath, entry: object): Edit =>
  (text, wanted) => {
    const list = valueAt(text, path) ?? [];
    if (!Array.isArray(list))
      throw new Refusal(
        'host-file-invalid',
        `"${path.join('.')}" is not a list.`,
        'Correct it, then try again.',
      );
    const at = list.findIndex((each) => /specrill[^"]*cli\.js\\" hook /.test(JSON.stringify(each)));
    if (at < 0) return wanted ? withValueAt(text, [...path, list.length], entry) : text;
    return wanted && JSON.stringify(list[at]) === JSON.stringify(entry)
      ? text
      : withValueAt(text, [...path, at], wanted ? entry : undefined);
  };

/** For TOML and YAML: lines between two comments. `clash` finds what they could not stand beside. */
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
