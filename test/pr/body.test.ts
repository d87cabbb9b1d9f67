import type { Nodes } from 'mdast';
import { remark } from 'remark';
import remarkGfm from 'remark-gfm';
import { expect, test } from 'vitest';
import type { Output } from '../../core/dispatch';
import { specInBreadcrumb } from '../../core/pr/breadcrumb';
import { GitHub, WEB } from '../support/github';
import { expectRefusal } from '../support/refusals';
import type { Repo } from '../support/repo';
import { HOSTILE, workedCart } from './branch';

const bodyOf = (repo: Repo, ...args: string[]) =>
  repo.must('pr', 'body', 'fn-1', ...args) as Output<'pr.body'>;
const allOf = (node: Nodes): Nodes[] => [
  node,
  ...('children' in node ? node.children.flatMap(allOf) : []),
];
const textOf = (node: Nodes) =>
  allOf(node)
    .map((each) => ('value' in each ? each.value : ''))
    .join('');
const nodesOf = (markdown: string) => allOf(remark().use(remarkGfm).parse(markdown));
const SPEC = '.flow/specs/fn-1-cart.md';

test('a branch of several commits gets its coverage, links, buckets and sections', () => {
  const {
    repo,
    commits: [first = '', second = '', head = ''],
  } = workedCart();
  repo.git('remote', 'add', 'origin', 'https://me:secret@github.com/acme/shop.git');
  const { body, files, draft } = bodyOf(repo);
  const nodes = nodesOf(body);
  expect(
    nodes.flatMap((node) => (node.type === 'heading' && node.depth === 2 ? textOf(node) : [])),
  ).toEqual([
    'TL;DR',
    'Not in this PR (by design)',
    'R-ID coverage',
    'Verification',
    'Critical changes',
    'How to review this PR',
    'Review plan',
    'Structural changes',
    'Decisions made',
    'Memory left behind',
    'Glossary / strategy notes',
    'Open items',
    'Live QA',
  ]);
  expect(
    nodes.flatMap((node) => (node.type === 'tableRow' ? [node.children.map(textOf)] : [])).slice(1),
  ).toEqual([
    ['R1', 'The cart survives a reload.', 'fn-1.1', first.slice(0, 7), 'claimed'],
    ['R2', HOSTILE.replaceAll('`', ''), 'fn-1.2', second.slice(0, 7), 'claimed'],
    ['R3', 'It expires.', 'fn-1.3', '⏳ planned, not done yet', 'none'],
    ['R4', 'It syncs.', '—', '⚠️ no task covers it', 'none'],
  ]);
  expect(nodes.flatMap((node) => (node.type === 'link' ? node.url : []))).toEqual(
    expect.arrayContaining([
      `${WEB}/blob/${head}/${SPEC}`,
      `${WEB}/commit/${first}`,
      `${WEB}/commit/${second}`,
    ]),
  );
  expect(nodes.filter(({ type }) => type === 'html').map(textOf)).toEqual([
    '<!-- flow-next:make-pr spec=fn-1-cart base=main -->',
  ]);
  expect(nodes.filter(({ type }) => type === 'inlineCode').map(textOf)).toEqual(
    expect.arrayContaining(['npm test -- `cart` | cat', 'a"]|`<b>é/x.ts']),
  );
  expect(body).toContain('["added#58; a#34;#93;#124;#96;#60;b#62;é/"]');
  expect(body).toMatch(
    /Terms added: Cart\n- Terms removed: Basket\n- Strategy tracks this supports: Retention.*Slow on big carts.*\*\*BLOCKED\*\* · No browser/s,
  );
  expect([draft, specInBreadcrumb(body) === 'fn-1-cart', body.includes('secret@')]).toEqual([
    true,
    true,
    false,
  ]);

  expect(files.map(({ path }) => path).sort()).toEqual(
    repo.git('diff', '--name-only', '-z', 'main').split('\0').filter(Boolean).sort(),
  );
  const inBucket = (name: string) =>
    files
      .filter(({ bucket, path }) => bucket === name && !path.startsWith('.flow'))
      .map(({ path }) => path)
      .sort();
  expect(inBucket('must')).toEqual([
    'src/auth/session.ts',
    'src/cart/index.ts',
    'src/cart/store.ts',
  ]);
  expect(inBucket('skim')).toEqual(['moved.txt', 'package-lock.json']);
  expect(body).toMatch(
    /src\/view\/cart\.ts moved to Spot-check.*now imports src\/db.*Start at `save`.*no longer exports oldCart/s,
  );
});

test('a walkthrough takes the place of Verification', () => {
  const { repo } = workedCart();
  const { body } = bodyOf(
    repo.write('.git/tour.md', 'First *this*.'),
    '--walkthrough',
    '.git/tour.md',
  );
  expect([
    body.includes('## Verification'),
    body.includes('top to bottom\n\nFirst *this*.'),
  ]).toEqual([false, true]);
});

test("a name after @ in a spec's words notifies nobody", () => {
  const { repo } = workedCart();
  repo.edit(SPEC, 'It expires.', 'It expires for @shop/buyers.');
  repo.edit(SPEC, 'No wish lists.', 'No @media or `@print` rules, nor mail to a@example.com.');
  const shown = nodesOf(bodyOf(repo).body).map(textOf);
  expect(shown).toContain('It expires for @\u200bshop/buyers.');
  expect(shown).toContain('No @\u200bmedia or @print rules, nor mail to a@example.com.');
});

test('there is no body for nothing', () => {
  const { repo } = workedCart();
  const args = ['pr', 'body', 'fn-1'];
  expectRefusal(repo, [...args, '--base', 'fn-1-cart'], 'pr-empty');
  expectRefusal(repo, args, 'tasks-open', { FLOW_AUTONOMOUS: '1' });
  repo.remove(
    ...[1, 2, 3].flatMap((task) =>
      ['md', 'json'].map((type) => `.flow/tasks/fn-1-cart.${task}.${type}`),
    ),
  );
  expectRefusal(repo, args, 'pr-uncovered');
  expectRefusal(repo.edit(SPEC, '## Goal & Context', '## Other'), args, 'pr-unexplained');
});

async function onGitHub() {
  const { repo } = workedCart();
  const github = await GitHub.behind(repo);
  const pr = async (verb: string, ...args: string[]) =>
    JSON.parse(
      (await repo.start(['pr', verb, 'fn-1', ...args, '--json'], github.env)).stdout,
    ) as Record<string, unknown>;
  return { repo, github, pr };
}

test('the real gh opens one pull request, and updates it', async () => {
  const { repo, github, pr } = await onGitHub();
  expect([(await pr('update')).code, (await pr('create', '--dry-run')).url, github.writes]).toEqual(
    ['pr-missing', null, []],
  );
  expect(await pr('create')).toMatchObject({ url: `${WEB}/pull/1` });
  expect(github.prs).toMatchObject([
    {
      title: 'Cart',
      isDraft: true,
      headRefName: 'fn-1-cart',
      baseRefName: 'main',
      body: bodyOf(repo).body,
    },
  ]);
  expect((await pr('create')).code).toBe('pr-open');

  repo.must('config', 'set', 'artifacts.html.enabled', 'true');
  repo.write('staged.txt', '').git('add', 'staged.txt');
  expect(await pr('update')).toMatchObject({ success: true });
  expect(repo.git('show', '--format=%s', '--name-only', github.headOf(github.pr))).toBe(
    'chore(flow): pr artifact fn-1-cart\n\n.flow/artifacts/fn-1-cart/pr.html',
  );
  expect(github.pr.body).toContain(
    `${WEB}/blob/${github.headOf(github.pr)}/.flow/artifacts/fn-1-cart/pr.html`,
  );
});

test('a long body is shortened, and then spills into a committed file', async () => {
  const { repo, github, pr } = await onGitHub();
  for (let index = 0; index < 700; index++)
    repo.write(`gen/${'x'.repeat(80)}${index}.ts`, `${index}`);
  repo.commit();
  expect(bodyOf(repo).body).toMatch(/… and \d+ more/);
  await pr(
    'create',
    '--walkthrough',
    repo.write('.git/tour.md', 'word '.repeat(14_000)).path('.git/tour.md'),
  );
  expect([
    github.pr.body.length < 65_000,
    specInBreadcrumb(github.pr.body) === 'fn-1-cart',
  ]).toEqual([true, true]);
  expect(github.remote.git('show', 'fn-1-cart:.flow/pr-bodies/fn-1-cart.md')).toContain('x699.ts');
});

test('--spec-only opens the spec alone as a draft, and leaves the work tree as it is', async () => {
  const { repo, github, pr } = await onGitHub();
  repo.edit(SPEC, 'It syncs.', 'It syncs at once.').write('other.txt', '');
  const status = repo.git('status', '--short', '--branch');
  await pr('create', '--spec-only');
  expect(github.remote.git('diff', '--name-only', 'main', 'spec/fn-1-cart')).toBe(SPEC);
  expect([
    github.pr.isDraft,
    specInBreadcrumb(github.pr.body) === 'fn-1-cart',
    repo.git('status', '--short', '--branch'),
  ]).toEqual([true, false, status]);
  expect(nodesOf(github.pr.body).map(textOf)).toContain(`R2: ${HOSTILE.replaceAll('`', '')}`);
  repo.edit(SPEC, 'at once', 'soon');
  await pr('update', '--spec-only');
  expect(github.remote.git('rev-list', '--count', 'main..spec/fn-1-cart')).toBe('2');
});

test('a missing gh and an expired login are named', async () => {
  const { repo, github, pr } = await onGitHub();
  expect(repo.run(['pr', 'create', 'fn-1'])).toMatchObject({
    code: 2,
    stderr: 'specrill: gh is not on the PATH.\n',
  });
  github.before = () => 401;
  expect((await pr('create')).error).toContain('401');
});
