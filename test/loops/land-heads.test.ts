import fs from 'node:fs';
import { expect, test } from 'vitest';
import { WEB, type Pr } from '../support/github';
import { Repo } from '../support/repo';
import { Crew, LAMP, READY_LAMP, taskOf } from './crew';
import { crewWithPrs, land, mergesOf, recordOf, sidecarOf, statusOnOrigin } from './land-crew';

const FAN = 'fn-2-fan';
const APPROVE = { land: { reviewSignal: 'approve' } };

/** A spec with one task, both closed, as flow-next's make-pr commits them. */
const closedSpec = (id: string, branch_name: string, status = 'done') => ({
  [sidecarOf(id)]: JSON.stringify({ id, title: id, status, branch_name }),
  [`.flow/specs/${id}.md`]: `# ${id}\n`,
  [`.flow/tasks/${id}.1.json`]: JSON.stringify({ id: `${id}.1`, spec: id, status }),
  [`.flow/tasks/${id}.1.md`]: '# Build\n',
});

/** An approved pull request from another clone, with upstream's body. */
function openFromClone({ github }: Crew, branch: string, files: object, base = 'main'): Pr {
  const other = new Repo();
  other.git('clone', '-q', '-b', base, github.remote.root, '.');
  const head = other.writeAll(Object.entries(files)).commit();
  other.git('push', '-q', 'origin', `HEAD:refs/heads/${branch}`);
  const body = `## Why\n\nIt is hot.\n\n<!-- artifact=a1 base=${head} head=${head} -->`;
  const pr = { title: branch, body, headRefName: branch, baseRefName: base, isDraft: false };
  return Object.assign(github.open(pr), { reviewDecision: 'APPROVED' });
}

const closeOnBranch = ({ repo }: Crew) =>
  repo.edit('.flow/specrill.json', '"loops":{', '"loops":{"closeOnBranch":true,');

test("upstream's pull request is landed by its head branch, and no stranger's is touched", async () => {
  const crew = await Crew.of(READY_LAMP, APPROVE);
  const { repo, github } = crew;
  github.protect();
  const fan = openFromClone(crew, 'feat/fan', closedSpec(FAN, 'feat/fan'));
  openFromClone(crew, 'typo', { 'README.md': 'Fixed.' });
  openFromClone(crew, 'forked', closedSpec('fn-3-fork', 'forked')).isCrossRepository = true;
  openFromClone(crew, 'draft', closedSpec('fn-4-draft', 'draft', 'open'));
  openFromClone(crew, 'borrowed', closedSpec('fn-5-other', 'elsewhere'));
  const { output } = await crew.run(['land', '--merge']);
  expect(output.trimEnd().split('\n').at(-1)).toBe(
    `LAND_VERDICT=MERGED prs=1 pr=${WEB}/pull/1 reason="${FAN}: merged"`,
  );
  expect([mergesOf(crew), repo.git('rev-parse', 'HEAD')]).toEqual([1, fan.merged?.commit]);
  expect(github.remote.git('branch', '--list', 'feat/fan')).toBe('');

  openFromClone(crew, 'feat/fan', { 'later.txt': 'Other work.' });
  expect(await land(crew, '--merge')).toMatch(/^NO_WORK/);
  expect(await land(crew, '3', '--merge')).toMatch(/^NEEDS_HUMAN .*fork/);
  expect(await land(crew, 'draft', '--merge')).toMatch(/^NEEDS_HUMAN .*draft is not finished/);
  expect(await land(crew, 'https://github.com/acme/other/pull/2', '--merge')).toMatch(
    /^NEEDS_HUMAN .*not a pull request of this repository/,
  );
  expect(await land(crew, `${WEB}/pull/2`, '--merge')).toBe('MERGED #2: merged');
  expect(await land(crew, '#5', '--merge')).toBe('MERGED fn-5-other: merged');
  expect([mergesOf(crew), github.remote.git('branch', '--list', 'typo')]).toEqual([3, 'typo']);
});

test('a stacked pull request waits, and a queued one is finished after its merge', async () => {
  const crew = await Crew.of(READY_LAMP, APPROVE);
  const { repo, github } = crew;
  const fan = openFromClone(crew, FAN, closedSpec(FAN, FAN));
  fan.isMergeQueueEnabled = true;
  const child = openFromClone(crew, 'bell', closedSpec('fn-3-bell', 'bell'), FAN);
  expect(await land(crew, '--merge')).toMatch(/^NEEDS_HUMAN .*stacked on .*pull\/1.*merge queue/);
  child.state = 'CLOSED';
  github.merge(fan);
  expect(await land(crew)).toBe(`MERGED ${FAN}: merged`);
  expect([repo.has(sidecarOf(FAN)), recordOf(crew, fan), mergesOf(crew)]).toEqual([
    true,
    undefined,
    0,
  ]);
});

test('under a protected default branch, the pilot closes on the branch and land merges that', async () => {
  const fan = READY_LAMP.replaceAll(LAMP, FAN).replace('{', `{"depends_on_epics": ["${LAMP}"], `);
  const crew = (await Crew.of(READY_LAMP + fan, APPROVE)).will({
    plan: { answer: { tasks: [taskOf('lamp', ['R1', 'R2'])] } },
  });
  const { repo, github } = crew;
  github.protect();
  // This commit cannot be pushed, so the local main differs from the origin's for good.
  const own = closeOnBranch(crew).commit();
  expect(() => repo.git('push', '-q')).toThrow('protected');
  const { verdict, output } = await crew.run(['pilot', '--loop']);
  expect(verdict, output).toBe('DEFERRED_TO_LAND');
  expect(output).toContain(`Skipping ${FAN}: blocked by ${LAMP}`);
  expect(github.remote.git('log', '-1', '--format=%s', LAMP)).toBe(`chore(flow): close ${LAMP}`);
  github.pr.reviewDecision = 'APPROVED';
  expect(await land(crew, '--merge')).toBe(`MERGED ${LAMP}: merged`);
  expect([statusOnOrigin(crew), github.remote.git('rev-parse', 'main')]).toEqual([
    'done',
    github.pr.merged?.commit,
  ]);
  expect([repo.git('branch'), repo.git('rev-parse', 'HEAD'), repo.git('status', '-s')]).toEqual([
    '* main',
    own,
    '',
  ]);
  expect(await land(crew)).toMatch(/^NO_WORK/);
});

test('land closes, fixes and merges a branch that another work tree has, and leaves that alone', async () => {
  const crew = (await crewWithPrs()).will({
    'ci-fix': { shell: 'echo on > src/bulb.txt', answer: { diagnosis: 'fixed', summary: 'Bulb' } },
  });
  const { repo, github } = crew;
  repo.git('switch', '-q', LAMP);
  repo.edit('.flow/config.json', '"critic"', '"none"').commit();
  repo.git('push', '-q', 'origin', LAMP);
  repo.git('switch', '-q', 'main');
  const other = new Repo();
  repo.git('worktree', 'add', '-q', other.root, LAMP);
  const before = [other.write('notes.txt', 'Mine.').files(), other.git('rev-parse', 'HEAD')];
  closeOnBranch(crew);
  github.protect();
  expect(await land(crew)).toBe(`RESOLVING ${LAMP}: closed on ${LAMP}`);
  github.pr.checks = { test: 'FAILURE' };
  expect(await land(crew)).toMatch(/^FIXING_CI .*pushed fix 1/);
  github.pr.checks = { test: 'SUCCESS' };
  expect(await land(crew, '--merge')).toBe(`MERGED ${LAMP}: merged`);
  expect([statusOnOrigin(crew), repo.read('src/bulb.txt')]).toEqual(['done', 'on\n']);
  expect([other.files(), other.git('rev-parse', 'HEAD')]).toEqual(before);
  expect(repo.git('branch')).toBe(`+ ${LAMP}\n* main`);
});

test("land merges and closes from the spec's work tree, while another has the base", async () => {
  const crew = await crewWithPrs();
  const { repo, github } = crew;
  github.pr.body = 'Written by a person.';
  repo.git('switch', '-q', LAMP);
  repo.git('worktree', 'add', '-q', new Repo().root, 'main');
  expect(await land(crew, '--merge')).toBe(`MERGED ${LAMP}: merged and closed`);
  expect([statusOnOrigin(crew), repo.git('branch')]).toEqual(['done', `* ${LAMP}\n+ main`]);
  expect(await land(crew, '--merge')).toMatch(/^NO_WORK/);
});

test('doctor and land name a gh that is too old', async () => {
  const crew = await crewWithPrs();
  const old = new Repo().write('gh', '#!/bin/sh\necho "gh version 2.45.0 (2024-03-04)"\n');
  fs.chmodSync(old.path('gh'), 0o755);
  const env = { PATH: `${old.root}:${process.env.PATH ?? ''}` };
  const said = 'Found gh 2.45.0, but land needs 2.50 or later.';
  const { verdict, fields } = await crew.run(['land'], env);
  expect([verdict, fields?.reason]).toEqual(['NEEDS_HUMAN', expect.stringContaining(said)]);
  expect((await crew.run(['doctor'], env)).output).toContain(said);
  expect((await crew.run(['doctor'])).output).not.toContain('Update gh');
});
