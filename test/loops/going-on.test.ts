import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { isAlive } from '../../core/host/alive';
import { LAMP } from './crew';
import { ONE, SINGLE, unreviewed, WRITE } from './planned';

// How a loop takes up what an earlier one, or an earlier worker, has left.

const WORK = ['work', 'fn-1'];
const FAILS = { shell: `${WRITE}; exit 1` };

test.runIf(process.platform === 'linux')('an agent that nobody reaps holds no lease', async () => {
  const parent = spawn('sh', ['-c', 'sleep 0.2 & echo $!; exec sleep 60']);
  onTestFinished(() => void parent.kill());
  const pid = Number(String((await once(parent.stdout, 'data'))[0]));
  await expect.poll(() => isAlive(pid)).toBe(false);
  expect([process.kill(pid, 0), isAlive(process.pid)]).toEqual([true, true]);
});

test('a task that a loop blocked is done once it is unblocked', async () => {
  const crew = await unreviewed(SINGLE);
  await crew.will({ work: [{ answer: { blocked: 'no API key' } }, { shell: WRITE }] }).run(WORK);
  expect((await crew.run(WORK)).fields?.reason).toContain(`${ONE} is blocked: no API key`);
  expect(crew.repo.must('unblock', ONE)).toMatchObject({ status: 'todo' });
  expect(await crew.run(WORK)).toMatchObject({ verdict: 'ADVANCED' });
});

test("work leaves Ralph's unfinished run on its branch, and says how to go on", async () => {
  const crew = (await unreviewed(SINGLE)).will({ work: [FAILS, { shell: WRITE }] });
  const { repo } = crew;
  await crew.run(['ralph']);
  expect((await crew.run(WORK)).fields?.reason).toMatch(/unfinished on ralph-.*run cancel/);
  expect(repo.git('branch', '--show-current')).toMatch(/^ralph-/);

  repo.must('run', 'cancel', ONE, '--reason', 'Stalled');
  repo.git('stash', '-u');
  expect((await crew.run(WORK)).fields?.reason).toMatch(/in progress .* block .* task reset/);
  repo.must('block', ONE, '--reason', 'Stalled');
  repo.must('task', 'reset', ONE);
  expect(await crew.run(WORK)).toMatchObject({ verdict: 'ADVANCED' });
});

test('a file that one worker commits and the next takes back is out of HEAD', async () => {
  const crew = await unreviewed(SINGLE);
  const { repo } = crew;
  repo.edit('.flow/specrill.json', '! -e src/broken', '! -s src/app.js').commit();
  const work = [
    { shell: `${WRITE}; echo broken > src/app.js; git commit -qam Try` },
    { shell: ': > src/app.js' },
  ];
  expect(await crew.will({ work }).run(WORK)).toMatchObject({ verdict: 'ADVANCED' });
  expect([repo.git('show', `${LAMP}:src/app.js`), repo.git('status', '--short')]).toEqual(['', '']);
});

test('a loop says so when the branch that lacks the work is not the one checked out', async () => {
  const crew = await unreviewed(SINGLE);
  await crew.run(['ralph', '--max-iterations', '1']);
  crew.repo.git('reset', '--hard', 'HEAD~1');
  expect((await crew.run(['pilot'])).fields?.reason).toMatch(/does not exist: .*set-branch/);
  crew.repo.git('branch', LAMP, 'main');
  expect((await crew.run(WORK)).fields?.reason).toContain(`HEAD here means ${LAMP}`);
});
