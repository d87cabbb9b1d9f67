import path from 'node:path';
import { dropCache, settle } from './corpus';
import { timeJobs } from './processes';
import { CLI, type Bench, type Row } from './rows';

const PEER = path.resolve('node_modules/@fission-ai/openspec/bin/openspec.js');
/** With these it makes no request. */
const OFFLINE = { OPENSPEC_TELEMETRY: '0', DO_NOT_TRACK: '1', OPENSPEC_NO_UPDATE_CHECK: '1' };
const LARGEST = 'openspec-openspec';

/** `check` against OpenSpec's own validator, on the largest OpenSpec repository. */
export function openSpecRows({ clones, rounds }: Bench): Row[] {
  const [warm, cold] = [clones.dialect(LARGEST), clones.dialect(LARGEST)];
  settle(warm, cold);
  const check = { args: [CLI, 'check', '--json'], prints: /"specs": ?[1-9]/ };
  const ms = timeJobs(
    {
      peer: {
        cwd: warm,
        args: [PEER, 'validate', '--all', '--json'],
        env: OFFLINE,
        prints: /"items": [1-9]/,
      },
      check: { ...check, cwd: warm },
      cold: { ...check, cwd: cold, before: () => dropCache(cold) },
    },
    rounds,
  );
  return [
    {
      work: 'OpenSpec: `check`',
      value: ms.check,
      unit: 'ms',
      against: { name: '`openspec validate --all`', value: ms.peer, budget: 1 / 3 },
    },
    { work: 'OpenSpec: `check`, no cache', value: ms.cold, unit: 'ms' },
  ];
}
