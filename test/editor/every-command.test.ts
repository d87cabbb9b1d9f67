import fs from 'node:fs';
import path from 'node:path';
import { expect, inject, test } from 'vitest';
import { contributes } from '../../package.json';

// `vitest.config.mts` runs this file after the other editor tests.
test('every command of the extension was run in some window', (context) => {
  const codeServer = inject('codeServer');
  if (!codeServer) return context.skip('there is no code-server');
  if (!inject('isWholeProject')) return context.skip('only some of the editor tests were run');

  const run = commandsIn(codeServer.logs);
  const left = contributes.commands.map(({ command }) => command).filter((id) => !run.has(id));
  expect(
    left,
    `No editor test ran ${left.join(', ')}. See "Testing an editor command" in CONTRIBUTING.md`,
  ).toEqual([]);
});

/** Each window has a log of its own, in which `registerCommand` notes what it runs. */
function commandsIn(logs: string): Set<string> {
  const text = fs
    .readdirSync(logs, { recursive: true, encoding: 'utf8' })
    .filter((file) => path.basename(path.dirname(file)) === 'specrill.specrill')
    .map((file) => fs.readFileSync(path.join(logs, file), 'utf8'))
    .join('\n');
  return new Set(text.match(/(?<=\[info\] Running command )\S+/g));
}
