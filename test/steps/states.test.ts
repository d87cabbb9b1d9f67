import { expect, test } from 'vitest';
import type { Output } from '../../core/dispatch';
import { GitHub } from '../support/github';
import { SPEC_ID as spec } from '../support/journey';
import { Repo } from '../support/repo';
import { answerOf, finding } from '../support/reviewer';
import { Walker } from './walker';

const PLAIN = { runs: { profile: 'light' } };
const FILE = `.flow/specs/${spec}.md`;

async function plainAt(name: Parameters<Walker['until']>[0], reviews = false) {
  const walker = new Walker(PLAIN, reviews);
  await walker.until(name);
  return walker;
}

async function addFan(walker: Walker) {
  const plan = '# Fan\n\n## Acceptance Criteria\n- **R1:** The fan turns.\n';
  await walker.call('spec.create', { title: 'Fan', plan });
  await walker.call('task.create', { spec: 'fn-2', title: 'Fan', satisfies: ['R1'] });
}

test('steps that are not configured are left out, and a squash counts as a merge', async () => {
  const walker = new Walker(PLAIN, false);
  expect((await walker.until('merge')).join(' ')).toBe(
    'init create-spec write-spec plan commit branch work commit merge',
  );
  walker.repo.git('switch', 'main');
  expect(await walker.next()).toMatchObject({ name: 'branch', command: `git switch ${spec}` });
  walker.repo.git('merge', '--squash', spec);
  walker.repo.commit();
  expect(await walker.until('done', spec)).toEqual(['close', 'commit', 'done']);
});

test('with an origin the steps are those of the pilot, and end with a pull request that lands', async () => {
  const walker = await plainAt('review-plan', true);
  const github = await GitHub.behind(walker.repo);
  Object.assign(walker.env, github.env, {
    PATH: `${walker.reviewer.home.root}:${github.env.PATH ?? ''}`,
  });
  await walker.call('spec.ready', { spec, ready: true });
  for (const [name, stage] of [
    ['review-plan', 'plan-review'],
    ['work', 'work'],
    ['review', 'work'],
    ['open-pr', 'make-pr'],
  ] as const) {
    await walker.until(name);
    expect(await walker.call('pilot', { worker: 'claude' }, true)).toMatchObject({
      fields: { stage },
    });
  }
  await walker.take(await walker.next());
  expect(github.pr).toMatchObject({ headRefName: spec, isDraft: false });
  expect(await walker.next()).toMatchObject({
    name: 'land',
    command: `specrill land ${spec} --merge`,
  });
  walker.repo.write('src/lamp.txt', 'brighter').commit();
  expect(await walker.next()).toMatchObject({ command: `specrill pr update ${spec}` });
  await walker.take(await walker.next());
  expect(await walker.next()).toMatchObject({ name: 'land' });
  expect(await walker.call('pilot', { worker: 'claude' }, true)).toMatchObject({
    verdict: 'DEFERRED_TO_LAND',
  });
  github.merge(github.pr);
  expect(await walker.until('done', spec)).toEqual(['land', 'done']);
});

test('a ready spec comes first, and once the mark is in use a person releases each', async () => {
  const walker = await plainAt('branch');
  await addFan(walker);
  expect(await walker.next()).toMatchObject({ name: 'branch', spec });
  await walker.call('spec.ready', { spec: 'fn-2', ready: true });
  expect(await walker.call('next')).toMatchObject({
    spec,
    step: { name: 'branch', spec: 'fn-2-fan' },
  });
  expect(await walker.next('fn-1')).toMatchObject({ name: 'ready', who: 'person' });
  await walker.call('spec.add-dep', { spec: 'fn-2', on: 'fn-1' });
  const { reason } = await walker.next('fn-2');
  expect(reason).toBe(`fn-2-fan waits for ${spec}. ${spec} is not marked ready.`);
});

test("a commit leaves another spec's records out", async () => {
  const walker = await plainAt('work');
  await addFan(walker);
  await walker.until('merge');
  expect(walker.repo.git('ls-files')).not.toContain('fn-2');
});

test('a commit stays one short line beside many other specs, even staged ones', async () => {
  const walker = await plainAt('work');
  const { repo } = walker;
  await walker.until('merge');
  for (let count = 0; count < 12; count++) await walker.call('spec.create', { title: 'Fan' });
  repo.git('add', '--all');
  repo.write(FILE, `${repo.read(FILE)}\n`).write('notes.txt', 'Mine');
  const { name, command } = (repo.json('next', spec) as Output<'next'>).step;
  expect([name, command.length < 200]).toEqual(['commit', true]);
  expect(walker.type(command).code).toBe(0);
  expect(repo.git('show', '--name-only', '--format=').split('\n')).toEqual([FILE, 'notes.txt']);
});

test('an error names its line, and a question is for a person', async () => {
  const walker = await plainAt('plan');
  walker.repo.edit(FILE, '**R2:**', '**R1:**');
  expect(await walker.next()).toMatchObject({ name: 'fix-spec', edit: { file: FILE, line: 8 } });
  walker.repo.edit(FILE, '**R1:** The lamp dims', '**R2:** The lamp dims');
  await walker.call('question.ask', { spec, text: 'Which colour?' });
  const step = await walker.next();
  expect(step).toMatchObject({ name: 'answer', who: 'person' });
  expect(walker.type(walker.lineOf(step)).code).toBe(0);
  expect(await walker.next()).toMatchObject({ name: 'plan' });
});

test("a plan's findings are fixed, and a recorded SHIP does not pass a plan that has changed", async () => {
  const walker = await plainAt('review-plan', true);
  const review = (answer: string) => {
    walker.reviewer.will({ answer });
    return walker.call('review', { kind: 'plan', id: spec });
  };
  await review(
    answerOf('NEEDS_WORK', { findings: [finding({ path: undefined, line: undefined })] }),
  );
  expect(await walker.next()).toMatchObject({ name: 'fix-findings', edit: { file: FILE } });
  walker.repo.edit(FILE, 'needs light', 'needs soft light');
  expect(await walker.next()).toMatchObject({ name: 'review-plan' });
  await review(answerOf('SHIP', { earlier: [{ ordinal: 1, status: 'fixed' }] }));
  expect(await walker.next()).toMatchObject({ name: 'branch' });
  walker.repo.edit(FILE, 'soft light', 'hard light');
  expect(await walker.next()).toMatchObject({ name: 'review-plan' });
  walker.env.MAX_REVIEW_ITERATIONS = '1';
  await review(answerOf('NEEDS_WORK', { findings: [finding({ title: 'Too hard' })] }));
  walker.repo.edit(FILE, 'hard light', 'dim light');
  expect(await walker.next()).toMatchObject({ name: 'decide', who: 'person' });
});

test('a merge that conflicts is never committed as it is', async () => {
  const walker = await plainAt('merge');
  const step = await walker.next();
  walker.repo.git('switch', 'main');
  walker.repo.write('src/lamp.txt', 'other\n').commit();
  expect(walker.type(step.command).code).toBe(1);
  expect(await walker.next()).toMatchObject({ name: 'decide', command: 'git status' });
});

test("a branch's name cannot run as code", async () => {
  const walker = await plainAt('branch');
  const branch = "it's$(touch${IFS}made)";
  await walker.call('spec.set-branch', { spec, branch });
  expect(walker.type((await walker.next()).command).code).toBe(0);
  expect([walker.repo.git('branch', '--show-current'), walker.repo.has('made')]).toEqual([
    branch,
    false,
  ]);
});

test('a folder without a project is told to make one', () => {
  expect(new Repo().run(['next'])).toMatchObject({
    code: 0,
    stdout: 'Next, for a person: init\n  This project has no .flow folder.\n  Run: specrill init\n',
  });
});
