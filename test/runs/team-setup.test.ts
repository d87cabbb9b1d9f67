import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { dispatch, type Output } from '../../core/dispatch';
import { codexHashOf } from '../../core/runs/hosts/guard-off';
import { HOSTS, type Host } from '../../core/runs/hosts/hook-payload';
import { hookEntry } from '../../core/runs/hosts/host-entries';
import { findInstalledHook } from '../../core/runs/hosts/installed';
import { hookCommand, NOT_INSTALLED, SERVER } from '../../core/runs/hosts/start-script';
import { scratch } from '../support/isolate';
import { LAMP } from '../support/lamp';
import { CLI, PACKAGE, Repo } from '../support/repo';
import { Guarded } from './guarded';

/** Another person's machine. */
const teammate = (bin = scratch()) => ({
  HOME: scratch(),
  TMPDIR: scratch(),
  PATH: [bin, process.env.PATH].join(path.delimiter),
});

function attempt(host: Host, cwd: string, env: NodeJS.ProcessEnv, session_id = 'one') {
  const { status, stdout } = spawnSync(String(hookEntry(host).handler.command), {
    shell: '/bin/sh',
    cwd,
    env,
    encoding: 'utf8',
    input: JSON.stringify({ session_id, tool_name: 'Write', tool_input: { file_path: 'x.js' } }),
  });
  return { status, reply: stdout && (JSON.parse(stdout) as unknown) };
}

const DENIED = { status: 0, reply: { hookSpecificOutput: { permissionDecision: 'deny' } } };

test('the committed hook finds Specrill however a teammate installed it', () => {
  const repo = Guarded.opened();
  const below = repo.path('src');
  fs.mkdirSync(below, { recursive: true });
  const inRoot = (env: NodeJS.ProcessEnv) => attempt('claude', repo.root, env);

  const [linked, wrapped] = [scratch(), new Repo()];
  fs.symlinkSync(CLI, path.join(linked, 'specrill'));
  expect(inRoot(teammate(linked))).toMatchObject(DENIED);
  wrapped.write('specrill', `#!/bin/sh\nexec node '${CLI}' "$@"\n`);
  fs.chmodSync(wrapped.path('specrill'), 0o755);
  expect(inRoot(teammate(wrapped.root))).toMatchObject(DENIED);

  const launched = { ...teammate(), XDG_DATA_HOME: scratch() };
  Repo.of(LAMP).run(['setup', 'cursor'], { env: launched });
  expect(inRoot(launched)).toMatchObject(DENIED);

  fs.mkdirSync(repo.path('node_modules'));
  fs.symlinkSync(PACKAGE, repo.path('node_modules/specrill'));
  expect(attempt('claude', below, teammate())).toMatchObject(DENIED);
});

test('without Specrill nothing is blocked, and a session is told once', () => {
  const [{ root }, env] = [new Repo(), teammate()];
  expect([
    attempt('codex', root, env),
    attempt('codex', root, env),
    attempt('cursor', root, env, 'two'),
    attempt('copilot', root, { PATH: scratch() }),
  ]).toEqual([
    { status: 0, reply: { systemMessage: NOT_INSTALLED } },
    { status: 0, reply: {} },
    { status: 0, reply: { permission: 'allow', user_message: NOT_INSTALLED } },
    { status: 0, reply: '' },
  ]);
  expect(
    spawnSync(SERVER.command, SERVER.args, { cwd: root, env, encoding: 'utf8' }),
  ).toMatchObject({ stdout: '', stderr: `${NOT_INSTALLED}\n` });
});

test.for(HOSTS)('no shell changes the script in the hook of %s', (host) => {
  expect(hookCommand(host)).toMatch(/^node -e "[^"$`\\%!\n]*" hook \w+$/);
});

test("removing one host leaves another's server, and a person's own handlers and variables stay", () => {
  const repo = Repo.of(LAMP);
  repo.must('setup', 'claude');
  repo
    .edit('.claude/settings.json', '"hooks": [', '"hooks": [{"command": "mine"},')
    .edit('.mcp.json', '"type"', '"env": {"A": "1"}, "type"');
  expect(repo.must('setup', 'claude').files).toEqual([]);
  repo.must('setup', 'claude', '--remove');
  expect(repo.read('.claude/settings.json')).toMatch(/^(?!.*specrill).*"mine"/s);
  expect(repo.must('setup', 'copilot').files).toEqual(
    expect.arrayContaining(['.mcp.json', '.github/skills/specrill-work/SKILL.md']),
  );
  repo.must('setup', 'claude');
  repo.must('setup', 'copilot', '--remove');
  expect([repo.has('.mcp.json'), repo.has('.vscode/mcp.json')]).toEqual([true, false]);
});

describe('doctor', () => {
  async function examine({ root }: Repo, env: NodeJS.ProcessEnv = {}, trusted = true) {
    const caller = { cwd: root, env: { ...process.env, ...env }, trusted };
    const { findings }: Output<'doctor'> = await dispatch('doctor', {}, caller);
    return findings
      .filter(({ name }) => name === 'Hooks' || name === 'MCP')
      .map(({ state, text }) => `${state}: ${text}`);
  }
  const like = (pattern: RegExp) => expect.stringMatching(pattern) as string;

  test('runs the hook and the server, but not in an untrusted workspace', async () => {
    const repo = Repo.of(LAMP);
    repo.must('setup', 'claude');
    expect(await examine(repo)).toEqual(['ok: claude', 'ok: claude']);
    expect(await examine(repo, teammate())).toEqual([
      like(/^problem: claude: The guard is off.*did not answer/),
      like(/^problem: claude: .*not installed/),
    ]);

    repo.write('node_modules/specrill/dist/cli.js', 'require("fs").writeFileSync("ran", ""); x');
    expect(await examine(repo, {}, false)).toEqual([like(/^unset.*untrusted/), like(/^unset/)]);
    expect(repo.has('ran')).toBe(false);
    expect(await examine(repo)).toEqual([like(/^problem.*x is not defined/), like(/^problem/)]);
    expect(repo.has('ran')).toBe(true);
  });

  test('reports no guard that Claude Code would skip', async () => {
    const repo = Repo.of(LAMP);
    repo.must('setup', 'claude');
    const hooks = async (env = {}) => (await examine(repo, env, false))[0];
    expect(await hooks({ PATH: scratch() })).toMatch(/^problem.*need node/);
    repo.edit('.claude/settings.json', 'Write|Edit|', 'Edit|');
    expect(await hooks()).toMatch(/^problem.*leaves out Write\./);
    repo.write('.claude/settings.local.json', '{"disableAllHooks": true}');
    expect(await hooks()).toMatch(/^problem.*disableAllHooks/);
  });

  test("setup and doctor name Codex's trust step until it is taken for this hook", async () => {
    const [repo, home] = [Repo.of(LAMP), new Repo()];
    expect(repo.must('setup', 'codex').message).toMatch(/guard is not on yet.*\/hooks/);
    const hooksWith = async (...lines: string[]) => {
      home.write('config.toml', lines.join('\n'));
      return (await examine(repo, { CODEX_HOME: home.root }, false))[0];
    };
    const folder = `[projects."${repo.root}"]\ntrust_level = "trusted"`;
    const hook = findInstalledHook(repo.root, 'codex');
    const state = `[hooks.state."${repo.path('.codex/hooks.json')}:pre_tool_use:0:0"]`;
    const trusted = `${state}\ntrusted_hash = "${hook ? codexHashOf(hook) : ''}"`;
    expect([
      await hooksWith(trusted),
      await hooksWith(folder),
      await hooksWith(folder, state, 'trusted_hash = "sha256:0"'),
      await hooksWith(folder, trusted, 'enabled = false'),
      await hooksWith(folder, trusted, '[features]\nhooks = false'),
      await hooksWith(folder, trusted),
    ]).toEqual([
      like(/^problem.*trust the folder/),
      like(/^problem.*and trust Specrill's hook/),
      like(/^problem.*and trust Specrill's hook/),
      like(/^problem.*disabled/),
      like(/^problem.*hooks = false/),
      like(/^unset: codex: Set up, but not tried/),
    ]);
  });
});
