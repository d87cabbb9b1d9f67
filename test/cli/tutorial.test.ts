import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { outside, scratch } from '../support/isolate';
import { CLI, PACKAGE, Repo } from '../support/repo';
import { findProgram } from '../support/sandbox';

// Follows docs/tutorial.md as a reader does. An `sh` block is run, and a `text` block is what it
// printed. Any other block is the content of the file that the sentence before it names, or a diff of it.

const PAGE = fs.readFileSync(path.join(PACKAGE, 'docs/tutorial.md'), 'utf8');
const BLOCK = /^(?<lead>.*)\n\n(?<fence>`{3,})(?<kind>\w+)\n(?<body>[^]*?)^(?=\k<fence>$)/gm;

test('the tutorial can be followed, and prints what it shows', { timeout: 240_000 }, () => {
  const blocks = [...PAGE.matchAll(BLOCK)].map(({ groups }) => ({ ...groups }));
  expect(blocks).toHaveLength(PAGE.match(/^`{3,}\w/gm)?.length ?? 0);
  const shell = openShell();
  let printed = '';
  for (const { lead = '', kind, body = '' } of blocks) {
    if (kind === 'sh') printed = shell.run(body);
    else if (kind === 'text') expect(elided(printed, body)).toBe(body);
    else {
      const file = /`([^`]+)`:$/.exec(lead)?.[1];
      if (file === undefined) throw new Error(`No file is named in: ${lead}`);
      if (kind === 'diff') shell.here().edit(file, sideOf(body, '-'), sideOf(body, '+'));
      else shell.here().write(file, body);
    }
  }
  expect(shell.here().must('show', 'fn-1')).toMatchObject({ status: 'done' });
  expect(shell.here().git('status', '--porcelain', '--branch')).toBe('## main');
});

function openShell() {
  const [bin, state] = [scratch(), path.join(scratch(), 'cwd')];
  fs.writeFileSync(path.join(bin, 'specrill'), `#!/bin/sh\nexec node "${CLI}" "$@"\n`, {
    mode: 0o755,
  });
  fs.symlinkSync(findProgram('mkdir', outside.PATH) ?? '/bin/mkdir', path.join(bin, 'mkdir'));
  // A reader is shown the next step after each change.
  const env = {
    ...process.env,
    SPECRILL_ADVICE: undefined,
    PATH: `${bin}:${process.env.PATH ?? ''}`,
  };
  let cwd = scratch();
  return {
    here: () => new Repo(cwd),
    /** Each command must succeed, unless its comment gives another exit code. */
    run(commands: string): string {
      const checked = commands.replace(
        /^(.*) # exits (\d)$/gm,
        'if $1; then false; else [ $? = $2 ]; fi',
      );
      const script = `exec 2>&1\n${checked}pwd > "${state}"`;
      const { status, stdout } = spawnSync('sh', ['-ec', script], { cwd, env, encoding: 'utf8' });
      expect(status, `${commands}\n${stdout}`).toBe(0);
      cwd = fs.readFileSync(state, 'utf8').trim();
      return stdout;
    },
  };
}

const sideOf = (diff: string, sign: '-' | '+') =>
  diff
    .split('\n')
    .flatMap((line) => (line.startsWith(sign) || line.startsWith(' ') ? line.slice(1) : []))
    .join('\n');

/** The shown text if it matches, with any lines for each `…`. Otherwise the output, for a useful diff. */
function elided(printed: string, shown: string): string {
  const pattern = shown.replace(/[.*+?^${}()|[\]\\]/g, '\\$&').replace(/^…\n/gm, '(?:.*\n)+?');
  return new RegExp(`^${pattern}$`).test(printed) ? shown : printed;
}
