import { expect, test } from 'vitest';
import { findActivity } from '../../core/loop-state/lease';
import { layoutOf } from '../../core/workspace/layout';
import { Crew, LAMP, READY_LAMP, SHIP, taskOf } from './crew';
import { inboxOf, ONE, PAIR, SINGLE, SPECRILL, TWO, unreviewed, until, WRITE } from './planned';

const SPEC = `.flow/specs/${LAMP}.md`;
const WEAKEN = `sed -i 's/Lamp turns on/Lamp exists/' ${SPEC}`;
const STATE = '$(git rev-parse --git-common-dir)/flow-state/tasks';
const WORK = ['work', 'fn-1'];

const worked = ({ calls }: Crew) =>
  calls.flatMap(({ prompt }) => /^# Specrill work: (\S+)/.exec(prompt)?.[1] ?? []);
const ended = ({ repo }: Crew) =>
  expect.poll(() => findActivity(layoutOf(repo.root, {})), { timeout: 30_000 }).toBeUndefined();

test("a worker's changes to the records are undone and reported, and its notes stay", async () => {
  const shell = [
    WRITE,
    `${SPECRILL} memory init`,
    `${SPECRILL} memory add --track knowledge --category conventions --title Bulbs`,
    `echo 'Mind the fuse.' >> .flow/tasks/${ONE}.md`,
    `${SPECRILL} done ${TWO} --force`,
    WEAKEN,
    `git rm -qf .flow/tasks/${TWO}.md`,
    'git commit -qam Mine',
    `sed -i 's/"open"/"done"/' .flow/specs/${LAMP}.json`,
    `printf '\\377{' > .flow/tasks/${ONE}.json`,
    `echo '{}' > .flow/tasks/${LAMP}.9.json`,
    'git add -A',
  ].join(' && ');
  const crew = (await Crew.of(PAIR)).will({ work: [{ shell }, { shell: WRITE }] });
  const { repo } = crew;
  const { verdict, fields, output } = await crew.run(WORK);
  expect([verdict, worked(crew)], output).toEqual(['ADVANCED', [ONE, TWO]]);
  expect(fields?.reason).toContain(`Undid changes to .flow/specs/${LAMP}.json, ${SPEC}`);
  expect(crew.calls[1]?.prompt).toContain('Lamp turns on');
  expect(crew.calls[1]?.prompt).not.toContain('Lamp exists');
  expect([repo.git('diff', 'main', '--', SPEC), repo.git('status', '--short')]).toEqual(['', '']);
  expect(repo.must('show', LAMP)).toMatchObject({ status: 'open', tasks: [{}, {}] });
  expect(repo.read(`.flow/tasks/${ONE}.md`)).toMatch(/## Notes\s+Mind the fuse\./);
  expect(repo.git('ls-files', '.flow/memory')).toContain('bulbs');

  const [{ kind, files, folder = '' } = {}] = inboxOf(crew);
  expect([kind, files]).toEqual([
    'undone',
    expect.arrayContaining([`.flow/tasks/${TWO}.md`, `flow-state/tasks/${TWO}.state.json`]),
  ]);
  expect(repo.read(`${folder}/${SPEC}`)).toContain('Lamp exists');
  repo.remove(folder);
  expect(inboxOf(crew)).toEqual([]);
});

test('a worker that finishes its own task and closes the spec is still reviewed', async () => {
  const crew = (await Crew.of(SINGLE)).will({
    work: {
      shell: `${WRITE}; git add src; git commit -qm On; ${SPECRILL} run check -- sh -c 'test ! -e src/broken'; ${SPECRILL} done ${ONE} && { ${SPECRILL} spec close fn-1 || true; }`,
    },
  });
  const { verdict, fields, output } = await crew.run(WORK);
  expect([verdict, crew.calls.map(({ step }) => step)], output).toEqual([
    'ADVANCED',
    ['work', 'review', 'review'],
  ]);
  expect(fields?.reason).toContain('Undid');
  expect(crew.repo.must('show', LAMP).status).toBe('open');
  expect(crew.repo.read(`.flow/tasks/${ONE}.md`)).toContain('Tests: test ! -e src/broken');
});

test("a worker's question is kept, and parks the spec", async () => {
  const crew = (await Crew.of(PAIR)).will({
    work: { shell: `${WRITE}; ${SPECRILL} question ask fn-1 'Which bulb?'` },
  });
  const { output } = await crew.run(WORK);
  expect([worked(crew), inboxOf(crew)], output).toMatchObject([
    [ONE],
    [{ kind: 'question', text: 'Which bulb?' }],
  ]);
});

test('what a killed loop did not undo, the next one does, from whichever branch', async () => {
  const done = `echo '{"status": "done"}' > ${STATE}/${TWO}.state.json`;
  const crew = (await unreviewed(PAIR)).will({
    work: [
      { shell: `${WEAKEN}; git commit -qam Mine; ${done}; kill -9 $LOOP_PID` },
      { shell: WRITE },
    ],
  });
  const { repo } = crew;
  expect((await crew.run(WORK)).code).toBeNull();
  await ended(crew);
  repo.git('switch', '-q', 'main');
  repo.write('.flow/criteria.md', '# Criteria\n').commit('Meanwhile');
  const { verdict, output } = await crew.run(WORK);
  expect([verdict, worked(crew)], output).toEqual(['ADVANCED', [ONE, ONE, TWO]]);
  expect(repo.git('diff', 'main', LAMP, '--', SPEC)).toBe('');
  expect(repo.git('show', 'main:.flow/criteria.md')).toBe('# Criteria');
  expect(inboxOf(crew)).toMatchObject([{ files: [SPEC, `flow-state/tasks/${TWO}.state.json`] }]);
});

test('the planner, the reviewers and QA are guarded too', async () => {
  const crew = (await Crew.of(READY_LAMP, { pipeline: { qa: 'on' } })).will({
    plan: { shell: WEAKEN, answer: { tasks: [taskOf('lamp', ['R1', 'R2'])] } },
    review: { ...SHIP, shell: WEAKEN },
    qa: { shell: `${WEAKEN}; git commit -qam Mine`, answer: {} },
  });
  const { verdict, output } = await crew.run(['pilot', '--loop']);
  expect(verdict, output).toBe('DEFERRED_TO_LAND');
  expect(inboxOf(crew).map(({ files }) => files)).toEqual(crew.calls.slice(1).map(() => [SPEC]));
  expect(crew.github.remote.git('show', `${LAMP}:${SPEC}`)).toContain('Lamp turns on');
});

test("a parallel task's progress and a person's commands are not undone", async () => {
  const crew = await unreviewed(PAIR + READY_LAMP.replaceAll(LAMP, 'fn-2-fan'));
  const { repo } = crew;
  const isFinished = `git log --all --format=%s | grep -q "finish ${ONE}"`;
  crew.will({
    work: {
      shell: `${WRITE}; if [ $SUBJECT = ${ONE} ]; then ${until('[ -e $CREW/two ]')}; else touch $CREW/two; ${until(isFinished)}; fi`,
    },
  });
  const { verdict, output } = await crew.run([...WORK, '--parallel', '2']);
  expect([verdict, inboxOf(crew)], output).toEqual(['ADVANCED', []]);

  repo.must('question', 'ask', 'fn-1', 'Which bulb?');
  repo.commit();
  crew.will({
    plan: { shell: until('[ -e .git/go ]'), answer: { tasks: [taskOf('fan', ['R1', 'R2'])] } },
  });
  repo.git('switch', '-qC', 'main');
  const planning = crew.run(['pilot', '--spec', 'fn-2']);
  await expect.poll(() => crew.calls.length, { timeout: 30_000 }).toBe(3);
  const [{ id = '' } = {}] = repo.must('inbox').items as { id?: string }[];
  repo.must('question', 'answer', 'fn-1', id, 'A warm one.');
  repo.write('.git/go', '');
  expect([(await planning).verdict, inboxOf(crew)]).toEqual(['ADVANCED', []]);
  expect(repo.read(SPEC)).toContain('A warm one.');
});

test("a parallel worker may block its own task, and may not finish its neighbour's", async () => {
  const one = `${until('[ -e $CREW/two ]')}; ${SPECRILL} block ${ONE} --reason 'no key'; echo '{"status": "done"}' > ${STATE}/${TWO}.state.json; touch $CREW/one; ${until(`git log --all --format=%s | grep -q "finish ${TWO}"`)}`;
  const two = `touch $CREW/two; ${until('[ -e $CREW/one ]')}; ${WRITE}`;
  const crew = (await unreviewed(PAIR)).will({
    work: { shell: `if [ $SUBJECT = ${ONE} ]; then ${one}; else ${two}; fi` },
  });
  const { verdict, output } = await crew.run([...WORK, '--parallel', '2']);
  expect([verdict, inboxOf(crew)], output).toMatchObject([
    'BLOCKED',
    [{ kind: 'blocked', text: 'no key' }, { files: [`flow-state/tasks/${TWO}.state.json`] }],
  ]);
  expect(crew.repo.must('show', TWO).status).toBe('done');
  expect(crew.repo.has(`src/${TWO}.txt`)).toBe(true);
});
