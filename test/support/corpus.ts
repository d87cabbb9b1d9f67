import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe } from 'vitest';
import { outside } from './isolate';
import { Repo } from './repo';
import { findProgram } from './sandbox';
import { NO_CORPUS } from './tally';

const folder = outside.SPECRILL_CORPUS && path.resolve(outside.SPECRILL_CORPUS);

export const FLOW_BUNDLES = ['flow-next', 'containai', 'miobridge'] as const;

export function describeCorpus(name: string, define: () => void): void {
  if (folder) describe(name, define);
  else describe.skip(name + NO_CORPUS, define);
}

export function cloneBundle(name: string): Repo {
  const repo = new Repo();
  repo.git('clone', '-q', path.join(folder ?? '', `${name}.bundle`), '.');
  return repo;
}

/** One top folder of an archive, as a fresh clone would have it. */
export function unpackTree(archive: string, tree: string): Repo {
  const repo = Repo.of();
  const file = path.join(folder ?? '', `${archive}.tar.gz`);
  execFileSync(
    findProgram('tar', outside.PATH) ?? 'tar',
    ['-xf', '-', '--strip-components=1', tree],
    {
      cwd: repo.root,
      input: gunzipSync(fs.readFileSync(file)),
    },
  );
  repo.commit();
  return repo;
}

export function readCorpus(name: string): unknown {
  const bytes = fs.readFileSync(path.join(folder ?? '', name));
  return JSON.parse((name.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString());
}
