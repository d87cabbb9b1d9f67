// Preloaded into the server: when the file `ask` appears, puts the size of its live heap in `heap`.
const fs = process.getBuiltinModule('node:fs');

// Machine code is on the heap too, and would keep growing for tens of thousands of edits.
process.getBuiltinModule('node:v8').setFlagsFromString('--expose-gc --no-opt --no-sparkplug');
const collect = process.getBuiltinModule('node:vm').runInNewContext('gc');
const folder = process.env.WEIGH_IN;

fs.watch(folder, { persistent: false }, () => {
  if (!fs.existsSync(`${folder}/ask`)) return;
  collect();
  collect();
  const { heapUsed, external } = process.memoryUsage();
  fs.writeFileSync(`${folder}/heap`, String(heapUsed + external));
  fs.rmSync(`${folder}/ask`);
});
