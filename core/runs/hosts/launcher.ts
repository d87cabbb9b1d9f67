import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { replaceFile } from '../../host/replace-file';
import type { Environment } from '../../workspace/layout';

/** `start-script.ts` looks in the same place. */
const launcherFolder = (env: Environment) =>
  path.join(
    env.XDG_DATA_HOME || path.join(env.HOME || os.homedir(), '.local', 'share'),
    'specrill',
  );

/** Copies this build to a folder whose name, unlike an extension's, has no version in it. */
export function installLauncher(env: Environment): void {
  const folder = launcherFolder(env);
  for (const name of [
    'package.json',
    ...fs.readdirSync(__dirname).filter((file) => /^(?!extension).*\.js$/.test(file)),
  ]) {
    // Without a package.json of its own, one further up could make Node read these as modules.
    const bytes =
      name === 'package.json' ? Buffer.from('{}\n') : fs.readFileSync(path.join(__dirname, name));
    const copy = path.join(folder, name);
    if (!fs.existsSync(copy) || !bytes.equals(fs.readFileSync(copy))) replaceFile(copy, bytes);
  }
}
