import { timeJobs } from './processes';
import { againstFloor, CLI, FLOOR, ROUNDS, type Row } from './rows';

/** `lens project` on the corpus and on ten times it. It leaves its page in both. */
export function overviewRows(small: string, large: string): Row[] {
  const args = [CLI, 'lens', 'project'];
  const ms = timeJobs(
    {
      floor: { cwd: small, args: [FLOOR] },
      small: { cwd: small, args },
      large: { cwd: large, args },
    },
    ROUNDS,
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
