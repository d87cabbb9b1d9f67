import fs from 'node:fs';
import { expect, test } from 'vitest';
import { dispatch } from '../../core/dispatch';
import { specGaps } from '../../core/evidence/established/established';
import { loadFacts } from '../../core/evidence/established/facts';
import type { Git } from '../../core/host/git';
import { openSession, readProject } from '../../core/session/session';
import { parseFixture } from '../support/fixture';
import { Repo } from '../support/repo';

const TASK = 'fn-1-lamp.1';
const { files } = parseFixture(`
  === specs/fn-1-lamp.md
  # Lamp
  === tasks/${TASK}.md
  # Dimmer
  === tasks/fn-1-lamp.2.md
  # Cord
  === lamp.txt
  base`);

const callerIn = ({ root }: Repo) => ({ cwd: root, env: { FLOW_ACTOR: 'me' }, trusted: true });

const finish = (repo: Repo, task: string, commits: string[]) =>
  dispatch('task.done', { task, force: true, evidence: { commits } }, callerIn(repo));

/** On the branch `work`: a commit that edits a file, one that adds a file, and the Done summary. */
async function worked(folder = '.', cites = true): Promise<Repo> {
  const top = Repo.of().writeAll(files, folder);
  const repo = new Repo(fs.realpathSync(top.path(folder)));
  repo.commit('Plan');
  repo.git('switch', '-qc', 'work');
  const commits = [
    repo.write('lamp.txt', 'base\ndims\n').commit(`Dim\n\nTask: ${TASK}`),
    repo.write('knob.txt', 'a knob\nthat turns\n').commit(`Add a knob\n\nTask: ${TASK}`),
  ];
  await finish(repo, TASK, cites ? commits : []);
  repo.commit('Finish');
  return repo;
}

async function workGaps(repo: Repo, watch = (git: Git) => git): Promise<string> {
  const session = openSession(callerIn(repo));
  const project = await readProject(session);
  const facts = await loadFacts(project, session.git && watch(session.git), project.specs);
  return project.specs
    .flatMap((spec) => specGaps(spec, facts, session))
    .flatMap(({ kind, evidence, text }) => (kind === 'work' ? `${evidence}: ${text}` : []))
    .join('\n');
}

/** Git commands, `file=text` to commit a file, and `clone` with its flags to go on in a clone. */
function after(start: Repo, steps: string): Repo {
  let repo = start;
  for (const step of steps.split('; ')) {
    const [file = '', text] = step.split(/(?<=\.txt)=/);
    if (text !== undefined) repo.write(file, `${text}\n`).commit(`Edit ${file}`);
    else if (step.startsWith('clone')) {
      repo = new Repo();
      repo.git(...step.split(' '), '--single-branch', `file://${start.root}`, '.');
    } else repo.git(...step.split(' '));
  }
  return repo;
}

const MOVED = 'switch main; other.txt=x; switch work';
const SQUASH = 'switch main; merge --squash work; commit -m Squash';
const PRUNE = 'branch -D work; reflog expire --expire=now --all; gc -q --prune=now';

test.each([
  `${MOVED}; rebase main`,
  `${MOVED}; rebase main; lamp.txt=new; knob.txt=new`,
  'reset --soft HEAD~1; commit --amend -m Reworded',
  SQUASH,
  `${SQUASH}; lamp.txt=new; knob.txt=new`,
  `${SQUASH}; ${PRUNE}`,
  `${SQUASH}; clone`,
  'clone --depth=1',
  'revert --no-edit HEAD~1; revert --no-edit HEAD',
  'mv knob.txt dial.txt; lamp.txt=base',
])('the work is in HEAD after %s', async (steps) => {
  expect(await workGaps(after(await worked(), steps))).toBe('');
});

test.each([
  ['switch main', 'it is on work'],
  ['switch main; lamp.txt=other', 'it is on work'],
  ['switch main; checkout work -- .flow; commit -m Records', 'it is on work'],
  ['switch main; branch -D work', 'no branch has'],
  [`switch main; ${PRUNE}`, 'neither its commits nor its Done summary'],
  ['reset --hard HEAD~2', 'no branch has'],
  ['revert --no-edit HEAD~1', 'reverted it'],
  ['lamp.txt=base\ndims\na\nb\nc; rm knob.txt; lamp.txt=base', 'have been undone'],
  [`${MOVED}; rebase main; revert --no-edit HEAD~1`, 'reverted it'],
  [`${MOVED}; rebase main; revert --no-edit HEAD~1; clone`, 'reverted it'],
  [`${SQUASH}; revert --no-edit HEAD`, 'it is on work'],
])('after %j it is not: %s', async (steps, why) => {
  expect(await workGaps(after(await worked(), steps))).toMatch(new RegExp(`^contrary: .*${why}`));
});

test('a rename that is taken back is no sign of the work', async () => {
  const repo = after(await worked(), 'mv knob.txt dial.txt; cord.txt=long');
  await finish(repo, 'fn-1.2', [repo.git('rev-parse', 'HEAD')]);
  expect(await workGaps(repo)).toBe('');
  expect(await workGaps(after(repo, 'reset --hard HEAD~1'))).toMatch(/^contrary: .*fn-1-lamp\.2/);
});

test('a project below the top is judged alike', async () => {
  const repo = await worked('app');
  expect(await workGaps(after(repo, SQUASH))).toBe('');
  expect(await workGaps(after(repo, 'reset --hard HEAD~1'))).toContain('it is on work');
});

test('a task without commits is only missed where its summary is', async () => {
  const repo = await worked('.', false);
  expect(await workGaps(after(repo, SQUASH))).toBe('');
  expect(await workGaps(after(repo, 'reset --hard HEAD~1'))).toBe(
    `contrary: The work of ${TASK} is not in HEAD: it is on work.`,
  );
  expect(await workGaps(after(repo, 'branch -D work'))).toMatch(/^missing: .*cites no commit/);
});

test('another task may take the work out again', async () => {
  const repo = await worked();
  await finish(repo, 'fn-1.2', [repo.remove('knob.txt').write('lamp.txt', 'base\n').commit()]);
  expect(await workGaps(repo)).toBe('');
});

test('git is asked nothing until a task is done, and no more for two than for one', async () => {
  const callsIn = async (repo: Repo) => {
    let calls = 0;
    await workGaps(repo, (git) => ({
      run: (...args) => (calls++, git.run(...args)),
      bytes: (...args) => (calls++, git.bytes(...args)),
      text: (...args) => (calls++, git.text(...args)),
    }));
    return calls;
  };
  expect(await callsIn(Repo.of().writeAll(files))).toBe(0);
  const repo = await worked();
  const forOne = await callsIn(repo);
  await finish(repo, 'fn-1.2', [repo.write('cord.txt', 'long').commit()]);
  expect(await callsIn(repo)).toBe(forOne);
});
