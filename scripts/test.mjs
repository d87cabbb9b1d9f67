// Runs the tests and the linters side by side. The linters get the time that the tests spend waiting.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import os from 'node:os';

async function run(script) {
  const args = [process.env.npm_execpath, 'run', '--silent', script];
  const [code] = await once(spawn(process.execPath, args, { stdio: 'inherit' }), 'exit');
  return code === 0 ? [] : [script];
}

const tests = run('test:all');
// Only what starts from here on inherits it.
os.setPriority(os.constants.priority.PRIORITY_LOW);
const failed = (await Promise.all([tests, run('lint')])).flat();

for (const script of failed) console.error(`"npm run ${script}" failed. Its output is above.`);
process.exitCode = failed.length > 0 ? 1 : 0;
