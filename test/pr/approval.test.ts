import { expect, test } from 'vitest';
import { Crew, LAMP, READY_LAMP } from '../loops/crew';

const TASK = `${LAMP}.1`;
const SIDECAR = `.flow/specs/${LAMP}.json`;
const BODY = `.flow/specs/${LAMP}.md`;
const APPROVED = [{ login: 'ada', state: 'APPROVED' }];

async function gated(fixture = READY_LAMP) {
  const crew = await Crew.of(fixture, { spec: { approval: 'pr' }, review: { backend: 'none' } });
  const { repo, github } = crew;
  repo.must('task', 'create', '--spec', LAMP, '--title', 'Build', '--satisfies', 'R1,R2');
  repo.write(
    `.flow/tasks/${TASK}.md`,
    repo.read(`.flow/tasks/${TASK}.md`).replace('TBD', 'Wire it.').replace('TBD', 'It works.'),
  );
  repo.commit();
  repo.git('push', '-q');
  const said = async (...args: string[]) => (await crew.run(args)).output;
  async function propose() {
    repo.write(BODY, `${repo.read(BODY)}\nA note.\n`);
    expect(await said('pr', 'create', LAMP, '--spec-only')).toContain('Opened');
    return github.pr;
  }
  return {
    crew,
    repo,
    github,
    said,
    propose,
    sidecar: () => JSON.parse(repo.read(SIDECAR)) as object,
  };
}

test('only a merged and approved pull request of the spec lets work start, and unready withdraws it', async () => {
  const { repo, github, said, propose, sidecar } = await gated(READY_LAMP.replace('true', 'false'));
  for (const args of [
    ['start', TASK, '--force'],
    ['spec', 'ready', LAMP],
    ['run', 'open', TASK],
  ])
    expect(await said(...args)).toContain(`no pull request from spec/${LAMP} has been merged`);
  expect(repo.must('next')).toMatchObject({ task: null, waiting: [{ kind: 'approval' }] });
  const pr = await propose();
  pr.reviews = APPROVED;
  expect(await said('start', TASK)).toContain('pull/1 is not merged');
  github.merge(pr);
  const late = { login: 'bob', state: 'APPROVED', at: '2999-01-01T00:00:00Z' };
  pr.reviews = [...APPROVED, { login: 'ada', state: 'CHANGES_REQUESTED' }, late];
  expect(await said('start', TASK)).toContain('merged without an approving review');
  pr.reviews = [...APPROVED, { login: 'ada', state: 'COMMENTED' }];
  github.before = () => 503;
  expect(await said('start', TASK, '--json')).toContain('approval-unknown');
  github.before = () => undefined;
  await said('start', TASK, '--dry-run');
  expect(sidecar()).not.toHaveProperty('spec_approval');

  expect(await said('start', TASK)).toContain('Started');
  expect(sidecar()).toMatchObject({
    ready: true,
    spec_approval: {
      approved: true,
      number: 1,
      approvers: [{ login: 'ada', approved_at: expect.any(String) as string }],
      merged_by: 'maintainer',
      merged_at: expect.any(String) as string,
    },
  });
  // On record, it needs no gh.
  repo.must('start', TASK, '--resume');
  repo.commit();
  repo.edit(BODY, 'R1', 'R3').edit(BODY, 'R2', 'R1');
  expect(repo.rules()).toContain('rid-renumbered');
  repo.git('restore', BODY);

  repo.must('spec', 'unready', LAMP);
  expect(sidecar()).toMatchObject({ ready: false });
  expect(sidecar()).toHaveProperty('spec_approval', {
    approved: false,
    invalidated_at: expect.any(String) as string,
  });
  expect(await said('spec', 'ready', LAMP)).toContain('its approval was withdrawn');
  repo.git('fetch', '-q');
  github.merge(Object.assign(await propose(), { reviews: APPROVED }));
  expect(await said('spec', 'ready', LAMP)).toContain('Pull request #2 approved it.');
});

test('no loop works on a spec that is ready but not approved', async () => {
  const { crew, repo, github, said, propose } = await gated();
  expect(await said('pilot')).toMatch(/PILOT_VERDICT=NO_WORK.*is not approved/);
  expect(await said('work', LAMP)).toMatch(/WORK_VERDICT=NEEDS_HUMAN.*is not approved/);
  expect(await said('ralph')).toMatch(/RALPH_VERDICT=NEEDS_HUMAN.*no approval on record/);
  expect([crew.calls, repo.git('branch')]).toEqual([[], '* main']);
  github.merge(Object.assign(await propose(), { reviews: APPROVED }));
  expect(await said('pilot')).toMatch(/PILOT_VERDICT=ADVANCED.*stage=work/);
  expect(repo.git('show', `${LAMP}:${SIDECAR}`)).toContain('"approved": true');
});

test('a bad spec.approval is an error, and lifts nothing', async () => {
  const { repo, said } = await gated();
  expect(await said('config', 'set', 'spec.approval', 'null')).toContain('cannot be "null"');
  for (const value of ['null', '"PR"', '"pr",']) {
    repo.write('.flow/config.json', `{"spec": {"approval": ${value}}}`);
    const { code, stderr } = repo.run(['start', TASK, '--force']);
    expect([code, stderr]).toEqual([1, expect.stringContaining('config.json')]);
    expect(repo.rules()).toContain('settings-invalid');
  }
  repo.must('spec', 'unready', LAMP);
});
