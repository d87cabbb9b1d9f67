// Builds the bundles. `--debug` adds source maps, and `--watch` also rebuilds on change.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import * as esbuild from 'esbuild';

const watch = process.argv.includes('--watch');
const debug = watch || process.argv.includes('--debug');

const sources = readdirSync('core', { recursive: true }).filter((file) =>
  /(?<!\.test)\.ts$/.test(file),
);
const digest = createHash('sha1');
for (const file of sources.sort()) digest.update(readFileSync(path.join('core', file)));

/** The lenses' libraries are large, so the other bundles read them from one file, on demand. */
const lensesApart = {
  name: 'lenses-apart',
  setup: (build) =>
    build.onResolve({ filter: /\/lenses\/render$/ }, () => ({
      path: './lenses.js',
      external: true,
    })),
};

const common = {
  // Caches belong to the code that wrote them.
  define: { SPECRILL_BUILD: JSON.stringify(digest.digest('hex')) },
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  // jsonc-parser's UMD build hides its imports from the bundler.
  mainFields: ['module', 'main'],
  external: ['vscode'],
  alias: { debug: './scripts/silent-debug.mjs' },
  plugins: [lensesApart],
  // A script run by cli/launch.ts has `require`, and no `import()`.
  supported: { 'dynamic-import': false },
  minify: !debug,
  sourcemap: debug,
  logLevel: watch ? 'info' : 'warning',
};

const bundles = [
  { entryPoints: ['client/extension.ts'], outfile: 'dist/extension.js' },
  { entryPoints: ['server/main.ts'], outfile: 'dist/server.js' },
  { entryPoints: ['cli/main.ts'], outfile: 'dist/commands.js' },
  { entryPoints: ['cli/quick.ts'], outfile: 'dist/quick.js' },
  { entryPoints: ['cli/quick-check.ts'], outfile: 'dist/check.js' },
  { entryPoints: ['cli/hook.ts'], outfile: 'dist/hook.js' },
  { entryPoints: ['core/operations/run-guard.ts'], outfile: 'dist/guard.js' },
  { entryPoints: ['core/lenses/render.ts'], outfile: 'dist/lenses.js' },
  { entryPoints: ['cli/mcp.ts'], outfile: 'dist/mcp.js' },
  { entryPoints: ['cli/launch.ts'], outfile: 'dist/cli.js', banner: { js: '#!/usr/bin/env node' } },
];

for (const file of existsSync('dist') ? readdirSync('dist') : [])
  if (file.endsWith('.cache')) rmSync(`dist/${file}`);
for (const bundle of bundles) {
  const options = { ...common, ...bundle };
  if (watch) await (await esbuild.context(options)).watch();
  else await esbuild.build(options);
}
if (!watch) {
  chmodSync('dist/cli.js', 0o755);
  if (!debug) ['dist/check.js', 'dist/quick.js'].forEach(escapeToAscii);
  saveCompiled();
}

/** esbuild leaves patterns as they are, and one wide character doubles the source that V8 holds. */
function escapeToAscii(file) {
  const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(file, readFileSync(file, 'utf8').replace(/[\u0080-\uffff]/g, escape));
}

/** Runs the commands whose speed matters. Each adds its functions to the cache of cli/launch.ts. */
function saveCompiled() {
  const cwd = mkdtempSync(path.join(os.tmpdir(), 'specrill-build-'));
  const env = { PATH: process.env.PATH, SystemRoot: process.env.SystemRoot };
  try {
    makeProject(cwd, env);
    for (const args of [
      ['check'],
      ['check', '--all'],
      ['list', '--json'],
      ['list'],
      ['anchor', 'fn-1.2'],
      ['next'],
      ['lsp', '--stdio'],
    ]) {
      rmSync(path.join(cwd, '.git/specrill'), { recursive: true, force: true });
      spawnSync(process.execPath, [path.resolve('dist/cli.js'), ...args], {
        cwd,
        env: { ...env, SPECRILL_SAVE_COMPILED: '1' },
      });
    }
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

/** The example with a commit, and with enough closed copies of its specs to run what a real project does. */
function makeProject(cwd, env) {
  cpSync('examples/tool-library', cwd, { recursive: true });
  for (const folder of ['.flow/specs', '.flow/tasks'].map((each) => path.join(cwd, each)))
    for (const name of readdirSync(folder))
      for (let copy = 1; copy <= 10; copy++) {
        const renumber = (text) => text.replaceAll('fn-', `fn-${copy}0`);
        const text = renumber(readFileSync(path.join(folder, name), 'utf8'));
        writeFileSync(path.join(folder, renumber(name)), text.replace('"open"', '"done"'));
      }
  for (const args of ['init', 'add .', '-c user.name=a -c user.email=a@example.com commit -m a'])
    spawnSync('git', args.split(' '), { cwd, env });
}
