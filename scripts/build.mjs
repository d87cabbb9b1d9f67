// Builds the bundles. `--debug` adds source maps, and `--watch` also rebuilds on change.
import { createHash } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import * as esbuild from 'esbuild';

const watch = process.argv.includes('--watch');
const debug = watch || process.argv.includes('--debug');

const sources = readdirSync('core', { recursive: true }).filter((file) =>
  /(?<!\.test)\.ts$/.test(file),
);
const digest = createHash('sha1');
for (const file of sources.sort()) digest.update(readFileSync(path.join('core', file)));

/** Modules with large libraries. The other bundles read each from a file of its own, on demand. */
const APART = new Map([
  [path.resolve('core/lenses/render'), './lenses.js'],
  [path.resolve('core/overview/page/render'), './overview.js'],
  [path.resolve('core/specs/transliterate'), './transliterate.js'],
  [path.resolve('core/trackers/proxy/fetch-through'), './proxy.js'],
  [path.resolve('core/trackers/wiki/markup'), './wiki.js'],
]);
const largeApart = {
  name: 'large-apart',
  setup: (build) =>
    build.onResolve({ filter: /^\./ }, ({ resolveDir, path: imported }) => {
      const bundle = APART.get(path.resolve(resolveDir, imported));
      return bundle && { path: bundle, external: true };
    }),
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
  plugins: [largeApart],
  // `import()` becomes `require`, so that no command has to start Node's loader of ES modules.
  supported: { 'dynamic-import': false },
  minify: !debug,
  sourcemap: debug,
  logLevel: watch ? 'info' : 'warning',
};

const NO_FLAGS = './scripts/no-feature-flags.mjs';
const licenceOf = (name) => ({
  js: `/*! ${name}\n${readFileSync(`node_modules/${name}/LICENSE`, 'utf8')}*/`,
});

/** The script of a page in the editor. */
const page = (name) => ({
  entryPoints: [`client/pages/${name}.ts`],
  outfile: `dist/page-${name}.js`,
  platform: 'browser',
  target: 'es2023',
  format: 'iife',
});

const bundles = [
  page('lens'),
  page('preview'),
  page('overview'),
  // The command line puts it inside the overview's file.
  { ...page('overview-file'), outfile: 'dist/overview-file.js', sourcemap: false },
  { entryPoints: ['client/extension.ts'], outfile: 'dist/extension.js' },
  { entryPoints: ['server/launch.ts'], outfile: 'dist/server.js' },
  { entryPoints: ['server/main.ts'], outfile: 'dist/language-server.js' },
  { entryPoints: ['cli/main.ts'], outfile: 'dist/commands.js' },
  { entryPoints: ['cli/hook.ts'], outfile: 'dist/hook.js' },
  { entryPoints: ['core/runs/guard.ts'], outfile: 'dist/guard.js' },
  { entryPoints: ['core/lenses/render.ts'], outfile: 'dist/lenses.js' },
  { entryPoints: ['core/overview/page/render.ts'], outfile: 'dist/overview.js' },
  {
    entryPoints: ['core/specs/transliterate.ts'],
    outfile: 'dist/transliterate.js',
    charset: 'utf8',
    banner: licenceOf('any-ascii'),
  },
  {
    entryPoints: ['core/trackers/proxy/fetch-through.ts'],
    outfile: 'dist/proxy.js',
    banner: licenceOf('undici'),
  },
  {
    entryPoints: ['core/trackers/wiki/markup.ts'],
    outfile: 'dist/wiki.js',
    alias: {
      ...common.alias,
      '@atlaskit/platform-feature-flags/fg': NO_FLAGS,
      '@atlaskit/platform-feature-experiments/is-experiment-enabled': NO_FLAGS,
      '@atlaskit/tmp-editor-statsig/exp-val-equals-no-exposure': NO_FLAGS,
    },
    banner: licenceOf('@atlaskit/editor-wikimarkup-transformer'),
  },
  { entryPoints: ['cli/mcp.ts'], outfile: 'dist/mcp.js' },
  { entryPoints: ['cli/launch.ts'], outfile: 'dist/cli.js', banner: { js: '#!/usr/bin/env node' } },
];

// Both packages take every bundle in dist/, so none may be left from an earlier build.
for (const file of existsSync('dist') ? readdirSync('dist') : [])
  if (!bundles.some(({ outfile }) => outfile === `dist/${file}`))
    rmSync(`dist/${file}`, { recursive: true });
for (const bundle of bundles) {
  const options = { ...common, ...bundle };
  if (watch) await (await esbuild.context(options)).watch();
  else await esbuild.build(options);
}
// Its makers' bundle, which works only as it is.
mkdirSync('dist', { recursive: true });
const mermaid = readFileSync('node_modules/@mermaid-js/tiny/dist/mermaid.tiny.js', 'utf8');
writeFileSync('dist/page-mermaid.js', `${licenceOf('@mermaid-js/tiny').js}\n${mermaid}`);
if (!watch) chmodSync('dist/cli.js', 0o755);
