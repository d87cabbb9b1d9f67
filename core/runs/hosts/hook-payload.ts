export const HOSTS = ['claude', 'codex', 'cursor', 'copilot', 'deepseek'] as const;
export type Host = (typeof HOSTS)[number];

// Checked by hand: loading zod would take longer than the hook's whole budget.

/** A tool call that an agent's host is about to make. */
export interface ToolCall {
  readonly tool: string;
  readonly cwd: string | undefined;
  /** Undefined for a tool that writes no file. Empty for one that does, and whose targets cannot be read. */
  readonly targets: readonly string[] | undefined;
  /** For a shell tool: its command line, or the words of one. */
  readonly command: string | readonly string[] | undefined;
  /** The tool's input, which tells one write from another. */
  readonly input: string;
}

/** Hosts load each other's hooks and may ignore matchers, so every host's tools are known to all. */
const WRITERS =
  /^(?:write|edit|multiedit|notebookedit|delete|apply_patch|str_replace_editor|create_file|create_directory|editfiles|edit_notebook_file|insert_edit_into_file|(?:multi_)?replace_string_in_file)$/i;

const SHELLS = /^(?:bash|shell|powershell|pwsh|exec_command|shell_command|run_in_terminal)$/i;

/** Throws if the text is not a tool call. */
export function parseToolCall(text: string): ToolCall {
  const {
    tool_name: name,
    tool_input: input,
    cwd,
    workspace_roots: roots,
  } = fieldsOf(JSON.parse(text.replace(/^\uFEFF/, '')));
  if (typeof name !== 'string') throw new Error('the payload names no tool');
  const fields = fieldsOf(input);
  const writes = WRITERS.test(name) && fields.command !== 'view';
  const [folder] = textsIn([cwd, roots]);
  // Cursor on Windows sends `/C:/x`.
  return {
    tool: name,
    cwd: folder?.replace(/^\/(?=\w:)/, ''),
    targets: writes ? targetsIn(name, fields, input) : undefined,
    command: SHELLS.test(name) ? commandIn(fields.command ?? fields.cmd ?? input) : undefined,
    input: JSON.stringify(input ?? null),
  };
}

const commandIn = (value: unknown) => (typeof value === 'string' ? value : textsIn([value]));

function targetsIn(
  name: string,
  fields: Readonly<Record<string, unknown>>,
  input: unknown,
): string[] {
  const patch = textsIn([input, fields.command, fields.input, fields.patch]).find((each) =>
    each.includes('*** Begin Patch'),
  );
  if (patch !== undefined && (name === 'apply_patch' || fields.file_path === undefined))
    return [...patch.matchAll(/^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): *(.+)/gm)].map(
      ([, file = '']) => file.trim(),
    );
  const nested = [fields.replacements, fields.files]
    .flat()
    .map((entry) =>
      typeof entry === 'string' ? entry : (fieldsOf(entry).filePath ?? fieldsOf(entry).path),
    );
  return textsIn([
    fields.file_path,
    fields.notebook_path,
    fields.filePath,
    fields.dirPath,
    fields.path,
    nested,
  ]);
}

const fieldsOf = (value: unknown) =>
  (typeof value === 'object' && value !== null ? value : {}) as Readonly<Record<string, unknown>>;

const textsIn = (values: readonly unknown[]) =>
  values.flat().filter((value): value is string => typeof value === 'string' && value !== '');

/** What to print. To the other hosts "allow" would skip the user's own approval, so they get silence. */
export function renderReply(host: Host, denial: string | undefined): string {
  if (host === 'cursor')
    return JSON.stringify(
      denial
        ? { permission: 'deny', user_message: denial, agent_message: denial }
        : { permission: 'allow' },
    );
  return denial
    ? JSON.stringify({
        hookSpecificOutput: {
          hookEventName: 'PreToolUse',
          permissionDecision: 'deny',
          permissionDecisionReason: denial,
        },
      })
    : '';
}
