import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createSandbox } from '../support/sandbox';
import { findTool } from '../support/tools';
import { addSource, addSourceCommits, cloneCorpus, growTenfold, openLargestSpec } from './corpus';
import { kiroRows } from './kiro';
import { overviewRows } from './overview';
import { median, percentile, timeJobs } from './processes';
import { againstFloor, CLI, FLOOR, ROUNDS, type Row } from './rows';
import { measureServer, type Measured, type Server } from './servers';

// `npm run bench`. docs/performance.md has the method. Exits 1 if a budget does not hold.

const REQUESTS = ['hover', 'definition', 'completion', 'codeLens', 'references'];

async function main(): Promise<void> {
  const corpus = process.env.SPECRILL_CORPUS;
  if (!corpus) throw new Error('Set SPECRILL_CORPUS to the folder that holds flow-next.bundle.');
  const marksman = findTool('marksman', process.env);
  if (!marksman) throw new Error('Put marksman or micromamba on the PATH.');
  const { folder, env } = createSandbox();
  // This drops NODE_EXTRA_CA_CERTS too, which would add the same delay to every start and flatter each ratio.
  for (const name of Object.keys(process.env)) Reflect.deleteProperty(process.env, name);
  // Node keeps its compile cache in the temporary folder.
  Object.assign(process.env, env, { TMPDIR: folder });
  try {
    const kiro = () => kiroRows(path.resolve(corpus), folder, peerOf(marksman));
    if (process.argv.includes('--kiro')) return report(await kiro());
    const bundle = path.resolve(corpus, 'flow-next.bundle');
    const small = cloneCorpus(bundle, path.join(folder, 'small'));
    const large = growTenfold(cloneCorpus(bundle, path.join(folder, 'large')));
    if (process.argv.includes('--overview')) return report(overviewRows(small, large));
    const cold = cloneCorpus(bundle, path.join(folder, 'cold'));
    const withSource = addSource(cloneCorpus(bundle, path.join(folder, 'source')));
    const traced = addSourceCommits(cloneCorpus(bundle, path.join(folder, 'traced')));
    // A clone is in a state that no working copy stays in: git must hash every file until its index is refreshed.
    await sleep(2000);
    for (const cwd of [small, cold, large, withSource, traced])
      execFileSync('git', ['status'], { cwd });
    report([
      ...commandRows(small, cold, large),
      ...sourceRows(small, withSource),
      ...traceRows(traced),
      hookRow(cold),
      ...(await serverRows(small, large, marksman)),
      ...overviewRows(small, large),
      ...(await kiro()),
    ]);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

function commandRows(small: string, cold: string, large: string): Row[] {
  const dropCache = () =>
    fs.rmSync(path.join(cold, '.git/specrill'), { recursive: true, force: true });
  const ms = timeJobs(
    {
      floor: { cwd: small, args: [FLOOR] },
      cold: { cwd: cold, args: [CLI, 'check'], before: dropCache },
      coldList: { cwd: cold, args: [CLI, 'list', '--json'], before: dropCache },
      check: { cwd: small, args: [CLI, 'check'] },
      list: { cwd: small, args: [CLI, 'list', '--json'] },
      anchor: { cwd: small, args: [CLI, 'anchor', 'fn-190.4', '--json'] },
      next: { cwd: small, args: [CLI, 'next', '--json'] },
      diff: { cwd: small, args: [CLI, 'diff', '--base', 'HEAD~10', '--json'] },
      search: { cwd: small, args: [CLI, 'search', 'tracker sync', '--json'] },
      tenfold: { cwd: large, args: [CLI, 'check'] },
    },
    ROUNDS,
  );
  const row = againstFloor(ms.floor);
  return [
    row('`check`', ms.check, 2.5),
    row('`check`, no cache', ms.cold, 6),
    row('`list`', ms.list, 2),
    { work: '`list`, no cache', value: ms.coldList, unit: 'ms' },
    row('`anchor`', ms.anchor, 2),
    row('`next`', ms.next, 2),
    row('`diff` over ten commits', ms.diff, 3),
    row('`search`', ms.search, 3),
    {
      work: '`check`, tenfold corpus',
      value: ms.tenfold,
      unit: 'ms',
      against: { name: '`check`', value: ms.check, budget: 6 },
    },
  ];
}

function sourceRows(small: string, withSource: string): Row[] {
  return ['check', 'coverage'].map((command) => {
    const args = [CLI, command];
    const ms = timeJobs(
      { without: { cwd: small, args }, added: { cwd: withSource, args } },
      ROUNDS,
    );
    return {
      work: `\`${command}\`, 20,000 source files`,
      value: ms.added,
      unit: 'ms',
      against: { name: 'without them', value: ms.without, budget: 1.5 },
    };
  });
}

function traceRows(cwd: string): Row[] {
  const ms = timeJobs(
    {
      floor: { cwd, args: [FLOOR] },
      blame: { cwd, program: 'git', args: ['blame', '-L350,350', 'src/main.ts'] },
      why: { cwd, args: [CLI, 'why', 'src/main.ts:350', '--json'] },
      impact: { cwd, args: [CLI, 'impact', '--base', 'HEAD~5', '--json'] },
    },
    ROUNDS,
  );
  const allowed = ms.blame + 2.5 * ms.floor;
  return [
    {
      work: '`why` on one line',
      value: ms.why,
      unit: 'ms',
      against: { name: '`git blame` + 2.5 × floor', value: allowed, budget: 1 },
    },
    {
      work: '`impact`',
      value: ms.impact,
      unit: 'ms',
      against: { name: 'floor', value: ms.floor, budget: 3 },
    },
  ];
}

/** A write that is in scope, during a live run. */
function hookRow(cwd: string): Row {
  execFileSync(process.execPath, [CLI, 'run', 'open', 'fn-190.1', '--path', 'src/**'], { cwd });
  const write = (file: string) =>
    JSON.stringify({ cwd, tool_name: 'Write', tool_input: { file_path: file, content: 'x' } });
  const ms = timeJobs(
    {
      bare: { cwd, args: ['-e', '0'] },
      hook: { cwd, args: [CLI, 'hook', 'claude'], input: write('src/a/b.ts') },
    },
    ROUNDS * 3,
  );
  if (
    !execFileSync(process.execPath, [CLI, 'hook', 'claude'], {
      cwd,
      input: write('other.ts'),
    }).includes('deny')
  )
    throw new Error('The guard was not live.');
  return {
    work: 'Pre-write hook',
    value: ms.hook,
    unit: 'ms',
    against: { name: '`node -e 0`', value: ms.bare, budget: 1.6 },
  };
}

function peerOf(program: string): Server {
  const prefix = path.resolve(program, '../..');
  return {
    command: [program, 'server'],
    env: {
      CONDA_PREFIX: prefix,
      DOTNET_ROOT: path.join(prefix, 'lib/dotnet'),
      PATH: `${prefix}/bin:/usr/bin:/bin`,
    },
    mistake: (token) => `- [[${token}]]`,
    edits: 10,
  };
}

async function serverRows(small: string, large: string, program: string): Promise<Row[]> {
  const marksman = peerOf(program);
  const specrill: Server = {
    command: [process.execPath, CLI, 'lsp', '--stdio'],
    mistake: (token) => `- **${token}:** Typed.`,
    edits: 60,
    requests: REQUESTS,
  };
  const [file, largeFile] = [openLargestSpec(small), openLargestSpec(large)];
  const runs = { peer: [] as Measured[], own: [] as Measured[], tenfold: [] as Measured[] };
  for (let round = 0; round < 3; round++) {
    runs.peer.push(await measureServer(marksman, small, file));
    runs.own.push(await measureServer(specrill, small, file));
    runs.tenfold.push(await measureServer(specrill, large, largeFile));
  }
  const middle = (who: Measured[], key: 'startMs' | 'peakMb') => median(who.map((run) => run[key]));
  const edits = (who: Measured[], share: number) =>
    percentile(
      who.flatMap(({ editMs }) => editMs),
      share,
    );
  const { peer, own, tenfold } = runs;
  return [
    {
      work: 'Server start to first diagnostics',
      value: middle(own, 'startMs'),
      unit: 'ms',
      against: { name: 'marksman', value: middle(peer, 'startMs'), budget: 1 / 8 },
    },
    {
      work: 'Edit to diagnostics, p95',
      value: edits(own, 0.95),
      unit: 'ms',
      against: { name: "marksman's median", value: edits(peer, 0.5), budget: 1 / 20 },
    },
    {
      work: 'Edit to diagnostics, p95, tenfold corpus',
      value: edits(tenfold, 0.95),
      unit: 'ms',
      against: { name: 'the row above', value: edits(own, 0.95), budget: 1.2 },
    },
    {
      work: 'Server peak memory',
      value: middle(own, 'peakMb'),
      unit: 'MB',
      against: { name: 'marksman', value: middle(peer, 'peakMb'), budget: 0.6 },
    },
    ...REQUESTS.map((name): Row => ({
      work: `\`${name}\` just after an edit`,
      value: median(own.flatMap(({ requestMs }) => requestMs[name] ?? [])),
      unit: 'ms',
    })),
  ];
}

function report(rows: readonly Row[]): void {
  console.log(
    `Node ${process.version}, ${os.availableParallelism()} cores, ${os.cpus()[0]?.model ?? os.arch()}\n`,
  );
  console.log('| Work | Specrill | Against | Ratio | Budget |\n| --- | --: | --- | --: | --: |');
  for (const { work, value, unit, against } of rows) {
    const amount = (number: number) => `${number.toFixed(number < 10 ? 1 : 0)} ${unit}`;
    const missed = against && !(value / against.value <= against.budget);
    if (missed) process.exitCode = 1;
    const comparison = against
      ? [
          `${against.name}, ${amount(against.value)}`,
          (value / against.value).toPrecision(2),
          `${Number(against.budget.toPrecision(3))}${missed ? ' MISSED' : ''}`,
        ]
      : ['', '', ''];
    console.log(`| ${[work, amount(value), ...comparison].join(' | ')} |`);
  }
}

main().catch((error: unknown) => {
  console.error(error);
  process.exitCode = 2;
});
