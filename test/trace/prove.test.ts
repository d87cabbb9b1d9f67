import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { criteriaOf, junit, NODE_TEST, proofsOf, REPORT, settings, testedShop } from './proving';
import { shallowClone, shop, SPEC, taskFile } from './shop';

const RESULTS = '.git/specrill/proof/fn-1-cart.json';

test('a criterion passes, goes stale with its code or its words, and fails', () => {
  const repo = testedShop();
  expect(proofsOf(repo)).toBe('claimed claimed claimed');
  const first = repo.run(['prove']);
  expect(first.stdout).toContain('Criteria: 2 passing, 1 claimed.');
  expect(first.code).toBe(0);
  expect(repo.git('status', '--porcelain')).toBe('');

  repo.write('src/old.js', '').edit(SPEC, 'survives a reload', '*Survives*\n  a reload').commit();
  expect(proofsOf(repo)).toBe('passing passing claimed');
  repo.edit('src/cart.mjs', 'true', 'false').edit(SPEC, 'cannot', 'can');
  expect(criteriaOf(repo).slice(0, 2)).toMatchObject([
    { proof: 'stale', reason: 'src/cart.mjs changed after its tests ran.' },
    { proof: 'stale', reason: 'Its words changed after its tests ran.' },
  ]);

  const second = repo.run(['prove', 'fn-1']);
  expect(second.stdout).toContain(
    'test/cart.test.mjs:5 "fn-1:R1 cart works" failed: It is broken.',
  );
  expect(second.code).toBe(1);
  expect(criteriaOf(repo)[0]).toMatchObject({
    state: 'done',
    proof: 'failing',
    tests: [{ name: 'fn-1:R1 cart works', file: 'test/cart.test.mjs', line: 5, outcome: 'failed' }],
  });
  expect(repo.run(['spec', 'close', 'fn-1']).stderr).toContain('R1 is failing');
});

test('with nothing configured, a report can go to .flow/tmp before that exists', () => {
  const repo = testedShop().remove('.flow/specrill.json');
  const command = NODE_TEST.map((word) => word.replace(REPORT, '.flow/tmp/junit.xml'));
  expect(repo.run(['prove', '--', ...command]).stdout).toContain('2 passing');
});

test('criterion-failing follows the results and the code, though the spec stays as it is', async () => {
  const repo = testedShop().edit('src/cart.mjs', 'true', 'false');
  const failing = () => repo.check().findings.filter(({ rule }) => rule === 'criterion-failing');
  // The findings are cached only once the files have settled.
  await expect
    .poll(() => failing().length === 0 && repo.has('.git/specrill/cache/findings.json'))
    .toBe(true);
  repo.run(['prove']);
  expect(failing()).toMatchObject([{ file: SPEC, related: [{ file: 'test/cart.test.mjs' }] }]);
  repo.edit('src/cart.mjs', 'false', 'true');
  expect(failing()).toEqual([]);
});

test('a report that the run did not write proves nothing, unless it is imported', () => {
  const repo = testedShop().write(REPORT, junit({ 'fn-1:R1': 'passed', 'fn-1:R2': 'skipped' }));
  const idle = repo.run(['prove', '--require', '--', 'node', '-e', '0']);
  expect(idle.stdout).toContain(`wrote no report at ${REPORT}, so this run proves nothing.`);
  expect(idle.code).toBe(1);
  repo.write('old.xml', repo.read(REPORT));
  utimesSync(repo.path('old.xml'), 1e9, 1e9);
  const move = ['--report', 'new.xml', '--', 'node', '-e', 'fs.renameSync("old.xml", "new.xml")'];
  expect(JSON.parse(repo.run(['prove', '--json', ...move]).stdout)).toMatchObject({ reports: [] });
  expect(
    JSON.parse(repo.run(['prove', '--json', '--', 'node', '-e', 'process.exit(3)']).stdout),
  ).toMatchObject({
    code: 'report-missing',
  });
  expect(proofsOf(repo)).toBe('claimed claimed claimed');

  expect(repo.json('prove', '--import')).toMatchObject({ imported: true, passed: true });
  expect(criteriaOf(repo).slice(0, 2)).toMatchObject([
    {
      proof: 'passing',
      reason: '1 test passed in an imported report.',
      tests: [{ source: 'import' }],
    },
    { proof: 'claimed', reason: 'Its tasks are done, but its tests were skipped.' },
  ]);
});

test('a bad report, or results of a newer version, leave what is stored alone', () => {
  const repo = testedShop();
  repo.must('prove');
  const stored = repo.read(RESULTS);
  expect(JSON.parse(stored)).toMatchObject({ version: 1 });
  repo.write('out/a.xml', junit({ 'fn-1:R1': 'failed' }));
  for (const [text, reason] of [
    ['<testsuite><testcase name="a">', 'is not well-formed XML'],
    [' '.repeat(33 << 20), 'is over 32 MB'],
  ] as const) {
    const refused = repo
      .write('out/b.xml', text)
      .run(['prove', '--import', '--report', 'out/?.xml']);
    expect(refused.stderr).toContain(`The report out/b.xml ${reason}`);
    expect(refused.code).toBe(1);
  }
  expect(repo.read(RESULTS)).toBe(stored);

  repo.edit(RESULTS, '"version":1', '"version":2');
  expect(repo.json('prove')).toMatchObject({ code: 'record-newer' });
  expect(repo.read(RESULTS)).toContain('"version":2');
  repo.write(RESULTS, '{"vers').must('prove');
  expect(proofsOf(repo)).toBe('passing passing claimed');
});

test('a change while the tests run makes their result stale', () => {
  const repo = testedShop();
  const edit = `node -e "fs.appendFileSync('src/cart.mjs', '//'); fs.writeFileSync('${SPEC}', fs.readFileSync('${SPEC}', 'utf8').replace('cannot', 'can'))"`;
  settings(repo, {}, { command: `${NODE_TEST.join(' ')} && ${edit}` }).must('prove');
  expect(
    criteriaOf(repo)
      .map(({ reason }) => reason)
      .slice(0, 2),
  ).toEqual([
    'src/cart.mjs changed while its tests ran.',
    'Its words changed after its tests ran.',
  ]);
});

test("a file that becomes the criterion's later counts too", () => {
  const repo = testedShop().write('src/more.mjs', '1');
  repo.must('prove');
  repo.commit('More for fn-1.1');
  expect(proofsOf(repo)).toBe('passing passing claimed');
  repo.write('src/more.mjs', '2').write('src/new.mjs', '// fn-1:R2');
  expect(proofsOf(repo)).toBe('stale stale claimed');
});

test('running some tests hides no other, and a deleted test stops counting', () => {
  const extra = "import { test } from 'node:test';\ntest('fn-1:R1 more', () => { throw 1; });\n";
  const repo = testedShop().write('test/more.test.mjs', extra);
  const proveOne = () => repo.run(['prove', '--', ...NODE_TEST, 'test/cart.test.mjs']).code;
  expect(repo.run(['prove']).code).toBe(1);
  expect(proveOne()).toBe(1);
  repo.edit('src/cart.mjs', 'true', '1');
  expect(proveOne()).toBe(0);
  expect(criteriaOf(repo)[0]).toMatchObject({
    proof: 'stale',
    reason: 'src/cart.mjs changed after its tests ran. "fn-1:R1 more" has not run again.',
  });
  repo.remove('test/more.test.mjs');
  proveOne();
  expect(proofsOf(repo)).toBe('passing passing claimed');
});

test('a gate counts, with no report configured, and "require" stops the close', () => {
  const repo = testedShop().write('out/.keep', '');
  const gates = { test: NODE_TEST.join(' ') };
  repo.write('.flow/specrill.json', JSON.stringify({ gates, prove: { require: true } })).commit();
  repo.must('gate', 'run', '--gate', 'test');
  expect(criteriaOf(repo)[0]).toMatchObject({ proof: 'passing', tests: [{ source: 'gate' }] });
  expect(repo.run(['spec', 'close', 'fn-1']).stderr).toContain('R3 is not passing.');
  repo.edit('test/pay.test.mjs', 'R2', 'R2/R3').commit();
  repo.must('gate', 'run', '--gate', 'test');
  repo.must('spec', 'close', 'fn-1');
});

test("a run's check claims its criteria, and proves those that its report binds", () => {
  const repo = settings(shop()).write('.gitignore', 'out/\n');
  repo
    .edit(taskFile(1), 'Description\nTBD', 'Description\nSave it.')
    .edit(taskFile(1), '[ ] TBD', '[ ] It is saved');
  repo.commit();
  repo.must('run', 'open', 'fn-1.1', '--path', 'src/**', '--profile', 'light');
  repo.write('src/cart.mjs', '1');
  expect(proofsOf(repo)).toBe('none none none');
  expect(repo.run(['run', 'check', 'fn-1.1', '--', 'node', '-e', '0'])).toMatchObject({
    code: 0,
    stderr: '',
  });
  expect(proofsOf(repo)).toBe('claimed none none');
  const write = `fs.writeFileSync('${REPORT}', '${junit({ 'R1 survives': 'passed' })}')`;
  expect(repo.run(['run', 'check', 'fn-1.1', '--', 'node', '-e', write]).code).toBe(0);
  expect(proofsOf(repo)).toBe('passing none none');
  repo.write('src/cart.mjs', '2');
  expect(proofsOf(repo)).toBe('stale none none');
});

test('a committed report counts for the code and the words that it was committed with', () => {
  const repo = testedShop();
  const report = junit({ 'R1 a': 'passed', 'R2 b': 'failed', 'R3 c': 'passed' });
  repo.write('.flow/evidence/fn-1-cart/tests/fn-1-cart.1/junit.xml', report).commit();
  expect(proofsOf(repo)).toBe('passing failing passing');
  repo.edit('src/cart.mjs', 'true', '1').edit(SPEC, 'in cents', 'in euros').commit();
  expect(proofsOf(repo)).toBe('stale failing stale');
  expect(repo.rules()).toContain('criterion-failing');
  expect(proofsOf(shallowClone(repo, 1))).toMatch(/^stale /);
  repo.edit('src/pay.mjs', 'true', '1').must('prove');
  expect(proofsOf(repo)).toBe('passing passing stale');
});
