import fs from 'node:fs';
import { expect, test } from 'vitest';
import { WEB } from '../support/github';
import { Crew, LAMP, READY_LAMP, taskOf } from './crew';
import { crewWithPrs, land, mergesOf, recordOf, sidecarOf, statusOnOrigin } from './land-crew';

const BODY = `.flow/specs/${LAMP}.md`;

test('a ready spec goes through plan, reviews, work, QA and a pull request to a merge and a close', async () => {
  const config = { pipeline: { qa: 'on' }, land: { patienceMinutes: 0 } };
  const crew = (await Crew.of(READY_LAMP, config)).will({
    plan: { answer: { tasks: [taskOf('lamp', ['R1', 'R2'])] } },
    qa: {
      shell: 'echo lit > .flow/tmp/qa-$SUBJECT/seen.txt',
      answer: { criteria: ['R1', 'R2'].map((id) => ({ id, coverage: 'live' })) },
    },
  });
  const { repo, github } = crew;
  const { output } = await crew.run(['pilot', '--loop']);
  expect(output.match(/(?<=^PILOT_VERDICT=\S+ spec=\S+ stage=)\S+/gm)?.join(' '), output).toBe(
    'plan plan-review work qa make-pr land',
  );
  github.pr.reviewedBy.push('critic[bot]');
  expect((await crew.run(['land', '--merge', '--loop'])).output.trimEnd().split('\n').at(-1)).toBe(
    `LAND_VERDICT=MERGED prs=1 pr=${WEB}/pull/1 reason="${LAMP}: merged and closed"`,
  );
  expect(statusOnOrigin(crew)).toBe('done');
  expect(github.remote.git('show', `main:src/${LAMP}.1.txt`)).toBe('works');
  expect(github.remote.git('show', `main:.flow/review-receipts/qa-${LAMP}.json`)).toContain(
    '"qa_outcome": "SHIP"',
  );
  expect(github.remote.git('log', '-1', '--format=%s', 'main')).toBe(
    `chore(flow): close ${LAMP} (landed PR #1)`,
  );
  expect([github.remote.git('branch'), repo.git('branch'), repo.git('status', '-s')]).toEqual([
    '* main',
    '* main',
    '',
  ]);
  expect(await land(crew)).toMatch(/^NO_WORK/);
});

test('nothing is written in a dry run, without --merge, or when the QA receipt cannot be fetched', async () => {
  const crew = await crewWithPrs();
  const before = crew.repo.files();
  expect(await land(crew, '--merge', '--dry-run')).toMatch(/^NO_WORK .*would run merge, since/);
  expect(crew.repo.has('.git/specrill')).toBe(false);
  expect(await land(crew)).toMatch(/^NEEDS_HUMAN .*is ready to merge, but merging is off/);
  crew.github.before = (request) => request.includes('/contents/') && 500;
  expect(await land(crew, '--merge')).toMatch(/^NEEDS_HUMAN .*QA receipt cannot be read.*500/);
  expect([crew.github.writes, crew.repo.files()]).toEqual([[], before]);
});

test('a push after the gates is not merged, and neither --auto nor a queued merge is a merge', async () => {
  const crew = await crewWithPrs();
  const { github } = crew;
  const auto = await crew.run(['land', '--merge'], { FLOW_PR_MERGE_CMD: 'gh pr merge --auto' });
  expect([auto.fields?.reason, github.writes]).toEqual([expect.stringContaining('--auto'), []]);
  github.before = (request) => request.includes('markPullRequestReady') && github.push(LAMP);
  expect(await land(crew, '--merge')).toMatch(/^RESOLVING .*new commits since \w+ was checked/);
  github.pr.isMergeQueueEnabled = true;
  expect(await land(crew, '--merge')).toMatch(/^QUEUED .*merge queue/);
  expect([github.pr.state, statusOnOrigin(crew)]).toEqual(['OPEN', 'open']);
});

test("the base's own verdict command has the last word", async () => {
  const crew = await crewWithPrs({
    mergeVerdictCommand: 'echo no to $FLOW_SPEC_ID $FLOW_PR_NUMBER on $FLOW_BASE_REF; sh .git/gate',
  });
  const { repo, github } = crew;
  repo.git('switch', '-q', LAMP);
  repo.edit('.flow/config.json', 'sh .git/gate', 'true').commit();
  repo.git('push', '-q', 'origin', LAMP);
  repo.write('.git/gate', 'exit 1');
  expect(await land(crew, '--merge')).toMatch(
    /^NEEDS_HUMAN .*mergeVerdictCommand failed: no to fn-1-lamp 1 on main/,
  );
  repo.write('.git/gate', 'git push -q origin $(git commit-tree -p @ -m Moved @^{tree}):main');
  expect(await land(crew, '--merge')).toMatch(/^RESOLVING .*main moved while/);
  expect(github.writes).toEqual([]);
});

test('a tick killed at the merge, in the release or before the push is resumed, and repeats neither', async () => {
  const crew = await crewWithPrs();
  const { repo, github } = crew;
  const loop = () =>
    (JSON.parse(repo.read('.git/specrill/loop/lease.json')) as { pids: number[] }).pids;
  const killAt = (part: string, when = () => true) =>
    (github.before = (request) =>
      request.includes(part) && when() && process.kill(loop()[0] ?? NaN, 'SIGKILL'));
  github.push('main', 'RELEASING.md', 'Bump the version, and tag it.');
  const shell = 'echo 1 > VERSION; git add VERSION; git commit -qm v1; git tag v1';
  crew.will({ release: { shell: `${shell}; kill -9 $LOOP_PID` } });

  killAt('mergePullRequest');
  expect(await land(crew, '--merge')).toBe('killed');
  await expect.poll(() => github.pr.state).toBe('MERGED');
  expect(await land(crew, '--merge')).toBe('killed');
  let views = 0;
  killAt('PullRequestByNumber', () => ++views === 2);
  // The agent outlives its loop for a moment, and holds the lease meanwhile.
  await expect.poll(() => land(crew, '--merge')).toBe('killed');
  expect([statusOnOrigin(crew), repo.read(sidecarOf())]).toEqual([
    'open',
    expect.stringContaining('"done"'),
  ]);
  github.push('main');
  expect(await land(crew)).toBe(`RELEASED ${LAMP}: merged, closed and released as v1`);
  expect([mergesOf(crew), crew.calls.length, statusOnOrigin(crew)]).toEqual([1, 1, 'done']);
  expect(github.remote.git('tag', '--merged', 'main')).toBe('v1');
  expect(recordOf(crew, github.pr)).toBeUndefined();
});

test("a refused push loses no edit and publishes nobody's commit, and an overtaken one is tried again", async () => {
  const crew = await crewWithPrs();
  const { repo, github } = crew;
  repo.write('.flow/.gitignore', `${repo.read('.flow/.gitignore')}mine\n`);
  repo.write(BODY, `${repo.read(BODY)}\nA late note.\n`);
  github.remote.write('hooks/pre-receive', '#!/bin/sh\necho protected; exit 1\n');
  fs.chmodSync(github.remote.path('hooks/pre-receive'), 0o755);
  expect(await land(crew, '--merge')).toMatch(
    /^NEEDS_HUMAN .*could not be pushed to main.*protected/,
  );
  github.remote.remove('hooks/pre-receive');

  repo.git('commit', '-q', '--allow-empty', '-m', 'Private');
  expect(await land(crew)).toMatch(/^NEEDS_HUMAN .*commits that land did not make/);
  repo.git('reset', '-q', '--soft', 'HEAD^');

  let views = 0;
  github.before = (request) =>
    request.includes('PullRequestByNumber') && ++views === 2 && github.push('main');
  expect(await land(crew)).toMatch(/^MERGED/);
  expect([mergesOf(crew), statusOnOrigin(crew), repo.has('theirs.txt')]).toEqual([1, 'done', true]);
  expect(repo.read('.flow/.gitignore')).toContain('mine');
  expect(repo.read(BODY)).toContain('A late note.');
});

test('a release that is only claimed gets the label, and one that is not needed is a merge', async () => {
  const crew = await crewWithPrs();
  const { github } = crew;
  github.push('main', 'RELEASING.md', 'Tag it on Fridays.');
  crew.will({ release: [{ answer: {} }, { answer: { notNeeded: 'It is Monday.' } }] });
  expect(await land(crew, '--merge')).toMatch(/^NEEDS_HUMAN .*made no commit and no tag/);
  expect(github.pr.labels.splice(0)).toEqual(['flow-next:needs-human']);
  expect([await land(crew), statusOnOrigin(crew)]).toEqual([
    `MERGED ${LAMP}: merged and closed`,
    'done',
  ]);
});
