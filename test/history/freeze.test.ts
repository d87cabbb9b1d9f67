import { expect, test } from 'vitest';
import { parseFixture } from '../support/fixture';
import { FROZEN_LAMP, INSERTION, LAMP, SIDECAR, SPEC, TASK_1, TASK_2 } from '../support/lamp';
import { Repo } from '../support/repo';

const review = (repo: Repo) => repo.edit(SIDECAR, '{', '{"plan_review_status": "needs_work",');
const isRenumbered = (repo: Repo, ...args: string[]) =>
  repo.rules(...args).includes('rid-renumbered');

function committedLamp(): Repo {
  const repo = Repo.of(LAMP);
  repo.commit();
  return repo;
}

test('committing a renumbering does not make it legal; --fix restores the numbers', () => {
  const repo = Repo.of(FROZEN_LAMP);
  repo.edit(SPEC, ...INSERTION).commit();
  repo.edit(SPEC, 'turns on', 'turns on quickly').commit();
  expect(repo.run(['check']).code).toBe(1);
  expect(repo.rules('--fix')).toEqual(['rid-gap', 'rid-uncovered']);
  expect(repo.read(SPEC)).toContain('- **R2:** Lamp dims.');
  repo.commit();
  expect(isRenumbered(repo)).toBe(false);
});

test('a renumbering in the commit that records the review is legal', () => {
  const repo = committedLamp();
  review(repo)
    .edit(SPEC, ...INSERTION)
    .commit();
  expect(isRenumbered(repo)).toBe(false);
});

test('the freeze outlives a reset of the review status', () => {
  const repo = Repo.of(FROZEN_LAMP);
  repo.edit(SIDECAR, '"ship"', '"unknown"').commit();
  expect(isRenumbered(repo.edit(SPEC, ...INSERTION))).toBe(true);
});

test('an id added after the freeze is frozen from its first commit', () => {
  const repo = Repo.of(FROZEN_LAMP);
  const added = repo.edit(SPEC, 'dims.\n', 'dims.\n- **R3:** Shade folds flat.\n').commit();
  repo.edit(SPEC, '- **R3:**', '- **R3:** Cable coils.\n- **R4:**');
  expect(repo.check().findings.find(({ rule }) => rule === 'rid-renumbered')?.message).toContain(
    `frozen in ${added.slice(0, 7)}`,
  );
});

test('ready freezes only when the setting says so', () => {
  const repo = Repo.of(LAMP.replace('lamp.md', 'lamp.md (ready)'));
  repo.commit();
  expect(isRenumbered(repo.edit(SPEC, ...INSERTION))).toBe(false);
  expect(isRenumbered(repo.write('.flow/specrill.json', '{"freeze": "ready"}'))).toBe(true);
});

test('merged freezes what the default branch received, and not the drafts before it', () => {
  const repo = Repo.of().write('.flow/specrill.json', '{"freeze": ["merged"]}');
  repo.commit();
  repo.git('switch', '-qc', 'spec');
  repo.writeAll(parseFixture(LAMP).files).commit();
  repo.edit(SPEC, ...INSERTION).commit();
  expect(isRenumbered(repo)).toBe(false);

  repo.git('switch', '-q', 'main');
  repo.git('merge', '-q', '--no-ff', '-m', 'Merge', 'spec');
  expect(isRenumbered(repo)).toBe(false);
  expect(isRenumbered(repo.edit(SPEC, INSERTION[1], INSERTION[0]))).toBe(true);
});

test('a branch that forked before the review is held to it once they merge', () => {
  const repo = committedLamp();
  const branch = repo.worktree('timer');
  review(repo).commit();
  branch.edit(SPEC, ...INSERTION).commit();
  expect(isRenumbered(branch)).toBe(false);
  branch.git('merge', '-q', '-m', 'Merge', 'main');
  expect(isRenumbered(branch)).toBe(true);
  expect(isRenumbered(repo)).toBe(false);
});

test('a section that vanishes and returns is no reuse', () => {
  const repo = Repo.of(FROZEN_LAMP);
  const text = repo.read(SPEC);
  repo.write(SPEC, '# Lamp\n').commit();
  repo.write(SPEC, text).commit();
  expect(repo.rules()).toEqual([]);
});

test('a closed spec is checked when it differs from HEAD or --base, or with --all', () => {
  const repo = Repo.of(FROZEN_LAMP.replace('reviewed', 'reviewed, done'));
  expect(repo.edit(SPEC, ...INSERTION).rules()).toEqual(['rid-renumbered']);
  repo.commit();
  expect(
    [[], ['--base', 'HEAD'], ['--base', 'HEAD~1'], ['--all']].map((args) =>
      isRenumbered(repo, ...args),
    ),
  ).toEqual([false, false, true, true]);
});

test('a project below the top of the repository, in the epics layout, has history too', () => {
  const repo = Repo.of();
  const project = new Repo(repo.path('apps/lamp (old)'))
    .writeAll(parseFixture(LAMP).files)
    .remove(SIDECAR);
  project
    .write('.flow/epics/fn-1-lamp.json', '{"id": "fn-1-lamp", "plan_review_rounds": 1}')
    .commit();
  expect(isRenumbered(project.edit(SPEC, ...INSERTION))).toBe(true);
});

test('a damaged cache is rebuilt', () => {
  const repo = Repo.of(FROZEN_LAMP).edit(SPEC, ...INSERTION);
  expect(isRenumbered(repo)).toBe(true);
  expect(isRenumbered(repo.edit('.git/specrill/cache/criteria.json', '"baseline":', ''))).toBe(
    true,
  );
});

test('where history is missing, the result says what was not checked and why', () => {
  const reasons = (repo: Repo, env = {}) => {
    const { code, stdout } = repo.run(['check'], { env });
    expect(code).toBe(0);
    return stdout;
  };
  expect(reasons(new Repo().writeAll(parseFixture(LAMP).files))).toContain(
    'Not checked: rid-renumbered and rid-reused, because this folder is not in a git repository',
  );
  expect(reasons(Repo.of(LAMP))).toContain('no commits yet');

  const origin = Repo.of(FROZEN_LAMP);
  expect(reasons(origin, { PATH: '/nonexistent' })).toContain('git is not on the PATH');
  origin.commit();
  const shallow = new Repo();
  shallow.git('clone', '-q', '--depth=1', `file://${origin.root}`, '.');
  expect(reasons(shallow)).toContain('shallow clone');
});

test('--fix takes back the tasks that were renumbered in a commit, and no others', () => {
  const repo = Repo.of(FROZEN_LAMP).edit(SPEC, ...INSERTION);
  repo.write('.flow/tasks/fn-1-lamp.3.md', repo.read(TASK_2));
  repo.write(
    '.flow/tasks/fn-1-lamp.3.json',
    repo.read(TASK_2.replace('.md', '.json')).replace('lamp.2', 'lamp.3'),
  );
  repo.git('add', '.flow/tasks');
  repo.git('commit', '-qm', 'Add a task');
  repo.edit(TASK_2, '[R2]', '[R3]').commit('Renumber');
  repo.commit('Something else');
  expect(repo.check('--fix').fixed).toMatchObject([
    { fix: 'Restore the frozen numbers, in the tasks too' },
  ]);
  expect(repo.read(SPEC)).toContain('**R2:** Lamp dims.');
  expect(
    [TASK_2, '.flow/tasks/fn-1-lamp.3.md'].map((file) => /\[R\d\]/.exec(repo.read(file))?.[0]),
  ).toEqual(['[R2]', '[R2]']);
});

test('--fix never removes a link', () => {
  const repo = Repo.of(FROZEN_LAMP)
    .edit(SPEC, 'Lamp dims.', '*(withdrawn)*')
    .edit(TASK_1, '[R1]', '[R1, R9, lamp]');
  const before = repo.files();
  expect(repo.rules('--fix').sort()).toEqual([
    'satisfies-malformed',
    'satisfies-retired',
    'satisfies-unknown',
  ]);
  expect(repo.files()).toEqual(before);
});
