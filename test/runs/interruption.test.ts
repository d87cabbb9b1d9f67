import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { isThorough, preloading } from '../support/isolate';
import { TASK_1 } from '../support/lamp';
import { DIM, Guarded } from './guarded';

const KILLER = preloading(path.join(__dirname, '../writing/kill-at.cjs'));

/** An agent with no memory: it reads the run, and says what it would do next. */
function nextCommand(repo: Guarded): string[] | undefined {
  const { code, next } = repo.step('status', 'fn-1.1');
  if (code === 'run-unknown') return ['run', 'open', 'fn-1.1', '--profile', 'light'];
  if (next?.command.includes('check')) repo.write(DIM, 'dims');
  return next?.command
    .replace('<command>', 'node check.js')
    .replace('<text>', 'Dimmed.')
    .split(' ')
    .slice(1);
}

test.for([0, 1, 2])(
  'killed during step %i, an agent resumes with nothing lost or repeated',
  { timeout: 600_000 },
  (victim) => {
    const classes = new Set<string | undefined>();
    // The check has a class that only one point shows.
    const stride = isThorough || victim === 1 ? 1 : 3;
    for (let point = 1; ; point += stride) {
      const repo = Guarded.planned();
      for (let step = 0; step < victim; step++) repo.run(nextCommand(repo) ?? []);
      const command = nextCommand(repo) ?? [];
      if (repo.run(command, { env: { KILL_AT: String(point), NODE_OPTIONS: KILLER } }).code === 0)
        break;
      // As if the few seconds had passed after which a dead process's lock is broken.
      if (repo.has('.git/specrill/store.lock'))
        fs.utimesSync(repo.path('.git/specrill/store.lock'), 0, 0);
      const recovery =
        victim > 0
          ? repo.status('fn-1.1', '--action', command[command.indexOf('--action') + 1] ?? '')
              .recovery?.class
          : undefined;
      // A check whose result was never saved has to run again, and is the only thing that may.
      const lost = recovery === 'partially_completed' ? repo.checksRun : 0;
      if (!isThorough && classes.has(recovery) && point % 3 !== 1) continue;
      classes.add(recovery);

      for (let again: string[] | undefined = command; again; again = nextCommand(repo))
        expect(repo.run(again), again.join(' ')).toMatchObject({ code: 0 });
      expect(repo.status('fn-1.1'), `point ${point}`).toMatchObject({
        stage: 'DONE',
        revision: 3,
        budget: { used: 1 },
      });
      expect(repo.checksRun).toBe(1 + lost);
      expect(repo.read(TASK_1)).toContain(
        '## Done summary\nDimmed.\n## Evidence\n- Commits:\n- Tests: node check.js\n',
      );
    }
    const expected = [
      [undefined],
      ['partially_completed', 'completed_but_unrecorded', 'completed_and_recorded'],
      ['not_started', 'completed_and_recorded'],
    ];
    expect(classes).toEqual(new Set(expected[Math.min(victim, 2)]));
  },
);
