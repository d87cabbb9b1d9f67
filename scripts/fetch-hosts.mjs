// Installs the agent CLIs that test/hosts drives into the tests' cache, and prints their folder.
// It starts none of them, and may import no dependency.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const [CLAUDE, CODEX] = ['2.1.358', '0.177.3'];
const claude = `@anthropic-ai/claude-code-linux-${process.arch}`;
const cache = path.join(
  process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), '.cache'),
  'specrill',
);
const folder = path.join(cache, `claude-${CLAUDE}-codex-${CODEX}`);

if (!fs.existsSync(folder)) {
  fs.mkdirSync(cache, { recursive: true });
  // Under another name until it is whole.
  const draft = fs.mkdtempSync(`${folder}-`);
  try {
    const packages = [`${claude}@${CLAUDE}`, `@openai/codex@${CODEX}`];
    const flags = ['--no-save', '--no-audit', '--no-fund', '--ignore-scripts'];
    execFileSync('npm', ['install', '--prefix', draft, ...flags, ...packages], {
      stdio: ['ignore', 'ignore', 'inherit'],
    });
    fs.mkdirSync(path.join(draft, 'bin'));
    fs.symlinkSync(`../node_modules/${claude}/claude`, path.join(draft, 'bin/claude'));
    fs.symlinkSync('../node_modules/.bin/codex', path.join(draft, 'bin/codex'));
    if (!fs.existsSync(folder)) fs.renameSync(draft, folder);
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
}
console.log(path.join(folder, 'bin'));
