import { expect, test } from 'vitest';
import { expectRefusal } from '../support/refusals';
import { Repo } from '../support/repo';
import { editJson, INDEX, MANIFEST, matcher, route, shop, topic } from './shop';

test('init twice changes nothing, overwrites nothing, and passes the check', () => {
  const repo = Repo.of().write(INDEX, 'Mine.').write('.gitignore', 'dist');
  repo.must('knowledge', 'init');
  const first = repo.files();
  expect([repo.must('knowledge', 'init').created, repo.files()]).toEqual([[], first]);
  expect([first[INDEX], first['.gitignore'], repo.has('.flow'), repo.rules()]).toEqual([
    'Mine.',
    'dist\n.task/\n',
    false,
    [],
  ]);
});

test('add gives phrases to a topic, registers a file, and never overwrites', () => {
  const repo = shop().write(topic('tax'), '# Tax | VAT\n');
  repo.must('knowledge', 'add', 'refunds', '--phrase', 'chargeback');
  repo.must('knowledge', 'add', 'tax', '--phrase', 'vat');
  expect(route(repo, 'vat on a chargeback').topics).toEqual(['payments', 'refunds', 'tax']);
  expect(repo.read(INDEX)).toContain('| tax | `.Knowledge/topics/tax.md` | Tax \\| VAT |');
  expect(repo.rules()).toEqual([]);
  expectRefusal(repo, ['knowledge', 'add', 'tax', '--summary', 'New'], 'knowledge-conflict');
  expectRefusal(repo, ['knowledge', 'add', '../x'], 'id-invalid');
  repo.write('.Knowledge/req-docs/a.md', '').write('.Knowledge/stock-docs/背景 (1).md', '');
  expectRefusal(
    repo,
    ['knowledge', 'add', 'a', '--doc', '.Knowledge/req-docs/a.md'],
    'topic-background',
  );
  repo.must('knowledge', 'add', 'a', '--doc', '.Knowledge/stock-docs/背景 (1).md');
  expect(repo.rules()).toEqual([]);
});

test('rm takes every reference with it', () => {
  const repo = shop().edit(topic('refunds'), '## Rules', 'See [the money](payments.md).');
  repo.must('knowledge', 'rm', 'payments');
  expect(JSON.stringify(repo.files())).not.toContain('payments');
  expect(repo.read(topic('refunds'))).toMatch(/revision: 1.*See the money\./s);
  expect([repo.rules(), route(repo, 'refund').topics]).toEqual([[], ['refunds']]);
  expectRefusal(repo, ['knowledge', 'rm', 'fallback-triage'], 'topic-fallback');
  repo.must('knowledge', 'rm', topic('fallback-triage'), '--fallback', 'refunds');
  expect(repo.rules()).toEqual([]);
});

test('a list over several lines is read, and survives --fix-topics', () => {
  const list = 'dependsOn:\n  - fallback-triage\n';
  const repo = shop().write(topic('payments'), `---\n${list}---\n# Money\n`);
  expect(repo.rules()).toEqual(['routing-drift', 'topic-unversioned']);
  repo.must('knowledge', 'build', '--fix-topics');
  expect(repo.read(topic('payments'))).toContain(
    `${list}id: payments\nrevision: 0\nsummary: Money\n`,
  );
  expect([repo.rules(), route(repo, 'payment api').topics]).toEqual([
    [],
    ['fallback-triage', 'payments'],
  ]);
});

test('check --fix fixes what is mechanical, and keeps unknown keys', () => {
  const repo = editJson(shop(), MANIFEST, { mine: 1, fallbackTopic: 'Refunds' })
    .write(topic('payments'), '# Money\r\n')
    .edit(topic('refunds'), 'primary: feature', 'primary: Policy')
    .edit(matcher('refunds'), '"id": "m-refunds",', '');
  expect(repo.check('--fix').findings).toEqual([]);
  expect(JSON.parse(repo.read(MANIFEST))).toMatchObject({
    mine: 1,
    topicMetadata: { refunds: { primary: 'policy' } },
  });
  expect(repo.read(topic('payments'))).not.toMatch(/[^\r]\n/);
});

const append = (content: string, targetTopic = 'refunds') => ({
  type: 'appendBody',
  targetTopic,
  content,
});
function delta(changes: object[], baseRevisions: object = { refunds: 0 }): string {
  return new Repo()
    .write('delta.json', JSON.stringify({ baseRevisions, changes }))
    .path('delta.json');
}

test('plan shows the outline and the diff, and apply writes exactly that', () => {
  const repo = shop();
  const file = delta([
    { ...append('Within 30 days.'), summary: 'The limit' },
    {
      type: 'updateFrontmatter',
      targetTopic: 'refunds',
      frontmatter: { dependsOn: ['tax'], revision: 9 },
    },
    {
      type: 'createTopic',
      targetTopic: 'tax',
      content: '# Tax',
      matcher: { includeAny: ['vat'] },
      taskRule: { task: 'vat' },
    },
  ]);
  expect(repo.run(['knowledge', 'plan', file]).stdout).toMatch(
    /^- Add to refunds: The limit\n.*^\+Within 30 days\.$/ms,
  );
  const { diff, token } = repo.must('knowledge', 'plan', file) as { diff: string; token: string };
  const patched = shop().write('.git/plan.diff', diff);
  patched.git('apply', '.git/plan.diff');
  expectRefusal(repo, ['knowledge', 'apply', file, '--confirm', 'other'], 'knowledge-conflict');
  repo.must('knowledge', 'apply', file, '--confirm', token);
  expect(repo.files()).toEqual(patched.files());
  expect(route(repo, 'refund').reading).toMatchObject([
    { id: 'tax', revision: 0 },
    { id: 'refunds', revision: 2 },
  ]);
  expect(repo.rules()).toEqual([]);
});

test('of several deltas on one topic, applied at once, one wins', async () => {
  const repo = shop();
  const exits = await Promise.all(
    ['A', 'B', 'C'].map((name) =>
      repo.start(['knowledge', 'apply', delta([append(`Rule ${name}`)])]),
    ),
  );
  expect(exits.map(({ code }) => code).sort()).toEqual([0, 1, 1]);
  expect(repo.read(topic('refunds')).match(/Rule [ABC]/g)).toHaveLength(1);
});

test.for([
  ['is missing payments', append('x', 'payments')],
  ['does not exist', append('x', 'absent')],
  ['already exists', { type: 'createTopic', targetTopic: 'Payments', content: 'x' }],
  [
    'is not a topic',
    { type: 'createTopic', targetTopic: 'a', content: 'x', frontmatter: { dependsOn: ['b'] } },
  ],
  [
    'dependency cycle',
    { type: 'updateFrontmatter', targetTopic: 'refunds', frontmatter: { dependsOn: ['refunds'] } },
  ],
] as const)('one conflict stops the whole delta: %s', ([reason, change]) => {
  const [repo, file] = [shop(), delta([append('Fine.'), change])];
  expect(expectRefusal(repo, ['knowledge', 'apply', file], 'knowledge-conflict')).toContain(reason);
  expect(repo.run(['knowledge', 'plan', file]).code).toBe(1);
});

function conflicted(ours: (repo: Repo) => unknown, theirs: (repo: Repo) => unknown): Repo {
  const repo = shop();
  repo.git('checkout', '-qb', 'side');
  theirs(repo);
  repo.commit();
  repo.git('checkout', '-q', 'main');
  ours(repo);
  repo.commit();
  expect(() => repo.git('merge', 'side')).toThrow();
  return repo;
}

test('merge keeps what both sides added, and drops what one removed', () => {
  const adding = (id: string, phrases: string[]) => (repo: Repo) => {
    repo.must('knowledge', 'add', id, '--phrase', id);
    editJson(repo, matcher('refunds'), { includeAny: phrases });
  };
  const repo = conflicted(
    adding('tax', ['refund', '申请退款', 'return']),
    adding('ship', ['refund', 'credit']),
  );
  expect(repo.rules()).toContain('merge-conflict');
  expect(repo.must('knowledge', 'merge').files).toEqual([INDEX, MANIFEST, matcher('refunds')]);
  expect([repo.rules(), route(repo, 'ship tax').topics]).toEqual([[], ['ship', 'tax']]);
  expect(JSON.parse(repo.read(matcher('refunds')))).toMatchObject({
    includeAny: ['refund', 'return', 'credit'],
  });
  expect(repo.read(INDEX)).toMatch(/\| tax .*\n\| ship /);
});

test('merge leaves a real disagreement, and prose, as they are', () => {
  const choosing = (id: string) => (repo: Repo) =>
    editJson(repo, MANIFEST, { fallbackTopic: id }).edit(topic('refunds'), '## Rules', id);
  const repo = conflicted(choosing('refunds'), choosing('payments'));
  const before = repo.files();
  const { code, stdout } = repo.run(['knowledge', 'merge']);
  expect([code, repo.files()]).toEqual([1, before]);
  expect(stdout).toMatch(
    /fallbackTopic is "refunds" on one side.*refunds\.md by hand: it is prose/s,
  );
});
