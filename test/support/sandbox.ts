import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** The programs that a test may start by name. No agent or tracker CLI is among them. */
const ALLOWED = [
  'git',
  'sh',
  'env',
  'flock',
  'sleep',
  'cat',
  'ps',
  'bash',
  'touch',
  'grep',
  'sed',
  'dirname',
];

export const COMPILED = path.join(__dirname, 'compiled.cjs');

export function findProgram(name: string, searchPath = process.env.PATH ?? ''): string | undefined {
  return searchPath
    .split(path.delimiter)
    .map((folder) => path.join(folder, name))
    .find((file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile());
}

/** A folder with its own HOME and PATH, and the environment that points at them. */
export function createSandbox(): { folder: string; env: Record<string, string> } {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'specrill-')));
  const [home, bin] = [path.join(folder, 'home'), path.join(folder, 'bin')];
  for (const each of [home, bin]) fs.mkdirSync(each);
  fs.symlinkSync(process.execPath, path.join(bin, 'node'));
  for (const name of ALLOWED) {
    const program = findProgram(name);
    if (program) fs.symlinkSync(program, path.join(bin, name));
  }
  fs.writeFileSync(
    path.join(home, '.gitconfig'),
    '[user]\nname = Tester\nemail = tester@example.invalid\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n',
  );
  // Working out the next step after each of thousands of commands would cost minutes.
  const quiet = { SPECRILL_ADVICE: '0' };
  return {
    folder,
    env: { HOME: home, PATH: bin, GIT_CONFIG_NOSYSTEM: '1', LANG: 'C.UTF-8', ...quiet },
  };
}
