import { execFileSync } from 'node:child_process';
import { addSource, addSourceCommits, dropCache, settle } from './corpus';
import { timeJobs } from './processes';
import { againstFloor, CLI, FLOOR, type Bench, type Row } from './rows';

export function commandRows({ clones, rounds }: Bench): Row[] {
  const [small, cold, large] = [clones.flow(), clones.flow(), clones.tenfold()];
  settle(small, cold, large);
  const before = () => dropCache(cold);
  const ms = timeJobs(
    {
      floor: { cwd: small, args: [FLOOR] },
      cold: { cwd: cold, args: [CLI, 'check'], before },
      coldList: { cwd: cold, args: [CLI, 'list', '--json'], before },
      check: { cwd: small, args: [CLI, 'check'] },
      list: { cwd: small, args: [CLI, 'list', '--json'] },
      anchor: { cwd: small, args: [CLI, 'anchor', 'fn-190.4', '--json'] },
      next: { cwd: small, args: [CLI, 'next', '--json'] },
      diff: { cwd: small, args: [CLI, 'diff', '--base', 'HEAD~10', '--json'] },
      search: {
        cwd: small,
        args: [CLI, 'search', 'tracker sync', '--json'],
        prints: /"total": ?[1-9]/,
      },
      tenfold: { cwd: large, args: [CLI, 'check'] },
    },
    rounds,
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

export function sourceRows({ clones, rounds }: Bench): Row[] {
  const [small, withSource] = [clones.flow(), addSource(clones.flow())];
  settle(small, withSource);
  return ['check', 'coverage'].map((command) => {
    const args = [CLI, command];
    const ms = timeJobs(
      { without: { cwd: small, args }, added: { cwd: withSource, args } },
      rounds,
    );
    return {
      work: `\`${command}\`, 20,000 source files`,
      value: ms.added,
      unit: 'ms',
      against: { name: 'without them', value: ms.without, budget: 1.5 },
    };
  });
}

export function traceRows({ clones, rounds }: Bench): Row[] {
  const cwd = addSourceCommits(clones.flow());
  settle(cwd);
  const ms = timeJobs(
    {
      floor: { cwd, args: [FLOOR] },
      blame: { cwd, program: 'git', args: ['blame', '-L350,350', 'src/main.ts'] },
      why: { cwd, args: [CLI, 'why', 'src/main.ts:350', '--json'] },
      impact: { cwd, args: [CLI, 'impact', '--base', 'HEAD~5', '--json'] },
    },
    rounds,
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
export function hookRows({ clones, rounds }: Bench): Row[] {
  const cwd = clones.flow();
  execFileSync(process.execPath, [CLI, 'run', 'open', 'fn-190.1', '--path', 'src/**'], { cwd });
  const write = (file: string) =>
    JSON.stringify({ cwd, tool_name: 'Write', tool_input: { file_path: file, content: 'x' } });
  const ms = timeJobs(
    {
      bare: { cwd, args: ['-e', '0'] },
      hook: { cwd, args: [CLI, 'hook', 'claude'], input: write('src/a/b.ts') },
    },
    rounds * 3,
  );
  if (
    !execFileSync(process.execPath, [CLI, 'hook', 'claude'], {
      cwd,
      input: write('other.ts'),
    }).includes('deny')
  )
    throw new Error('The guard was not live.');
  return [
    {
      work: 'Pre-write hook',
      value: ms.hook,
      unit: 'ms',
      against: { name: '`node -e 0`', value: ms.bare, budget: 1.6 },
    },
  ];
}
