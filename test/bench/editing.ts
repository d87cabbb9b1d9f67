import { openLargestSpec, settle } from './corpus';
import { median, percentile } from './processes';
import { CLI, type Bench, type Row } from './rows';
import { measureServer, type Measured, type Server } from './servers';

const REQUESTS = ['hover', 'definition', 'completion', 'codeLens', 'references'];

export async function serverRows({ clones, findMarksman }: Bench): Promise<Row[]> {
  const marksman = findMarksman();
  const [small, large] = [clones.flow(), clones.tenfold()];
  const specrill: Server = {
    command: [process.execPath, CLI, 'lsp', '--stdio'],
    mistake: (token) => `- **${token}:** Typed.`,
    edits: 60,
    requests: REQUESTS,
  };
  const [file, largeFile] = [openLargestSpec(small), openLargestSpec(large)];
  settle(small, large);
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
