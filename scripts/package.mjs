// Packs the extension. Its arguments go to `vsce package`.
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import hosted from 'hosted-git-info';

// VS Code shows an extension's README only with pictures and links that are on the web.
const origin = spawnSync('git', ['remote', 'get-url', 'origin'], { encoding: 'utf8' }).stdout;
const repository = hosted.fromUrl(origin?.trim() ?? '');
// The remote's address may hold a token.
const publicly = { auth: undefined, committish: 'HEAD' };
const links = repository
  ? [
      '--baseContentUrl',
      repository.browse(publicly),
      '--baseImagesUrl',
      repository.file('', publicly),
    ]
  : ['--no-rewrite-relative-links'];
if (!repository)
  console.error(
    "This checkout's origin is not on GitHub, GitLab or Bitbucket, so the extension's page in VS Code will have no pictures or links.",
  );

const vsce = createRequire(import.meta.url).resolve('@vscode/vsce/vsce');
const flags = ['--no-dependencies', '--allow-missing-repository', ...links];
const args = [vsce, 'package', ...flags, ...process.argv.slice(2)];
process.exitCode = spawnSync(process.execPath, args, { stdio: 'inherit' }).status ?? 1;
