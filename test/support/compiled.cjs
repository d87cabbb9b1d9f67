// Node 20 compiles the CLI anew at each start, which is half of what a test's command costs. Loaded
// through NODE_OPTIONS, this gives the tests' processes what later Nodes have built in.
const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const vm = require('node:vm');

const PACKAGE = path.resolve(module.path, '../..');
const BUNDLES = ['commands.js', 'guard.js', 'mcp.js', 'language-server.js'].map((name) =>
  path.join(PACKAGE, 'dist', name),
);
const FOLDER = path.join(PACKAGE, 'node_modules/.cache/specrill-tests');

/** V8 checks only the length of the source, so the name says which build it was. */
const cacheOf = (bundle) =>
  path.join(FOLDER, `${path.basename(bundle)}-${fs.statSync(bundle).mtimeMs}`);

const scriptOf = (filename, cachedData) =>
  new vm.Script(Module.wrap(fs.readFileSync(filename, 'utf8')), { filename, cachedData });

if (require.main === module) {
  const v8 = require('node:v8');
  fs.rmSync(FOLDER, { recursive: true, force: true });
  fs.mkdirSync(FOLDER, { recursive: true });
  for (const bundle of BUNDLES.filter(fs.existsSync)) {
    v8.setFlagsFromString('--no-lazy');
    const script = scriptOf(bundle);
    v8.setFlagsFromString('--lazy');
    fs.writeFileSync(cacheOf(bundle), script.createCachedData());
  }
} else if (!Module.enableCompileCache) {
  const load = Module._extensions['.js'];
  Module._extensions['.js'] = (module, file) => {
    if (!BUNDLES.includes(file) || !fs.existsSync(cacheOf(file))) return load(module, file);
    const run = scriptOf(file, fs.readFileSync(cacheOf(file))).runInThisContext();
    const { exports } = module;
    run.call(exports, exports, Module.createRequire(file), module, file, path.dirname(file));
  };
}
