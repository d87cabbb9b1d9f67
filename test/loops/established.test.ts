import { expect, test } from 'vitest';
import { answerOf, finding } from '../support/reviewer';
import { Crew, LAMP, READY_LAMP } from './crew';

const SPEC = `.flow/specs/${LAMP}.md`;
const NO_REVIEWS = { review: { backend: 'none' } };

const taskFile = (number: number) => `
    === tasks/${LAMP}.${number}.md
    ---
    satisfies: [R${number}]
    ---
    # Part ${number}
    ## Description
    **Touches:** [src/**]
    ## Acceptance
    - [ ] It is there.
    ## Done summary
    TBD
    ## Evidence`;

const PLANNED = READY_LAMP + taskFile(1) + taskFile(2);

async function said(crew: Crew, ...args: string[]): Promise<string> {
  const { verdict, fields } = await crew.run(args);
  return `${verdict ?? ''} ${fields?.stage ?? ''}: ${fields?.reason ?? ''}`;
}

test('no loop builds on work that is on another branch, or on none', async () => {
  const crew = await Crew.of(PLANNED, NO_REVIEWS);
  const { repo } = crew;
  await crew.run(['ralph', '--max-iterations', '1']);
  const [branch, tip] = [repo.git('branch', '--show-current'), repo.git('rev-parse', 'HEAD')];
  repo.git('switch', '-q', 'main');
  const lost = `^NEEDS_HUMAN.*The work of ${LAMP}.1 is not in HEAD`;
  expect(await said(crew, 'ralph')).toMatch(new RegExp(`${lost}: it is on ${branch}`));
  repo.git('branch', '-D', branch);
  for (const loop of [['ralph'], ['pilot'], ['work', LAMP]])
    expect(await said(crew, ...loop)).toMatch(new RegExp(`${lost}: no branch has`));
  expect([crew.calls.length, repo.git('branch')]).toEqual([1, '* main']);

  repo.git('merge', '-q', tip);
  expect(await said(crew, 'ralph')).toContain(`closed ${LAMP}`);
});

test('Ralph runs the gates on the code that it would close', async () => {
  const crew = await Crew.of(PLANNED, NO_REVIEWS);
  await crew.run(['work', LAMP]);
  crew.repo.write('src/broken', '').commit();
  expect(await said(crew, 'ralph')).toMatch(/^NEEDS_HUMAN.*The gate 'test' fails/);
  expect(crew.repo.must('show', LAMP).status).toBe('open');
});

test('the pilot reviews again what has changed, and runs the gates before a pull request', async () => {
  const crew = await Crew.of(PLANNED);
  const { repo } = crew;
  expect(await said(crew, 'pilot')).toMatch(/^ADVANCED plan-review/);
  repo.edit(SPEC, 'Lamp dims.', 'Lamp dims in steps.').commit();
  expect(await said(crew, 'pilot')).toMatch(/^ADVANCED plan-review/);
  expect(await said(crew, 'pilot')).toMatch(/^ADVANCED work/);
  // Its own commits, and the view from another branch, leave the reviews current.
  repo.git('switch', '-q', 'main');
  expect(await said(crew, 'pilot', '--dry-run')).toContain('would run make-pr');
  repo.git('switch', '-q', LAMP);

  repo
    .write(SPEC, `${repo.read(SPEC)}- **R3:** Lamp hums.\n`)
    .write('src/broken', '')
    .commit();
  expect(await said(crew, 'pilot')).toBe('ADVANCED work: its completion review says SHIP');
  expect(await said(crew, 'pilot')).toMatch(/^NEEDS_HUMAN make-pr: The gate 'test' fails/);
  repo.edit(SPEC, 'turns on', 'turns off').remove('src/broken').commit();
  expect(await said(crew, 'pilot')).toMatch(/^NEEDS_HUMAN.*R1 changed after/);
  repo.edit(SPEC, 'turns off', 'turns on').commit();
  expect(await said(crew, 'pilot')).toMatch(/^ADVANCED work/);
  expect(await said(crew, 'pilot')).toMatch(/^ADVANCED make-pr/);

  // With a pull request open, later commits and findings are land's concern.
  repo.write('src/fix.txt', '').commit();
  expect(await said(crew, 'pilot')).toMatch(/^DEFERRED_TO_LAND/);
  const findings = [finding({ severity: 'P0' })];
  await crew
    .will({ review: { answer: answerOf('NEEDS_WORK', { findings }) } })
    .run(['review', 'completion', LAMP]);
  repo.commit();
  repo.git('push', '-q');
  repo.git('switch', '-q', 'main');
  const { verdict, output } = await crew.run(['land']);
  expect([verdict, output]).toEqual(['NEEDS_HUMAN', expect.stringContaining('P0 Level goes')]);
}, 120_000);

test('where proof is required, Ralph runs the tests and closes only on passing criteria', async () => {
  const crew = await Crew.of(PLANNED, NO_REVIEWS);
  const { repo } = crew;
  await crew.run(['work', LAMP]);
  const report = '.flow/tmp/junit.xml';
  const prove = { command: `cat cases.txt > ${report}`, report, require: true };
  const settings = JSON.parse(repo.read('.flow/specrill.json')) as object;
  const citing = (ids: string) => `<testsuite><testcase name="${LAMP} ${ids}"/></testsuite>`;
  repo.write('.flow/specrill.json', JSON.stringify({ ...settings, prove }));
  repo.write('cases.txt', citing('R1')).commit();
  expect(await said(crew, 'ralph')).toMatch(/^NEEDS_HUMAN.*R2 is not passing/);
  repo.write('cases.txt', citing('R1, R2')).commit();
  expect(await said(crew, 'ralph')).toContain(`closed ${LAMP}`);
});
