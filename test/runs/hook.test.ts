import { execSync } from 'node:child_process';
import fs from 'node:fs';
import { parse as parseYaml } from 'yaml';
import { expect, test } from 'vitest';
import type { Host } from '../../core/runs/hosts/hook-payload';
import { hostFiles } from '../../core/runs/hosts/host-files';
import { SPEC } from '../support/lamp';
import { expectRefusal } from '../support/refusals';
import { Repo } from '../support/repo';
import { DIM, Guarded } from './guarded';

const patch = (...lines: string[]) => ['*** Begin Patch', ...lines, '*** End Patch'].join('\n');

test.for<[string, string, (file: string) => object]>([
  ['claude', 'Write', (file) => ({ file_path: file, content: '' })],
  ['claude', 'MultiEdit', (file) => ({ file_path: file, edits: [] })],
  ['claude', 'NotebookEdit', (file) => ({ notebook_path: file })],
  [
    'codex',
    'apply_patch',
    (file) => ({ command: patch(`*** Add File: ${file}`, '+*** Add File: ../quoted') }),
  ],
  [
    'codex',
    'apply_patch',
    (file) => ({ command: patch(`*** Update File: ${DIM}`, `*** Move to: ${file}`, '@@') }),
  ],
  [
    'codex',
    'apply_patch',
    (file) => ({
      command: patch(`*** Update File: ${file}`, `*** Move to: ${DIM}`).replaceAll('\n', '\r\n'),
    }),
  ],
  ['cursor', 'Delete', (file) => ({ file_path: file })],
  ['copilot', 'create_file', (file) => ({ filePath: file })],
  [
    'copilot',
    'multi_replace_string_in_file',
    (file) => ({ replacements: [{ filePath: DIM }, { filePath: file }] }),
  ],
  ['copilot', 'editFiles', (file) => ({ files: [file] })],
  ['copilot', 'apply_patch', (file) => ({ input: patch(`*** Delete File: ${file}`) })],
  ['deepseek', 'str_replace_editor', (file) => ({ command: 'create', path: file })],
])('%s: %s is allowed in scope and denied outside', ([host, tool_name, input]) => {
  const repo = Guarded.opened();
  const ask = (file: string) => repo.hook(host, { tool_name, tool_input: input(file) });
  expect([ask('src/dim/.hidden/new.js'), ask('app/(shop)/[id]/page.tsx'), ask(SPEC)]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  expect(ask('src/dim/../other.js')).toContain('src/other.js is outside the scope');
  expect(repo.status().blocker).toMatchObject({ kind: 'scope', paths: ['src/other.js'] });
});

test.for([
  ['app/shop/i/page.tsx', 'outside the scope'],
  ['src/dimmer.js', 'outside the scope'],
  ['.flow/specrill.json', 'outside the scope'],
  ['src/dim/file-link', 'src/other.js is outside'],
  ['src/dim/dangling', 'src/new.js is outside'],
  ['src/dim/folder-link/x.js', 'outside the work trees'],
  ['src/dim/folder-link/../x.js', 'outside the work trees'],
  ['../x.js', 'outside the work trees'],
  ['.git/specrill/runs/fn-1-lamp.1.json', 'outside the work trees'],
])('%s is denied', ([file_path, reason]) => {
  const repo = Guarded.planned();
  for (const [name, target] of Object.entries({
    'file-link': '../other.js',
    dangling: '../new.js',
    'folder-link': new Repo().root,
  }))
    fs.symlinkSync(target, repo.path(`src/dim/${name}`));
  repo.must('run', 'open', 'fn-1.1');
  expect(repo.hook('claude', { tool_name: 'Edit', tool_input: { file_path } })).toContain(reason);
});

test("a host's own plans, memory and temporary files pass, and its settings do not", () => {
  const repo = Guarded.opened();
  const home = new Repo(process.env.HOME).write('.claude/plans/old.md', '');
  fs.symlinkSync(repo.path('src/other.js'), home.path('.claude/plans/link.md'));
  const own = ['.claude/plans/a.md', '.claude/projects/-x/memory/a.md', '.codex/memories/a.md'];
  for (const file of [...own, '/tmp/scratch-notes/a.txt'])
    expect(repo.attempt(home.path(file)), file).toBeUndefined();
  for (const file of ['.claude/settings.json', '.claude/plans/../CLAUDE.md', '.bashrc'])
    expect(repo.attempt(home.path(file)), file).toContain('outside the work trees');
  expect(repo.attempt(home.path('.claude/plans/link.md'))).toContain('src/other.js is outside');
  // Even while the run waits for a person.
  expect(repo.attempt(home.path('.claude/plans/a.md'))).toBeUndefined();
});

test('reading tools pass, and so does a Cursor payload with a BOM and no cwd', () => {
  const repo = Guarded.opened();
  expect(
    repo.hook('copilot', { tool_name: 'read_file', tool_input: { filePath: 'src/other.js' } }),
  ).toBeUndefined();
  expect(
    repo.hook('deepseek', {
      tool_name: 'str_replace_editor',
      tool_input: { command: 'view', path: 'src/other.js' },
    }),
  ).toBeUndefined();
  const elsewhere = new Guarded();
  const call = (file_path: string) =>
    `\uFEFF${JSON.stringify({ workspace_roots: [repo.root], tool_name: 'Write', tool_input: { file_path } })}`;
  expect([elsewhere.hook('cursor', call(DIM)), elsewhere.hook('cursor', call('x.js'))]).toEqual([
    undefined,
    expect.stringContaining('outside the scope'),
  ]);
});

test('allow once lets exactly that write through; reject holds; expand widens', () => {
  const repo = Guarded.opened();
  repo.attempt('a.js', 'one');
  expect(repo.attempt(DIM)).toContain('waits for a person');
  repo.decide('allow-once');
  expect([repo.attempt('a.js', 'one'), repo.attempt('a.js', 'two')]).toEqual([
    undefined,
    expect.stringContaining('A person has been asked'),
  ]);
  repo.decide('reject');
  expect([repo.attempt('a.js', 'three'), repo.status().blocker]).toEqual([
    expect.stringContaining('A person rejected'),
    null,
  ]);
  repo.attempt('[b].js');
  repo.decide('expand');
  expect([repo.attempt('[b].js', 'any'), repo.attempt('b.js')]).toEqual([
    undefined,
    expect.any(String),
  ]);
});

test('with no run the guard is silent, and with one its own failure denies', () => {
  for (const idle of [new Guarded(), Guarded.planned()])
    expect([idle.attempt('x.js'), idle.hook('codex', 'junk'), idle.hook('cursor', '')]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  const repo = Guarded.opened();
  expect(repo.hook('codex', 'junk')).toContain('guard failed');
  expect(
    repo.hook('codex', { tool_name: 'apply_patch', tool_input: { command: 'unreadable' } }),
  ).toContain('names no file');
  repo.edit('.git/specrill/runs/fn-1-lamp.1.json', '"version": 2', '"version": 3');
  expect(repo.attempt(DIM)).toContain('newer Specrill');
  expectRefusal(repo, ['done', 'fn-1.1', '--force'], 'run-unreadable');
});

test.for(['claude', 'codex', 'cursor', 'copilot', 'deepseek'])(
  'setup %s is idempotent, and its command guards from the stable launcher',
  (host) => {
    const repo = Guarded.planned();
    const files = repo.must('setup', host).files as string[];
    const installed = repo.files();
    expect([repo.must('setup', host).files, repo.files()]).toEqual([[], installed]);
    const command = JSON.parse(
      /"command": (".* hook .*")/.exec(repo.read(files[0] ?? ''))?.[1] ?? '',
    ) as string;
    for (const file of files) expect(repo.read(file)).not.toContain(process.env.HOME);
    repo.must('run', 'open', 'fn-1.1');
    expect(
      execSync(command, {
        cwd: repo.root,
        encoding: 'utf8',
        input: '{"tool_name": "Write", "tool_input": {"file_path": "x.js"}}',
      }),
    ).toContain('A person has been asked');
    if (host === 'deepseek')
      expect(parseYaml(repo.read('cordis.patch.yml'))).toMatchObject([
        { insert: [{}, { config: { transport: 'stdio' } }] },
      ]);
    repo.must('setup', host, '--remove');
    for (const file of files) expect(repo.files()[file] ?? '').not.toMatch(/specrill|cli\.js/);
  },
);

test.for([
  ['claude', 'Bash'],
  ['codex', 'Bash'],
  ['cursor', 'Shell'],
  ['copilot', 'run_in_terminal'],
  ['deepseek', 'bash'],
])('%s: %s reaches the hook, which judges it only under Ralph', ([host = '', tool_name = '']) => {
  const [[, edit] = []] = Object.entries(hostFiles(host as Host));
  const matcher = /"matcher": "(.*)"/.exec(edit?.('', true) ?? '')?.[1] ?? '.*';
  expect(tool_name).toMatch(new RegExp(`^(?:${matcher})$`));
  const repo = new Repo();
  const input = JSON.stringify({ tool_name, tool_input: { command: 'flowctl done fn-1.1' } });
  const reply = (FLOW_RALPH: string) =>
    repo.run(['hook', host], { input, env: { FLOW_RALPH } }).stdout.trim();
  expect(reply('1')).toMatch(/"deny".*summary/);
  expect(reply('')).toBe(host === 'cursor' ? '{"permission":"allow"}' : '');
});

test("the hook denies a person's commands, and flowctl's spelling of them during a run", () => {
  const ask = (repo: Guarded, command: string) =>
    repo.hook('claude', { tool_name: 'Bash', tool_input: { command } });
  const [idle, running] = [Guarded.planned(), Guarded.opened()];
  const denied = expect.stringContaining('Only a person') as string;
  expect([
    ask(running, 'npm test && npx specrill run resolve --decision release --reason x'),
    ask(running, 'flowctl gate receipt --gate test'),
    ask(running, 'specrill run status'),
    ask(idle, 'specrill gate receipt --gate test'),
    ask(idle, 'flowctl gate receipt --gate test'),
  ]).toEqual([denied, denied, undefined, denied, undefined]);
  for (const words of ['run resolve --max-commands 9 --reason x', 'gate receipt --gate test'])
    expectRefusal(running, words.split(' '), 'person-only', { SPECRILL_AGENT: '1' });
});

test('a scope of twenty wildcards does not hang the hook', () => {
  const repo = Guarded.opened('--path', `${'*a'.repeat(20)}b`);
  expect(repo.attempt('a'.repeat(200))).toContain('outside the scope');
});

test('setup keeps what is there, and refuses a file that it cannot read', () => {
  const hooks =
    '{\r\n  // mine\r\n  "hooks": {\r\n    "PreToolUse": [\r\n      {\r\n        "matcher": "Bash"\r\n      }\r\n    ]\r\n  }\r\n}\r\n';
  const repo = Guarded.planned()
    .write('.codex/hooks.json', hooks)
    .write('.codex/config.toml', 'model = "x"\n');
  repo.must('setup', 'codex');
  expect(repo.read('.codex/hooks.json')).toMatch(/mine.*"Bash".*apply_patch/s);
  repo.must('setup', 'codex', '--remove');
  expect([repo.read('.codex/hooks.json'), repo.read('.codex/config.toml')]).toEqual([
    hooks,
    'model = "x"\n',
  ]);
  expect(
    expectRefusal(repo.write('.mcp.json', '{"a":'), ['setup', 'claude'], 'host-file-invalid'),
  ).toContain('.mcp.json');
});
