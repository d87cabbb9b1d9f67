import { expect, test } from 'vitest';
import { commitPaths } from '../../core/host/commit';
import { openTools } from '../../core/host/tools';
import { GitHub } from '../support/github';
import { Repo } from '../support/repo';
import { workedCart } from './branch';

const SPEC = '.flow/specs/fn-1-cart.md';

async function onGitHub() {
  const { repo } = workedCart();
  const github = await GitHub.behind(repo);
  const pr = async (...args: string[]) =>
    JSON.parse((await repo.start(['pr', ...args, '--json'], github.env)).stdout) as Record<
      string,
      string
    >;
  return { repo, github, pr };
}

test('only what a preview showed is sent', async () => {
  const { repo, github, pr } = await onGitHub();
  const previewed = async (...flags: string[]) => {
    const { digest = '' } = await pr('body', 'fn-1', ...flags);
    return async () => (await pr('create', 'fn-1', '--expect', digest, ...flags)).code;
  };
  const beforeCommit = await previewed();
  repo.write('unseen.txt', '').commit();
  expect(await beforeCommit()).toBe('pr-changed');

  const [beforeEdit, alone] = [await previewed(), await previewed('--spec-only')];
  repo.write(SPEC, `${repo.read(SPEC)}\n## Notes\nNot in any description.\n`);
  expect(await alone()).toBe('pr-changed');
  repo.edit(SPEC, 'It syncs.', 'It syncs at once.');
  expect(await beforeEdit()).toBe('pr-changed');

  const whileSending = await previewed();
  github.before = () => {
    github.before = () => undefined;
    repo.commit('Made while GitHub is asked');
  };
  expect(await whileSending()).toBe('pr-changed');
  expect([github.writes, github.remote.git('branch', '--format=%(refname:short)')]).toEqual([
    [],
    'main',
  ]);

  expect(await (await previewed())()).toBeUndefined();
  expect(github.headOf(github.pr)).toBe(repo.git('rev-parse', 'HEAD'));
  expect(repo.git('rev-parse', '--abbrev-ref', '@{upstream}')).toBe('origin/fn-1-cart');
});

test("a spec is not sent from another's branch, nor over another's pull request", async () => {
  const { repo, github, pr } = await onGitHub();
  repo.must('spec', 'create', '--title', 'Fan');
  repo.write('.flow/specs/fn-2-fan.md', '# Fan\n## Goal\nIt cools.\n').commit();
  expect((await pr('create', 'fn-2')).error).toContain('is the branch of fn-1-cart');

  repo.git('switch', '-qc', 'unnamed');
  await pr('create', 'fn-1');
  const sent = [github.pr.body, github.headOf(github.pr)];
  repo.commit();
  for (const verb of ['create', 'update'])
    expect((await pr(verb, 'fn-2')).error).toContain('is the pull request of fn-1-cart');
  expect([github.pr.body, github.headOf(github.pr)]).toEqual(sent);

  repo.must('spec', 'set-title', 'fn-1', '--title', 'Basket');
  expect((await pr('update', 'fn-1')).message).toContain('Updated');
});

const LIVE = /\b(?:closes|fixes|resolves):? \S*(?:#7|\/7|GH-7)/i;

test("a user's closing words close nothing, and the link to the spec's issue stays", async () => {
  const { repo, github, pr } = await onGitHub();
  repo
    .edit(SPEC, 'It expires.', 'It expires, which fixes acme/my_shop#7.')
    .edit(SPEC, 'No wish lists.', 'Resolves: https://github.com/acme/shop/issues/7');
  const evidence = JSON.stringify({ tests: ['git log --grep "closes #7"'] });
  repo.must('done', 'fn-1.3', '--force', '--summary', 'Closes #7', '--evidence', evidence);
  const sidecar = SPEC.replace('.md', '.json');
  const fields = { title: 'Cart fixes GH-7', tracker: { id: '12', identifier: '#12' } };
  repo
    .write(sidecar, JSON.stringify({ ...(JSON.parse(repo.read(sidecar)) as object), ...fields }))
    .commit();

  for (const flags of [[], ['--spec-only']]) {
    await pr('create', 'fn-1', ...flags);
    const { title, body } = github.pr;
    expect(`${title}\n${body}`).not.toMatch(LIVE);
    expect(title.replace('\u200b', '')).toContain('Cart fixes GH-7');
  }
  expect(github.prs[0]?.body.replaceAll('\u200b', '')).toContain('- Closes #7');
  expect(github.remote.git('log', '-1', '--format=%B', 'spec/fn-1-cart')).not.toMatch(LIVE);

  repo.write('.flow/config.json', '{"tracker": {"enabled": true, "type": "github"}}');
  expect((await pr('body', 'fn-1')).body).toMatch(/\nRefs #12\n$/);
});

test("a task's title closes nothing from the commit that a loop makes", async () => {
  const repo = Repo.of().write('lamp.js', '');
  await commitPaths(openTools(repo.root, process.env), ['lamp.js'], 'Fixes #7');
  expect(repo.git('log', '--format=%s')).toBe('F\u200bixes #7');
});

test('no body goes from a branch into itself', async () => {
  const { repo, pr } = await onGitHub();
  repo.git('switch', '-qC', 'main');
  const head = repo.git('rev-parse', 'HEAD').slice(0, 7);
  expect((await pr('body', 'fn-1')).body).toContain(`\`${head}\` into \`main\``);
  expect(await pr('body', 'fn-1', '--spec-only')).toMatchObject({ branch: 'spec/fn-1-cart' });
});
