import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { inject } from 'vitest';
import { CLI, Repo, type Exit } from '../support/repo';

export const REAL_HOSTS = ['claude', 'codex'] as const;
export type HostName = (typeof REAL_HOSTS)[number];

const installed = inject('hosts');
/** No host runs without a network namespace. */
export const cannotIsolate = !installed;

/** One move of the scripted model. */
export type Step =
  | { readonly say: string }
  | { readonly write: string; readonly content: string }
  | { readonly shell: string }
  | { readonly mcp: string; readonly input?: object };

export interface Session extends Exit {
  /** What the host told the model of each tool call, in the last conversation. */
  readonly results: string[];
  /** The body of each request to the model. */
  readonly requests: Record<string, unknown>[];
}

/** Free, since each namespace has a loopback of its own. */
const PORT = 8400;
const MODEL_URL = `http://127.0.0.1:${PORT}`;
const PROMPT = 'Follow the script.';

/** One person's machine: a new HOME, and a real agent CLI that can reach only a scripted model. */
export class RealHost {
  readonly home = new Repo();
  private readonly temporary = new Repo();

  constructor(
    readonly name: HostName,
    readonly repo: Repo,
  ) {
    this.home.write('.gitconfig', fs.readFileSync(path.join(process.env.HOME ?? '', '.gitconfig')));
    this.home.write(
      '.codex/config.toml',
      [
        'model = "scripted"',
        'model_provider = "scripted"',
        'check_for_update_on_startup = false',
        '[analytics]\nenabled = false',
        `[model_providers.scripted]\nname = "scripted"\nbase_url = "${MODEL_URL}/v1"\nwire_api = "responses"`,
        `[projects.${JSON.stringify(repo.root)}]\ntrust_level = "trusted"\n`,
      ].join('\n'),
    );
  }

  /** The host by itself, as a person would start it with edits allowed. */
  ask(steps: readonly Step[], ...flags: string[]): Promise<Session> {
    const command = {
      claude: [
        'claude',
        '-p',
        PROMPT,
        '--output-format',
        'json',
        '--permission-mode',
        'acceptEdits',
      ],
      codex: ['codex', 'exec', PROMPT, '--json', '--sandbox', 'workspace-write'],
    }[this.name];
    return this.run([...command, ...flags], { [PROMPT]: steps });
  }

  /** Specrill, with the host on its PATH. */
  specrill(args: readonly string[], scripts?: Record<string, readonly Step[]>): Promise<Session> {
    return this.run(['node', CLI, ...args], scripts);
  }

  /** A conversation follows the first script whose key is in its request. */
  async run(
    command: readonly string[],
    scripts: Record<string, readonly Step[]> = {},
  ): Promise<Session> {
    if (!installed) throw new Error('No host runs without a network namespace.');
    const model = new Repo().write('requests.jsonl', '').write(
      'scripts.json',
      JSON.stringify(
        Object.entries(scripts).map(([when, steps]) => ({
          when,
          steps: steps.map((step) => ('say' in step ? step : this.callFor(step))),
        })),
      ),
    );
    const env = {
      HOME: this.home.root,
      TMPDIR: this.temporary.root,
      PATH: [installed.bin, process.env.PATH].join(path.delimiter),
      LANG: 'C.UTF-8',
      GIT_CONFIG_NOSYSTEM: '1',
      ANTHROPIC_BASE_URL: MODEL_URL,
      ANTHROPIC_API_KEY: 'dummy',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
    };
    const [unshare = '', ...args] = [
      ...installed.isolation,
      ...['env', '-i', ...Object.entries(env).map((pair) => pair.join('='))],
      ...['node', path.join(__dirname, 'scripted-model.cjs'), model.root, String(PORT)],
      ...command,
    ];
    const child = spawn(unshare, args, { cwd: this.repo.root, stdio: ['ignore', 'pipe', 'pipe'] });
    const [stdout, stderr] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'exit'),
    ]);
    const seen = model
      .read('requests.jsonl')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line) as { results: string[]; body: Record<string, unknown> });
    const [results, requests] = [seen.at(-1)?.results ?? [], seen.map(({ body }) => body)];
    return { code: child.exitCode, stdout, stderr, results, requests };
  }

  private callFor(step: Exclude<Step, { say: string }>): object {
    const isClaude = this.name === 'claude';
    if ('mcp' in step) {
      const { mcp, input = {} } = step;
      return isClaude
        ? { name: `mcp__specrill__${mcp}`, input }
        : { namespace: 'mcp__specrill', name: mcp, input };
    }
    if ('shell' in step)
      return isClaude
        ? { name: 'Bash', input: { command: step.shell } }
        : { name: 'exec_command', input: { cmd: step.shell } };
    const { write, content } = step;
    if (isClaude) return { name: 'Write', input: { file_path: this.repo.path(write), content } };
    const lines = content.replace(/\n$/, '').replace(/^/gm, '+');
    return this.callFor({
      shell: `apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: ${write}\n${lines}\n*** End Patch\nEOF`,
    });
  }
}
