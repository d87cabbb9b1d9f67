import type { JSONPath } from 'jsonc-parser';
import type { Host } from './hook-payload';
import { hookCommand, SERVER } from './start-script';

/** Where a host keeps its pre-write hooks, and the one that we add. */
export interface HookEntry {
  readonly file: string;
  /** Where an earlier release put it. */
  readonly formerFile?: string;
  readonly list: JSONPath;
  readonly handler: Readonly<Record<string, unknown>>;
  /** For hosts whose list holds groups of handlers: the tools of our group. */
  readonly matcher?: string;
  readonly needsVersion?: boolean;
}

export function hookEntry(host: Host): HookEntry {
  const command = hookCommand(host);
  const list = ['hooks', 'PreToolUse'];
  const handler = { type: 'command', command, timeout: 30 };
  // Copilot blocks a tool whose hook fails, as it does where there is no Node. It runs Claude's hooks too.
  const neverFailing = { ...handler, command: `${command}; exit 0` };
  switch (host) {
    case 'claude':
      return {
        file: '.claude/settings.json',
        formerFile: '.claude/settings.local.json',
        list,
        handler: neverFailing,
        matcher: 'Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell',
      };
    case 'codex':
      return { file: '.codex/hooks.json', list, handler, matcher: 'apply_patch|Bash' };
    case 'cursor':
      // Not `failClosed`, for the same reason. The hook turns its own failures into denials.
      return {
        file: '.cursor/hooks.json',
        list: ['hooks', 'preToolUse'],
        handler: { command, matcher: 'Write|Delete|Shell' },
        needsVersion: true,
      };
    case 'copilot':
      return {
        file: '.github/hooks/specrill.json',
        list,
        handler: neverFailing,
        needsVersion: true,
      };
    case 'deepseek':
      return {
        file: '.dsh/specrill-hooks.json',
        list,
        handler,
        matcher: 'write|edit|str_replace_editor|bash|pwsh',
      };
  }
}

/** A check may run for 30 minutes. Codex and DeepSeek Harness would give up on a tool long before. */
const TOOL_SECONDS = 31 * 60;

export type ServerEntry = { readonly file: string } & (
  | { readonly format: 'json'; readonly key: JSONPath; readonly value: object }
  /** `clash` finds what the lines could not stand beside. */
  | { readonly format: 'toml' | 'yaml'; readonly lines: string; readonly clash: RegExp }
);

/** Where a host keeps its MCP servers, and ours. */
export function serverEntries(host: Host): ServerEntry[] {
  const inJson = (file: string, servers = 'mcpServers'): ServerEntry => ({
    file,
    format: 'json',
    key: [servers, 'specrill'],
    value: { type: 'stdio', ...SERVER },
  });
  switch (host) {
    case 'claude':
      return [inJson('.mcp.json')];
    case 'cursor':
      return [inJson('.cursor/mcp.json')];
    case 'copilot':
      // VS Code reads the first, and Copilot's CLI the second.
      return [inJson('.vscode/mcp.json', 'servers'), inJson('.mcp.json')];
    case 'codex': {
      const lines = [
        '[mcp_servers.specrill]',
        `command = "${SERVER.command}"`,
        `args = ${JSON.stringify(SERVER.args)}`,
        // Codex passes on only a few variables, and this one says where the launcher is.
        'env_vars = ["XDG_DATA_HOME"]',
        `tool_timeout_sec = ${TOOL_SECONDS}`,
      ].join('\n');
      return [
        { file: '.codex/config.toml', format: 'toml', lines, clash: /^\[mcp_servers\.specrill\]/m },
      ];
    }
    case 'deepseek': {
      const plugins = [
        {
          id: 'specrill-hooks',
          name: '@deepseek-ai/dsh-hooks-claude-code',
          config: { configPath: hookEntry(host).file },
        },
        {
          id: 'specrill-mcp',
          name: '@deepseek-ai/dsh-mcp-client',
          config: {
            serverName: 'specrill',
            transport: 'stdio',
            ...SERVER,
            toolCallTimeoutMs: TOOL_SECONDS * 1000,
          },
        },
      ];
      const lines = `- insert:\n${plugins.map((plugin) => `    - ${JSON.stringify(plugin)}`).join('\n')}`;
      return [{ file: 'cordis.patch.yml', format: 'yaml', lines, clash: /^[^\s#-]/m }];
    }
  }
}
