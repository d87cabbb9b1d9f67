import { settle } from './corpus';
import { timeJobs } from './processes';
import { againstFloor, CLI, FLOOR, type Bench, type Row } from './rows';

/** `lens project` on the corpus and on ten times it. */
export function overviewRows({ clones, rounds }: Bench): Row[] {
  const [small, large] = [clones.flow(), clones.tenfold()];
  settle(small, large);
  const args = [CLI, 'lens', 'project'];
  const ms = timeJobs(
    {
      floor: { cwd: small, args: [FLOOR] },
      small: { cwd: small, args },
      large: { cwd: large, args },
    },
    rounds,
  );
  return [
    againstFloor(ms.floor)('`lens project`', ms.small, 6),
    {
      work: '`lens project`, tenfold corpus',
      value: ms.large,
      unit: 'ms',
      against: { name: '`lens project`', value: ms.small, budget: 6 },
    },
  ];
}
