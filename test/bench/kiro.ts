import fs from 'node:fs';
import path from 'node:path';
import { dropCache, settle } from './corpus';
import { median, percentile, timeJobs } from './processes';
import { againstFloor, CLI, type Bench, type Row } from './rows';
import { measureServer, type Server } from './servers';

const FLOOR = path.resolve('test/bench/floor-kiro.cjs');
const LARGEST = 'kiro-sdd-orchestrator';

/** `check` and an edit, on the largest Kiro repository. */
export async function kiroRows({ clones, rounds, findMarksman }: Bench): Promise<Row[]> {
  const peer = findMarksman();
  const [warm, cold] = [clones.dialect(LARGEST), clones.dialect(LARGEST)];
  settle(warm, cold);
  const ms = timeJobs(
    {
      floor: { cwd: warm, args: [FLOOR] },
      check: { cwd: warm, args: [CLI, 'check'] },
      cold: { cwd: cold, args: [CLI, 'check'], before: () => dropCache(cold) },
    },
    rounds,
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
