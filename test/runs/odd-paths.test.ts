import { execSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { once } from '../../core/base/memo';
import { runProgram } from '../../core/host/program';
import { isInScope, isProcessFile } from '../../core/runs/scope';
import { widened } from '../../core/runs/scope-patterns';
import type { Summary } from '../../core/views/row';
import { EditorClient } from '../support/editor-client';
import { INSERTION, SPEC } from '../support/lamp';
import { CLI, Repo, type Exit } from '../support/repo';
import { answerOf } from '../support/reviewer';
import { Guarded } from './guarded';

const ODD = `Zoë's 灯 (a&b) [1] $x 100% #2`;
const FILE = 'src/größe 调光/Stufe é.js';

const oddFolder = (name: string) => new Repo(new Repo().path(`${name} ${ODD}`)).write('.keep', '');

const installed = once(() => {
  const [tool, home] = [oddFolder('tool'), oddFolder('home')];
  for (const name of fs.readdirSync(path.dirname(CLI)).filter((each) => each.endsWith('.js')))
    tool.write(name, fs.readFileSync(path.join(path.dirname(CLI), name)));
  home.write('.gitconfig', fs.readFileSync(`${process.env.HOME ?? ''}/.gitconfig`));
  return { cli: tool.path('cli.js'), HOME: home.root };
});

/** The project, the home folder and the CLI each lie in a folder with an odd name. */
class OddRepo extends Guarded {
  static create(): OddRepo {
    const repo = new OddRepo(oddFolder('project').root);
    repo.git('init', '-q');
    const agent = ['node', repo.path('agent ü.js')];
    const settings = {
      agents: { writer: agent, critic: [...agent, 'review'] },
      loops: { worker: 'writer' },
      gates: { test: `test -f "${FILE}"` },
    };
    return repo.writeAll(
      Object.entries({
        '.flow/.gitignore': 'tmp/\nlocks/\n.locks/\n',
        '.flow/config.json': '{"review": {"backend": "critic"}}',
        '.flow/specrill.json': JSON.stringify(settings),
        '.flow/specs/fn-1-lamp.json':
          '{"id": "fn-1-lamp", "title": "Lamp", "status": "open", "plan_review_status": "ship"}',
        [SPEC]: '# Lamp\n## Acceptance Criteria\n- **R1:** Lamp turns on.\n- **R2:** Lamp dims.\n',
        '.flow/tasks/fn-1-lamp.1.json': '{"id": "fn-1-lamp.1", "title": "Dim", "status": "todo"}',
        '.flow/tasks/fn-1-lamp.1.md': `---\nsatisfies: [R1, R2]\n---\n# Dim\n## Description\nDim it.\n\n**Touches:** \`${FILE}\`\n## Acceptance\n- [ ] It dims.\n## Done summary\nTBD\n## Evidence\n`,
        [FILE]: 'off',
        'agent ü.js': `const fs = require('fs');
          const prompt = fs.readFileSync(0, 'utf8');
          if (process.argv[2]) fs.writeFileSync(process.env.HOME + '/review prompt', prompt);
          else fs.writeFileSync(${JSON.stringify(FILE)}, 'dims');
          console.log(${JSON.stringify(answerOf('SHIP', { summary: 'It dims.' }))});`,
      }),
    );
  }

  override run(args: readonly string[], { input }: { input?: string } = {}): Exit {
    const { cli, HOME } = installed();
    const { status, stdout, stderr } = spawnSync(process.execPath, [cli, ...args], {
      cwd: this.root,
      env: { ...process.env, HOME },
      input,
      encoding: 'utf8',
    });
    return { code: status, stdout, stderr };
  }
}

function committed(): OddRepo {
  const repo = OddRepo.create();
  repo.commit('Plan');
  return repo;
}

test('check, the server and a lens work under odd names', async () => {
  const repo = committed().edit(SPEC, ...INSERTION);
  const rules = repo.rules();
  expect(rules).toContain('rid-renumbered');
  const client = await EditorClient.start(repo);
  await client.open(SPEC);
  await client.expectRules(SPEC, rules);
  expect(repo.read(String(repo.must('lens', 'spec', 'fn-1').path))).toContain('Lamp dims.');
});

test('a hook that was set up under odd names guards a file with one', () => {
  const repo = committed();
  const [hooks = ''] = repo.must('setup', 'cursor').files as string[];
  expect(repo.must('setup', 'cursor').files).toEqual([]);
  const command = JSON.parse(/"command": (".*")/.exec(repo.read(hooks))?.[1] ?? '') as string;
  repo.commit('Set up');
  repo.must('run', 'open', 'fn-1.1');
  const attempt = (file: string) =>
    execSync(command, {
      cwd: repo.root,
      env: { ...process.env, HOME: installed().HOME },
      encoding: 'utf8',
      input: JSON.stringify({ tool_name: 'Write', tool_input: { file_path: repo.path(file) } }),
    });
  expect(attempt(FILE)).toContain('"allow"');
  expect(attempt('src/größe 调光/other.js')).toContain('src/größe 调光/other.js is outside');
});

test('a loop works, gates and reviews under odd names, and the reviewer can read them', () => {
  const repo = committed();
  const { stdout, stderr } = repo.run(['work', 'fn-1', '--parallel', '2']);
  expect(stdout, stderr).toContain('VERDICT=ADVANCED');
  expect(repo.git('show', `HEAD:${FILE}`)).toBe('dims');
  expect(new Repo(installed().HOME).read('review prompt')).toContain(`+++ b/${FILE}`);
});

test('a run is the same one whether its folder is opened through a link or not', async () => {
  const repo = Guarded.opened();
  const linked = new Repo(new Repo().path('link'));
  fs.symlinkSync(repo.root, linked.root);
  repo.attempt('src/other.js');
  const client = await EditorClient.start(linked);
  const open = { cwd: linked.root, name: 'run.open', input: { task: 'fn-1.1' } };
  expect(await client.request('specrill/operate', open)).toMatchObject({ replayed: true });
  const { outOfScope } = await client.request<Summary>('specrill/summary', {});
  expect(outOfScope).toEqual([linked.path('src/other.js')]);
});

test('both encodings of an accented name are in scope', () => {
  const forms = [FILE.normalize('NFC'), FILE.normalize('NFD')];
  for (const written of forms) {
    const scope = widened({ paths: [], exact: [] }, [written]);
    expect(forms.filter((file) => isInScope({ scope }, file))).toEqual(forms);
  }
});

test('settings are guarded in any letter case', () => {
  const files = ['.flow/Config.json', '.flow/BIN/flowctl', '.FLOW/specrill.json', SPEC];
  expect(files.filter(isProcessFile)).toEqual([SPEC]);
});

test("a program does not inherit the variable that makes the editor's Electron act as Node", async () => {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  const command = 'echo "${ELECTRON_RUN_AS_NODE-unset}"';
  expect((await runProgram({ command, cwd: new Repo().root, env })).stdout).toBe('unset\n');
});
