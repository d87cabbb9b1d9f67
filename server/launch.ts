import module, { createRequire } from 'node:module';

// The entry point. It is apart from the bundle, since Node caches only what is loaded after this.
// Node 20 has no compile cache.
(module as { enableCompileCache?: () => unknown }).enableCompileCache?.();

createRequire(__filename)('./language-server.js');
