// Prints the example's proof and findings, then opens it in VS Code with this build of the extension.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import spawn from 'cross-spawn';

const example = path.resolve('examples/tool-library');
for (const args of [['prove', 'fn-1'], ['check']]) {
  const { status } = spawnSync(process.execPath, [path.resolve('dist/cli.js'), ...args], {
    cwd: example,
    stdio: 'inherit',
  });
  // The example's mistakes are planted, so exit code 1 is what is expected.
  if (status !== 0 && status !== 1) process.exit(status ?? 2);
  console.log();
}

const spec = path.join(example, '.flow/specs/fn-1-reservations.md');
const editor = spawn.sync(
  'code',
  ['--new-window', `--extensionDevelopmentPath=${process.cwd()}`, example, spec],
  { stdio: 'inherit' },
);
console.log(
  editor.status === 0
    ? 'The example is open in VS Code. Put the caret on an underline and ask for a quick fix.'
    : 'To see these in VS Code, put "code" on your PATH and run "npm start" again.',
);
