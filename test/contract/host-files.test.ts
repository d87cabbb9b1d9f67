import fs from 'node:fs';
import { expect } from 'vitest';
import { scratch } from '../support/isolate';
import { LAMP } from './lamp';
import { Project } from './project';
import { testStored } from './stored';

const HOSTS = ['claude', 'codex', 'cursor', 'copilot', 'deepseek'];

/** A person's own entries, beside which setup put its own. */
const OWN = {
  '.codex/config.toml': 'model = "x"\n',
  '.codex/hooks.json': '{\n  "hooks": {\n    "PreToolUse": [{ "matcher": "Bash" }]\n  }\n}\n',
  '.mcp.json': '{\n  "mcpServers": {\n    "other": { "command": "other" }\n  }\n}\n',
};

async function setUpAll(project: Project): Promise<Record<string, string>> {
  for (const host of HOSTS)
    expect(await project.json(`setup ${host}`)).toHaveProperty('success', true);
  const files = fs
    .readdirSync(project.root, { recursive: true, encoding: 'utf8' })
    .filter((file) => !file.startsWith('.git/') && fs.statSync(project.path(file)).isFile());
  // Keys may be in another order.
  const plain = (file: string): unknown =>
    file.endsWith('.json') ? JSON.parse(project.read(file)) : project.read(file);
  return Object.fromEntries(files.map((file) => [file, plain(file) as string]));
}

testStored('host-files', 'setup turns its entries into what it writes today', {
  prepare: (project) => Promise.resolve((project.env.XDG_DATA_HOME = scratch())),
  marks: (data) => ({ '<data>': data }),
  write: (project) => setUpAll(project.write(OWN)),
  async open(project, data) {
    expect(project.read('.claude/settings.local.json')).toContain(data);
    expect(await setUpAll(project)).toEqual(await setUpAll(Project.of(LAMP).write(OWN)));
  },
});
