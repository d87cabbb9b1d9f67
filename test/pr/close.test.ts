import { expect, test } from 'vitest';
import { Crew, LAMP, READY_LAMP } from '../loops/crew';

const FAN = 'fn-2-fan';

test('pr create --close closes a finished spec on its branch, which releases nothing until it lands', async () => {
  const fan = READY_LAMP.replaceAll(LAMP, FAN).replace('{', `{"depends_on_epics": ["${LAMP}"], `);
  const crew = await Crew.of(READY_LAMP + fan);
  const { repo, github } = crew;
  const create = async (...flags: string[]) =>
    (await crew.run(['pr', 'create', LAMP, '--close', ...flags])).output;
  repo.git('switch', '-qc', 'light');
  for (const spec of [LAMP, FAN])
    repo.must('task', 'create', '--spec', spec, '--title', 'Build', '--satisfies', 'R1');
  repo.write('src/lamp.js', 'on').commit();
  expect(await create()).toContain('not all its tasks are done');
  repo.must('done', `${LAMP}.1`, '--force');
  const head = repo.commit();
  expect(await create()).toContain('has not passed its completion review');
  repo.must('spec', 'set-completion-review-status', LAMP, '--status', 'ship');
  expect(await create('--spec-only')).toContain('cannot be used together');
  expect(await create('--dry-run')).toContain(`would close ${LAMP}, push light`);
  expect([github.prs, repo.git('rev-parse', 'HEAD')]).toEqual([[], head]);

  expect(await create()).toContain(`${LAMP} is closed on light.`);
  expect(github.remote.git('log', '-1', '--format=%s', 'light')).toBe(`chore(flow): close ${LAMP}`);
  expect(JSON.parse(github.remote.git('show', `light:.flow/specs/${LAMP}.json`))).toMatchObject({
    status: 'done',
    branch_name: 'light',
  });
  expect(repo.git('status', '-s')).toBe('');

  const blocked = { reason: 'blocked_by_spec_deps', blocked_specs: { [FAN]: [LAMP] } };
  expect(repo.must('next')).toMatchObject(blocked);
  repo.git('switch', '-qc', FAN);
  repo.git('branch', '-qD', 'light');
  expect(repo.run(['next']).stdout).toContain('closed on light, which is not merged');
  expect(repo.must('ready', '--spec', FAN)).toMatchObject({ blocked_by_specs: [LAMP] });
  github.merge(github.pr);
  repo.git('fetch', '-q');
  expect(repo.must('next')).toMatchObject({ task: `${FAN}.1` });
});
