import fs from 'node:fs';
import { expect, test } from 'vitest';
import { openProject } from '../../core/dialects/open';
import { findActivity } from '../../core/loop-state/lease';
import { unmergedTasks } from '../../core/loop-state/task-work-trees';
import { inboxView } from '../../core/views/inbox';
import { layoutOf } from '../../core/workspace/layout';
import { loadSnapshot } from '../../core/workspace/scan';
import { Repo } from '../support/repo';
import { Crew, LAMP, READY_LAMP } from './crew';

const [ONE, TWO, THREE] = [`${LAMP}.1`, `${LAMP}.2`, `${LAMP}.3`];
const WORK = ['work', 'fn-1', '--parallel', '2'];
const UNREVIEWED = [...WORK, '--review', 'none'];
const WRITE = 'echo works >> src/$SUBJECT.txt';

const taskFiles = (id: string, after: string[] = []) => `
    === tasks/${id}.json
    ${JSON.stringify({ id, spec: LAMP, title: `Build ${id}`, status: 'todo', depends_on: after })}
    === tasks/${id}.md
    # ${id} Build it
    ## Description
    Write the file.
    **Touches:** \`src/${id}.txt\`
    ## Acceptance
    - [ ] It is there.
    ## Done summary
    TBD
    ## Evidence`;

const PAIR = READY_LAMP + taskFiles(ONE) + taskFiles(TWO);
const TRIO = PAIR + taskFiles(THREE, [ONE, TWO]);

/** Runs `shell` for one task only, after the usual work. */
const also = (id: string, shell: string) => ({
  work: { shell: `${WRITE}; if [ $SUBJECT = ${id} ]; then ${shell}; fi` },
});
/** Gives up after a while, so that a failing test leaves no process behind. */
const until = (condition: string) =>
  `n=0; until ${condition}; do n=$((n+1)); [ $n -lt 600 ] || exit 1; sleep 0.05; done`;

const worked = ({ calls }: Crew) =>
  calls.flatMap(({ prompt }) => /^# Specrill work: (\S+)/.exec(prompt)?.[1] ?? []).sort();
const unmerged = ({ root }: Repo) => unmergedTasks(layoutOf(root, {}), LAMP);
const leftovers = (repo: Repo) => [
  ...unmerged(repo),
  ...[repo.git('branch', '--list', 'specrill/*'), repo.git('status', '--short')].filter(Boolean),
  ...(fs.existsSync(`${repo.root}.specrill`) ? ['folder'] : []),
];

test('two workers run at once, and their dependent starts from the merged result', async () => {
  const crew = (await Crew.of(TRIO)).will({
    work: {
      shell: `touch $CREW/$SUBJECT; ${until(`[ -e $CREW/${ONE} -a -e $CREW/${TWO} ]`)}; cat src/*.txt > $CREW/$SUBJECT; ${WRITE}`,
    },
  });
  const { repo } = crew;
  expect((await crew.run([...WORK, '--dry-run'])).fields?.reason).toBe(
    `dry run: would work on ${ONE}, ${TWO}`,
  );
  const { output, ...tick } = await crew.run(WORK);
  expect(tick, output).toMatchObject({
    verdict: 'ADVANCED',
    fields: { spec: LAMP, stage: 'work' },
  });
  expect(new Repo(crew.env.CREW).read(THREE)).toBe('works\nworks\n');
  expect(repo.git('log', '--merges', '--reverse', '--format=%s', LAMP)).toBe(
    [ONE, TWO, THREE].map((id) => `Merge ${id}`).join('\n'),
  );
  expect(output.match(/GATE_PASSED/g)).toHaveLength(2);
  expect(JSON.parse(repo.read(`.flow/specs/${LAMP}.json`))).toMatchObject({
    completion_review_status: 'ship',
    impl_review_rounds: { [ONE]: 0, [TWO]: 0, [THREE]: 0 },
    review_attempts: [ONE, TWO, THREE, null].map((task) => ({ task })),
  });
  expect(leftovers(repo)).toEqual([]);
  expect((await crew.run(WORK)).verdict).toBe('NO_WORK');
});

test('a conflict keeps both sides and waits in the Inbox, and so does its dependent', async () => {
  const crew = await Crew.of(TRIO);
  const { repo } = crew;
  const file = `src/${TWO}.txt`;
  crew.will(also(TWO, `cd ${repo.root}; echo mine > ${file}; git add src; git commit -qm Mine`));
  const tick = await crew.run(WORK);
  expect(tick.verdict, tick.output).toBe('NEEDS_HUMAN');
  const { items } = repo.must('inbox') as { items: { id: string; folder: string }[] };
  expect(items).toMatchObject([{ kind: 'conflict', task: TWO, files: [file] }]);
  const { id: branch = '', folder } = items[0] ?? {};
  expect(repo.run(['inbox']).stdout).toContain(`git merge ${branch}`);
  const [row] = inboxView(openProject(loadSnapshot(layoutOf(repo.root, {}))));
  expect(row?.children?.()).toMatchObject([{ place: { path: file } }]);
  expect([repo.read(file), new Repo(folder).read(file)]).toEqual(['mine\n', 'works\n']);
  expect([repo.git('status', '--short'), unmerged(repo), worked(crew)]).toEqual([
    '',
    [TWO],
    [ONE, TWO],
  ]);

  expect((await crew.run(['pilot', '--dry-run'])).fields?.reason).toContain(
    `${TWO} must be merged first`,
  );

  expect(() => repo.git('merge', branch)).toThrow();
  expect((await crew.run(WORK)).fields?.reason).toContain(`still has conflicts in ${file}.`);
  repo.write(file, 'both\n').git('add', file);
  const next = await crew.run(['work', 'fn-1', '--review', 'none']);
  expect(next.verdict, next.output).toBe('ADVANCED');
  expect([repo.read(file), worked(crew)]).toEqual(['both\n', [ONE, TWO, THREE]]);
  expect([leftovers(repo), repo.must('inbox').items]).toEqual([[], []]);
});

test('a command killed at work, and again in a merge, loses nothing and repeats nothing', async () => {
  const crew = await Crew.of(PAIR);
  const { repo } = crew;
  const isFinished = `git log --all --format=%s | grep -q "finish ${ONE}"`;
  crew.will(also(TWO, `${until(isFinished)}; kill -9 $LOOP_PID $PPID`));
  expect((await crew.run(UNREVIEWED)).code).toBeNull();
  await expect
    .poll(() => findActivity(layoutOf(repo.root, {})), { timeout: 30_000 })
    .toBeUndefined();
  expect(unmerged(repo)).toEqual([ONE, TWO]);

  const hook = '.git/hooks/pre-commit';
  const loop = `$(sed 's/.*"pids":.\\([0-9]*\\).*/\\1/' .git/specrill/loop/lease.json)`;
  repo.write(hook, `#!/bin/sh\n[ -e .git/MERGE_HEAD ] || exit 0\nkill -9 ${loop}\nexit 1\n`);
  fs.chmodSync(repo.path(hook), 0o755);
  expect((await crew.run(UNREVIEWED)).code).toBeNull();
  await expect
    .poll(() => findActivity(layoutOf(repo.root, {})), { timeout: 30_000 })
    .toBeUndefined();
  expect(repo.remove(hook).has('.git/MERGE_HEAD')).toBe(true);

  const tick = await crew.will({ work: { answer: 'It is there.' } }).run(UNREVIEWED);
  expect(tick.verdict, tick.output).toBe('ADVANCED');
  expect([ONE, TWO].map((id) => repo.read(`src/${id}.txt`))).toEqual(['works\n', 'works\n']);
  expect([worked(crew), leftovers(repo)]).toEqual([[ONE, TWO, TWO], []]);
});

test("a worker that fails keeps its work tree, and the other's work is merged", async () => {
  const crew = (await Crew.of(PAIR)).will(also(ONE, 'exit 1'));
  const { repo } = crew;
  const tick = await crew.run(UNREVIEWED);
  expect(tick.verdict, tick.output).toBe('NEEDS_HUMAN');
  expect([repo.has(`src/${ONE}.txt`), repo.has(`src/${TWO}.txt`), unmerged(repo)]).toEqual([
    false,
    true,
    [ONE],
  ]);

  const record = `.git/specrill/lanes/${ONE}.json`;
  const { folder } = JSON.parse(repo.read(record)) as { folder: string };
  expect(new Repo(folder).read(`src/${ONE}.txt`)).toBe('works\n');
  repo.edit(record, '"version": 1', '"version": 2');
  expect((await crew.run(UNREVIEWED)).fields?.reason).toContain('newer Specrill');
});

test('a worker that fails before it writes anything is not reported as merged', async () => {
  const shell = `[ $SUBJECT != ${ONE} ] || exit 1; ${WRITE}`;
  const { output } = await (await Crew.of(PAIR)).will({ work: { shell } }).run(UNREVIEWED);
  expect(output.match(/^.*merged.*$/gim)).toEqual([
    `${ONE} is not done. Only its records were merged.`,
    `Merged ${TWO}.`,
  ]);
});

test('in a project below the top, tasks that pass alone and fail together are held until mended', async () => {
  const crew = await Crew.of(PAIR);
  const { repo } = crew;
  const app = new Repo(repo.write('app/README.md', '').path('app'));
  repo.git('mv', '.flow', 'src', 'app');
  app.edit(
    '.flow/specrill.json',
    '! -e src/broken',
    `-e mended -o ! -e src/${ONE}.txt -o ! -e src/${TWO}.txt`,
  );
  const run = async () => (await app.start(UNREVIEWED, crew.env)).stdout;
  expect(await run()).toMatch(/NEEDS_HUMAN.*not committed/);
  repo.commit();
  expect(await run()).toMatch(/NEEDS_HUMAN.*The gate test fails after merging/);
  expect(unmerged(app)).toEqual([ONE, TWO]);
  app.write('mended', '').commit();
  expect(await run()).toContain('WORK_VERDICT=ADVANCED');
  expect([worked(crew), unmerged(app), leftovers(repo)]).toEqual([[ONE, TWO], [], []]);
});

test('a worker that only claims success is blocked, and uncommitted files are never removed', async () => {
  const crew = (await Crew.of(PAIR)).will({
    work: { shell: `[ $SUBJECT = ${ONE} ] || ${WRITE}`, answer: 'All done!' },
  });
  const { repo } = crew;
  const hook = '.git/hooks/post-commit';
  repo.write(hook, `#!/bin/sh\ngit log -1 --format=%s | grep -q "finish ${TWO}" && touch notes\n`);
  fs.chmodSync(repo.path(hook), 0o755);
  repo.git('config', 'status.showUntrackedFiles', 'no');
  const { verdict, fields, output } = await crew.run(UNREVIEWED);
  expect([verdict, fields?.reason, unmerged(repo)], output).toEqual([
    'BLOCKED',
    `the worker changed nothing for ${ONE}; ${TWO} is done`,
    [],
  ]);
  const kept = fs.readdirSync(`${repo.root}.specrill`);
  expect(kept.map((name) => fs.existsSync(`${repo.root}.specrill/${name}/notes`))).toEqual([true]);
});

test('with evidence.persist on, the evidence of each task is committed and merged', async () => {
  const crew = await Crew.of(PAIR, { evidence: { persist: 'on' } });
  const { output, verdict } = await crew.run(UNREVIEWED);
  expect(verdict, output).toBe('ADVANCED');
  expect(crew.repo.git('ls-tree', '-r', '--name-only', LAMP, '.flow/evidence')).toBe(
    [ONE, TWO].map((id) => `.flow/evidence/${LAMP}/tasks/${id}.json`).join('\n'),
  );
  expect(leftovers(crew.repo)).toEqual([]);
});
