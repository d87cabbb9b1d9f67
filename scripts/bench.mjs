// Bundles the benchmark and runs it. Every timed process uses the Node that runs this file.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';

const outfile = path.resolve('node_modules/.cache/specrill/bench.cjs');
await build({
  entryPoints: ['test/bench/main.ts'],
  outfile,
  bundle: true,
  platform: 'node',
  packages: 'external',
});
await import(pathToFileURL(outfile).href);
