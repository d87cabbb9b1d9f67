import { expect, test } from 'vitest';
import { WEB } from '../support/github';
import { LAMP } from './crew';
import { crewWithPrs, land, recordOf, statusOnOrigin } from './land-crew';

const said = (diagnosis: string) => ({ diagnosis, summary: 'The bulb was $(touch loose).' });
const thread = (body: string) => ({ isResolved: false, body, replies: [] });

test('only a pushed fix or a second rerun spends the CI budget, and then comes the label', async () => {
  const crew = (await crewWithPrs({ ciFixBudget: 2 })).will({
    'ci-fix': [
      { shell: 'exit 1' },
      { answer: said('fixed') },
      { answer: said('flake') },
      { shell: 'echo tight > src/bulb.txt', answer: said('fixed') },
      { answer: said('flake') },
    ],
  });
  const { github, repo } = crew;
  const { pr } = github;
  pr.checks = { test: 'FAILURE' };
  github.log = 'Error: the bulb is loose\n';
  expect(await land(crew)).toMatch(/^NEEDS_HUMAN .*writer failed/);
  expect(crew.calls[0]?.prompt).toMatch(/```\n.*Error: the bulb is loose\n```/);
  expect(await land(crew)).toMatch(/^NEEDS_HUMAN .*changed nothing/);
  expect(await land(crew)).toMatch(/^FIXING_CI .*flaky/);
  expect(await land(crew)).toMatch(/^FIXING_CI .*pushed fix 1\/2/);
  expect(github.remote.git('show', `${LAMP}:src/bulb.txt`)).toBe('tight');
  expect(await land(crew)).toMatch(/^FIXING_CI .*flaky/);
  expect(recordOf(crew, pr)).toMatchObject({
    ci_fix_count: 2,
    rerun_count: 2,
    land_pushed_sha: github.headOf(pr),
    decision_at_push: 'APPROVED',
  });
  expect(await land(crew)).toMatch(/^NEEDS_HUMAN .*no fix attempts are left \(land.ciFixBudget\)/);
  expect([pr.labels, repo.has('loose')]).toEqual([['flow-next:needs-human'], false]);
  expect(github.writes.filter((path) => path.includes('rerun'))).toHaveLength(2);
});

test('threads are resolved only behind a pushed change, in at most two cycles', async () => {
  const fixed = (id: string) => ({ id, outcome: 'fixed', reply: '@reviewer Done.' });
  const answered = { id: 'PR1-1', outcome: 'answered', reply: 'By design.' };
  const crew = (await crewWithPrs()).will({
    'resolve-pr': [
      { answer: { threads: [fixed('PR1-0'), answered] } },
      { shell: 'echo named > src/app.js', answer: { threads: [fixed('PR1-0')] } },
      { answer: { threads: [fixed('PR1-2')] } },
    ],
  });
  const { pr, remote } = crew.github;
  pr.threads.push(thread('Name it.'), thread('Why blue?'));
  expect((await crew.run(['land'])).output).toMatch(
    /^RESOLVE_PR_VERDICT=PENDING threads=2 fixed=1 needs_human=0$.*^LAND_VERDICT=RESOLVING/ms,
  );
  expect(pr.threads).toMatchObject([
    { isResolved: true, replies: [expect.stringMatching(/^@reviewer Done.\s+Changed in/)] },
    { isResolved: false, replies: [expect.stringContaining('By design.')] },
  ]);
  expect(remote.git('show', `${LAMP}:src/app.js`)).toBe('named');

  pr.threads.push(thread('Test it.'));
  expect((await crew.run(['land'])).output).toMatch(
    /^RESOLVE_PR_VERDICT=NEEDS_HUMAN threads=2 fixed=0 needs_human=1$.*^LAND_VERDICT=NEEDS_HUMAN/ms,
  );
  expect([crew.calls.length, pr.labels.length, pr.threads[2]]).toEqual([4, 1, thread('Test it.')]);
});

test('a draft gets its trigger and its reviewers, and a branch that is behind catches up', async () => {
  const crew = await crewWithPrs({
    reviewTrigger: '@critic review',
    requestReviewers: 'ada, author, codeowners',
  });
  const { github } = crew;
  const { pr } = github;
  pr.reviewDecision = 'REVIEW_REQUIRED';
  expect(await land(crew)).toMatch(/^AWAITING_REVIEW .*triggered/);
  expect(await land(crew)).toMatch(/^AWAITING_REVIEW .*asked ada/);
  expect([pr.comments, pr.reviewers, pr.isDraft]).toEqual([['@critic review'], ['ada'], false]);
  expect(recordOf(crew, pr)).toMatchObject({ reviewRequestSha: github.headOf(pr) });

  Object.assign(pr, { reviewDecision: 'APPROVED', mergeStateStatus: 'BEHIND' });
  github.push('main', 'theirs.txt', 'new');
  expect(await land(crew)).toMatch(/^RESOLVING .*behind main/);
  expect(github.remote.git('show', `${LAMP}:theirs.txt`)).toBe('new');
  github.push('main', `src/${LAMP}.txt`, 'other');
  expect(await land(crew)).toMatch(/^BLOCKED .*conflicts with main/);
  github.before = (request) => request.includes('updatePullRequestBranch') && 422;
  expect(await land(crew)).toMatch(/^RESOLVING .*422/);
  expect(await land(crew)).toMatch(/^NEEDS_HUMAN .*422.*remove the label/);
});

test('the worst verdict wins, and a failure on one pull request does not hold up another', async () => {
  const crew = await crewWithPrs({}, [LAMP, 'fn-2-fan', 'fn-3-bell']);
  const { github } = crew;
  github.pr.checks = {};
  github.before = (request) => request.includes('pulls/1/reviews') && 401;
  const { verdict, fields } = await crew.run(['land', '--merge']);
  expect([verdict, fields?.prs, fields?.pr]).toEqual(['NEEDS_HUMAN', '3', `${WEB}/pull/1`]);
  expect(fields?.reason).toMatch(/lamp: .*401.*bell: no CI checks are reported; fn-2-fan: merged/);
  expect([statusOnOrigin(crew), statusOnOrigin(crew, 'fn-2-fan')]).toEqual(['open', 'done']);
  expect((await crew.run(['land'], { PATH: process.env.PATH })).fields?.reason).toContain(
    'gh is not on the PATH',
  );
});
