import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { cloneCorpus } from './corpus';
import { median, percentile, timeJobs } from './processes';
import { againstFloor, CLI, ROUNDS, type Row } from './rows';
import { measureServer, type Server } from './servers';

const FLOOR = path.resolve('test/bench/floor-kiro.cjs');

/** `check` and an edit, on the largest Kiro repository. */
export async function kiroRows(corpus: string, folder: string, peer: Server): Promise<Row[]> {
  const bundle = path.join(corpus, 'dialects/kiro-sdd-orchestrator/repo.bundle');
  const warm = cloneCorpus(bundle, path.join(folder, 'kiro'));
  const cold = cloneCorpus(bundle, path.join(folder, 'kiro-cold'));
  await sleep(2000);
  for (const cwd of [warm, cold]) execFileSync('git', ['status'], { cwd });
  const dropCache = () =>
    fs.rmSync(path.join(cold, '.git/specrill'), { recursive: true, force: true });
  const ms = timeJobs(
    {
      floor: { cwd: warm, args: [FLOOR] },
      check: { cwd: warm, args: [CLI, 'check'] },
      cold: { cwd: cold, args: [CLI, 'check'], before: dropCache },
    },
    ROUNDS,
  );
  const row = againstFloor(ms.floor);
  return [
    row('Kiro: `check`', ms.check, 2.5),
    row('Kiro: `check`, no cache', ms.cold, 6),
    await editRow(warm, peer),
  ];
}

async function editRow(root: string, peer: Server): Promise<Row> {
  const specs = path.join(root, '.kiro/specs');
  const [file = ''] = fs
    .readdirSync(specs)
    .map((name) => path.join(specs, name, 'tasks.md'))
    .filter((each) => fs.existsSync(each))
    .sort((a, b) => fs.statSync(b).size - fs.statSync(a).size);
  const above = /^\s*- _Requirements:/;
  const specrill: Server = {
    command: [process.execPath, CLI, 'lsp', '--stdio'],
    above,
    token: (version) => `1.${7000 + version}`,
    mistake: (token) => `  - _Requirements: ${token}_`,
    edits: 60,
  };
  const theirs = await measureServer({ ...peer, above }, root, file);
  const own = await measureServer(specrill, root, file);
  return {
    work: 'Kiro: edit to diagnostics, p95',
    value: percentile(own.editMs, 0.95),
    unit: 'ms',
    against: { name: "marksman's median", value: median(theirs.editMs), budget: 1 / 20 },
  };
}
